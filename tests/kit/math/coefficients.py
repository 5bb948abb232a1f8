#!/usr/bin/env python3
"""Derives include/samebrot/math/coefficients.hpp, and writes it or checks it.

Each polynomial is a weighted least-squares fit at Chebyshev nodes, which comes close to the minimax
one. Its coefficients are rounded to double from the lowest power up, and the others are fitted
again after each, so that they make up for the rounding.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath has no type stubs.

HEADER = Path(__file__).resolve().parents[3] / "include/samebrot/math/coefficients.hpp"
FIT_NODES = 48
CHECK_NODES = 1000
TWO_OVER_PI_WORDS = 20  # The largest double needs the bits down to 2^-1161.

mp.prec = 256


@dataclass(frozen=True)
class Polynomial:
    """A polynomial p for which known + factor * p is close to exact, in relative terms."""

    name: str
    formula: str
    terms: int
    interval: tuple[Real, Real]
    exact: Callable[[Real], Real]
    known: Callable[[Real], Real]
    factor: Callable[[Real], Real]
    in_square: bool = True
    digits: int = 53  # Of each coefficient.

    def samples(self, count: int) -> Iterator[tuple[Real, Real, Real]]:
        """Yields (v, weight, goal), where the relative error at v is weight * p(v) - goal."""
        low, high = self.interval
        for index in range(count):
            x = (low + high + (high - low) * mp.cospi((index + mp.mpf(0.5)) / count)) / 2
            exact = self.exact(x)
            yield x * x if self.in_square else x, self.factor(x) / exact, 1 - self.known(x) / exact

    def fit(self) -> list[float]:
        samples = list(self.samples(FIT_NODES))
        rounded: list[float] = []
        for power in range(self.terms):
            rows = [[weight * v**n for n in range(power, self.terms)] for v, weight, _ in samples]
            goals = [goal - weight * evaluate(rounded, v) for v, weight, goal in samples]
            lowest = mp.lu_solve(mp.matrix(rows), mp.matrix(goals))[0]
            rounded.append(float(mp.fadd(lowest, 0, prec=self.digits)))
        return rounded

    def error(self, coefficients: list[float]) -> Real:
        return max(
            abs(weight * evaluate(coefficients, v) - goal)
            for v, weight, goal in self.samples(CHECK_NODES)
        )


def evaluate(coefficients: list[float], v: Real) -> Real:
    return mp.fsum(c * v**n for n, c in enumerate(coefficients))


def polynomials() -> list[Polynomial]:
    margin = 1 + mp.mpf(2) ** -16  # Argument reduction may overshoot a little.
    half_ln2 = margin * mp.ln2 / 2
    half = margin / 2
    s_limit = margin * (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)
    quarter_pi = margin * mp.pi / 4
    return [
        Polynomial(
            name="exp_tail",
            formula="e^r = 1 + r + r^2 p(r)",
            terms=10,
            interval=(-half_ln2, half_ln2),
            exact=mp.exp,
            known=lambda r: 1 + r,
            factor=lambda r: r**2,
            in_square=False,
        ),
        Polynomial(
            name="exp2_estimate",
            formula="2^x = p(x)",
            terms=10,
            interval=(-half, half),
            exact=lambda x: 2**x,
            known=lambda _: 0,
            factor=lambda _: 1,
            in_square=False,
        ),
        Polynomial(
            name="log_tail",
            formula="2 atanh(u/2) = u + u^3 p(u^2)",
            terms=7,
            interval=(0, 2 * s_limit),
            exact=lambda u: 2 * mp.atanh(u / 2),
            known=lambda u: u,
            factor=lambda u: u**3,
        ),
        Polynomial(
            name="long_log_tail",
            formula="2 atanh(u/2) = u + u^3/12 + u^5 p(u^2)",
            terms=7,
            interval=(0, 2 * s_limit),
            exact=lambda u: 2 * mp.atanh(u / 2),
            known=lambda u: u + u**3 / 12,
            factor=lambda u: u**5,
        ),
        Polynomial(
            name="log2_estimate",
            formula="2 atanh(s) / ln(2) = s p(s^2)",
            terms=6,
            interval=(0, s_limit),
            exact=lambda s: 2 * mp.atanh(s) / mp.ln2,
            known=lambda _: 0,
            factor=lambda s: s,
        ),
        Polynomial(
            name="sin_or_cos_tail",
            formula="sin(r) = r + r^3 p(r^2)",
            terms=6,
            interval=(0, quarter_pi),
            exact=mp.sin,
            known=lambda r: r,
            factor=lambda r: r**3,
        ),
        Polynomial(
            name="sin_or_cos_tail",
            formula="cos(r) = 1 - r^2/2 + r^4 p(r^2)",
            terms=6,
            interval=(0, quarter_pi),
            exact=mp.cos,
            known=lambda r: 1 - r**2 / 2,
            factor=lambda r: r**4,
        ),
        Polynomial(
            name="sin_estimate",
            formula="sin(r) = r p(r^2)",
            terms=7,
            interval=(0, 2 * quarter_pi),
            exact=mp.sin,
            known=lambda _: 0,
            factor=lambda r: r,
        ),
        Polynomial(
            name="atan_tail",
            formula="atan(t) = t + t^3 p(t^2)",
            terms=12,
            interval=(0, half),
            exact=mp.atan,
            known=lambda t: t,
            factor=lambda t: t**3,
        ),
        Polynomial(
            name="atan_estimate",
            formula="atan(t) = t p(t^2)",
            terms=7,
            interval=(0, half),
            exact=mp.atan,
            known=lambda _: 0,
            factor=lambda t: t,
        ),
    ]


def constant(value: Real, *names: str, first_bits: int = 53) -> Iterator[str]:
    """Declares doubles that add up to value, each the nearest to what is still missing."""
    for index, name in enumerate(names):
        part = float(mp.fadd(value, 0, prec=first_bits if index == 0 else 53))
        yield f"inline constexpr double {name} = {part.hex()};"
        value -= part


def rows_of_three(items: list[str]) -> str:
    return ",\n".join("      " + ", ".join(items[i : i + 3]) for i in range(0, len(items), 3))


def function_lines(name: str, group: list[Polynomial]) -> Iterator[str]:
    """Defines one polynomial, or a choice among several of one degree that share a name."""
    yield ""
    rows = []
    for polynomial in group:
        coefficients = polynomial.fit()
        bits = float(mp.log(polynomial.error(coefficients), 2))
        limit = float(polynomial.interval[1])
        yield f"// {polynomial.formula}, up to {limit:.4f}, with relative error 2^{bits:.1f}."
        rows.append(rows_of_three([c.hex() for c in coefficients]))
    if len(group) == 1:
        yield f"SAMEBROT_MATH_FUNCTION double {name}(double v) {{\n  return horner(v,"
        yield rows[0] + ");\n}"
        return
    terms = group[0].terms
    table = name.title().replace("_", "")
    yield f"struct alignas(16) {table} {{\n  double rows[{len(group)}][{terms}] = {{{{"
    yield "}, {\n".join(rows) + "}};\n};"
    yield f"SAMEBROT_MATH_FUNCTION double {name}_row(const double* c, double v) {{"
    yield f"  return horner(v, {', '.join(f'c[{n}]' for n in range(terms))});\n}}"
    yield f"SAMEBROT_MATH_FUNCTION double {name}(int choice, double v) {{"
    yield f"  if (SAMEBROT_MATH_AT_COMPILE_TIME) return {name}_row({table}().rows[choice], v);"
    yield f"  return {name}_row(&stored_table<{table}>().rows[choice][0], v);\n}}"


def two_over_pi_words() -> list[str]:
    fraction_bits = 64 * (TWO_OVER_PI_WORDS - 1)
    with mp.workprec(fraction_bits + 64):
        bits = int(mp.floor(mp.ldexp(2 / mp.pi, fraction_bits)))
    return [f"0x{(bits >> shift) % 2**64:016x}" for shift in range(fraction_bits, -1, -64)]


def header_lines() -> Iterator[str]:
    yield "// The constants and polynomials of samebrot/math.hpp. Written by"
    yield "// tests/kit/math/coefficients.py: change that, not this."
    yield '#pragma once\n\n#include "samebrot/math/double_double.hpp"\n'
    yield "namespace samebrot::detail {\n\n// clang-format off"
    yield from constant(+mp.ln2, "ln2_hi", "ln2_lo")
    yield from constant(+mp.ln2, "short_ln2_hi", "short_ln2_lo", first_bits=42)
    yield from constant(1 / mp.ln2, "log2_e_hi", "log2_e_lo")
    yield from constant(1 / mp.mpf(12), "twelfth_hi", "twelfth_lo")
    yield from constant(mp.pi / 2, "half_pi_hi", "half_pi_lo", "half_pi_rest")
    yield from constant(2 / mp.pi, "two_over_pi")
    yield "\n// 2/pi in base 2^64, from its integer part on."
    yield f"struct TwoOverPi {{\n  Uint64 words[{TWO_OVER_PI_WORDS}] = {{"
    yield rows_of_three(two_over_pi_words()) + "};\n};"
    yield "SAMEBROT_MATH_FUNCTION Uint64 two_over_pi_word(int index) {"
    yield "  if (SAMEBROT_MATH_AT_COMPILE_TIME) return TwoOverPi().words[index];"
    yield "  return stored_table<TwoOverPi>().words[index];\n}"
    for name, group in groupby(polynomials(), key=lambda polynomial: polynomial.name):
        yield from function_lines(name, list(group))
    yield "// clang-format on\n\n}  // namespace samebrot::detail"


def write_or_check(header: Path, lines: Iterator[str], description: str | None) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    text = "\n".join(lines) + "\n"
    if not check:
        header.write_text(text, encoding="utf-8", newline="\n")
    elif header.read_text(encoding="utf-8") != text:
        print(f"{header} is not what this script derives", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(write_or_check(HEADER, header_lines(), __doc__))
