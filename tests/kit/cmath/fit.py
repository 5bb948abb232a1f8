#!/usr/bin/env python3
"""Derives include/samebrot/cmath/coefficients.hpp, and writes it or checks it.

The polynomials are fitted as those of samebrot/math.hpp are, by ../math/coefficients.py.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from mpmath import mp

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "math"))
from coefficients import Polynomial, Real, rows_of_three, write_or_check

HEADER = Path(__file__).resolve().parents[3] / "include/samebrot/cmath/coefficients.hpp"
DIGITS = {"float": 24, "double": 53}
Function = Callable[[Real], Real]


def variants(
    heading: str,
    terms: tuple[int, int],
    interval: tuple[Real, Real],
    exact: Function,
    known: Function = lambda _: 0,
    factor: Function = lambda _: 1,
) -> Iterator[tuple[str, Polynomial]]:
    """Takes "name: formula", and the number of terms for float and for double, or 0 for none."""
    name, formula = heading.split(": ")
    square = formula.endswith("^2)")
    base = Polynomial(name, formula, 0, interval, cache(exact), known, factor, square)
    for (kind, digits), count in zip(DIGITS.items(), terms, strict=True):
        if count:
            yield kind, replace(base, terms=count, digits=digits)


def around_zero(limit: Real) -> tuple[Real, Real]:
    return -limit, limit


def power(exponent: int) -> Function:
    return lambda x: x**exponent


def elementary() -> Iterator[tuple[str, Polynomial]]:
    half = mp.mpf(1 + 2**-12) / 2  # Argument reduction may overshoot a little.
    r = half * mp.ln2
    root = mp.sqrt(2 * 2 * half)
    u = 2 * (root - 1) / (root + 1)
    angle = mp.pi / 4 * mp.mpf("1.008")
    one, same, square, cube = (power(n) for n in range(4))
    # fmt: off
    yield from variants("exp_series: e^r = 1 + r + r^2 p(r)", (5, 0), around_zero(r),
                        mp.exp, lambda x: 1 + x, square)
    yield from variants("exp2_series: 2^r = 1 + r p(r)", (6, 0), around_zero(half),
                        lambda x: 2**x, one, same)
    yield from variants("exp10_series: 10^r = 1 + r p(r)", (7, 0), around_zero(r / mp.ln10),
                        lambda x: 10**x, one, same)
    yield from variants("expm1_tail: e^r - 1 = r + r^2/2 + r^3 p(r)", (5, 10), around_zero(r),
                        mp.expm1, lambda x: x + x**2 / 2, cube)
    yield from variants("log_series: ln(1 + f) = f - f^2/2 + f^3 p(f)", (8, 0),
                        (1 / root - 1, root - 1), mp.log1p, lambda f: f - f**2 / 2, cube)
    yield from variants("long_log_tail: 2 atanh(u/2) = u + u^3/12 + u^5 p(u^2)", (3, 0), (0, u),
                        lambda x: 2 * mp.atanh(x / 2), lambda x: x + x**3 / 12, power(5))
    yield from variants("rsqrt_series: 1 / sqrt(1 - m) = 1 + m p(m)", (5, 0), around_zero(0.085),
                        lambda m: 1 / mp.sqrt(1 - m), one, same)
    yield from variants("sin_tail: sin(r) = r + r^3 p(r^2)", (4, 0), (0, angle),
                        mp.sin, same, cube)
    yield from variants("cos_tail: cos(r) = 1 - r^2/2 + r^4 p(r^2)", (3, 0), (0, angle),
                        mp.cos, lambda x: 1 - x**2 / 2, power(4))
    yield from variants("tan_tail: tan(r) = r + r^3 p(r^2)", (7, 0), (0, angle),
                        mp.tan, same, cube)
    yield from variants("atan_tail: atan(t) = t + t^3 p(t^2)", (5, 0), (0, half),
                        mp.atan, same, cube)
    yield from variants("asin_tail: asin(t) = t + t^3 p(t^2)", (5, 13), (0, half),
                        mp.asin, same, cube)
    yield from variants("sinh_tail: sinh(r) = r + r^3 p(r^2)", (3, 6), (0, r),
                        mp.sinh, same, cube)
    yield from variants("cosh_tail: cosh(r) = 1 + r^2 p(r^2)", (3, 5), (0, r),
                        mp.cosh, one, square)
    yield from variants("tanh_tail: tanh(x) = x + x^3 p(x^2)", (7, 0), (0, 1),
                        mp.tanh, same, cube)
    yield from variants("tanh_outer: (1 - d) / (1 + d) = 1 + d p(d)", (5, 0), (0, mp.exp(-2)),
                        lambda d: (1 - d) / (1 + d), one, same)
    # fmt: on


def erfinv_slope(w: Real) -> Real:
    """erfinv(a) / a, where 1 - a^2 = e^-w."""
    a = mp.sqrt(-mp.expm1(-w))
    goal = -w - mp.log1p(a)  # ln(1 - a)
    x = mp.sqrt(w)
    for _ in range(8):  # Newton's method, on ln(erfc(x)).
        tail = mp.erfc(x)
        x += (mp.log(tail) - goal) * tail * mp.exp(x * x) * mp.sqrt(mp.pi) / 2
    return x / a


def scaled_erfcx(q: Real) -> Real:
    a = 3 * (1 + q) / (1 - q)
    return (1 + 2 * a) * mp.erfc(a) * mp.exp(a * a)


def stirling_rest(t: Real) -> Real:
    return mp.loggamma(1 / t) + (1 / t - 0.5) * mp.log(t) + 1 / t - mp.log(2 * mp.pi) / 2


def special() -> Iterator[tuple[str, Polynomial]]:
    def odds(a: Real) -> Real:  # An error in the exponent, over this, is the error of erf.
        return mp.erf(a) / mp.erfc(a)

    def erfinv_tail(middle: float) -> Function:
        return lambda v: erfinv_slope(mp.exp(v + middle)) * mp.exp(-(v + middle) / 2)

    def lgamma_head(r: Real) -> Real:
        return r * (1 - mp.euler + r * (mp.zeta(2) - 1) / 2)

    one, same, _, cube = (power(n) for n in range(4))
    # fmt: off
    yield from variants("erf_series: erf(x) = x + x p(x^2)", (7, 12), (0, 1), mp.erf, same, same)
    yield from variants("erf_exponent: erf(a) = 1 - e^(-a - a p(a)), from 1", (6, 0), (1, 4),
                        odds, lambda a: odds(a) + a + mp.log(mp.erfc(a)), same)
    yield from variants("erfcx_series: (1 + 2a) erfcx(a) = 1 + (1 + q) p(q)", (11, 25), (-1, 1),
                        scaled_erfcx, one, lambda q: 1 + q)
    yield from variants("erfinv_centre: erfinv(a) = a p(w - 3)", (12, 25), around_zero(3),
                        lambda w: erfinv_slope(w + 3))
    yield from variants("erfinv_near: erfinv(a) = a sqrt(w) (1 + p(ln w - 2.5))", (11, 24),
                        around_zero(0.75), erfinv_tail(2.5), one)
    yield from variants("erfinv_far: erfinv(a) = a sqrt(w) (1 + p(ln w - 4.875))", (10, 28),
                        around_zero(1.75), erfinv_tail(4.875), one)
    yield from variants("lgamma_tail: lgamma(2 + r) = a r + b r^2 + r^3 p(r)", (8, 18),
                        around_zero(0.5), lambda r: mp.loggamma(2 + r), lgamma_head, cube)
    yield from variants("stirling_tail: what Stirling's formula lacks at 1/t = t p(t^2)", (4, 13),
                        (0, 0.4), one, lambda t: 1 - stirling_rest(t), same)
    # fmt: on


def bessel(n: int) -> Iterator[tuple[str, Polynomial]]:
    """The series for order n. Those of J and Y, which have zeros, are fitted in absolute terms."""
    one, same, square = (power(k) for k in range(3))
    lead, head = ("1", one) if n == 0 else ("x/2", lambda x: x / 2)
    pole = "" if n == 0 else " - 1/x"

    @cache
    def hankel(t: Real) -> Real:  # P + iQ
        x = 3 / t
        return mp.hankel1(n, x) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * n + 1) * mp.pi / 4 - x)

    @cache
    def y_rest(x: Real) -> Real:
        return mp.bessely(n, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(n, x) - n / x)

    # fmt: off
    yield from variants(f"j{n}_tail: J{n}(x) = {lead} + x^{n + 2} p(x^2)", (6, 10), (0, 3),
                        head, lambda x: 2 * head(x) - mp.besselj(n, x), power(n + 2))
    yield from variants(f"y{n}_rest: Y{n}(x) = 2/pi (ln(x) J{n}(x){pole}) + x^{n} p(x^2)", (7, 11),
                        (0, 3), one, lambda x: 1 - y_rest(x), power(n))
    yield from variants(f"hankel_p{n}: Hankel's P{n}(3/t) = 1 + t^2 p(t)", (6, 22), (0, 1),
                        lambda t: hankel(t).real, one, square)
    yield from variants(f"hankel_q{n}: Hankel's Q{n}(3/t) = t p(t)", (8, 24), (0, 1),
                        one, lambda t: 1 - hankel(t).imag, same)
    yield from variants(f"i{n}_tail: I{n}(x) = {lead} + x^{n + 2} p(x^2)", (9, 15), (0, 8),
                        lambda x: mp.besseli(n, x), head, power(n + 2))
    yield from variants(f"i{n}_far: I{n}(x) = e^x / sqrt(x) p(8/x)", (7, 26), (0, 1),
                        lambda t: mp.besseli(n, 8 / t) * mp.exp(-8 / t) * mp.sqrt(8 / t))
    # fmt: on


def constants() -> Iterator[tuple[str, Real, int]]:
    """Yields a name, a value, and whether the first part leaves room to multiply by an exponent."""
    yield "ln2", +mp.ln2, False
    yield "short_ln2", +mp.ln2, True
    yield "ln10", +mp.ln10, False
    yield "log2_e", 1 / mp.ln2, False
    yield "log2_10", mp.ln10 / mp.ln2, False
    yield "log10_e", 1 / mp.ln10, False
    yield "short_log10_2", mp.ln2 / mp.ln10, True
    yield "twelfth", 1 / mp.mpf(12), False
    yield "root_half", mp.sqrt(0.5), False
    yield "pi", +mp.pi, False
    yield "short_pi", +mp.pi, True
    yield "inverse_pi", 1 / mp.pi, False
    yield "inverse_root_pi", 1 / mp.sqrt(mp.pi), False
    yield "lgamma_slope", 1 - mp.euler, False
    yield "lgamma_curve", (mp.zeta(2) - 1) / 2, False
    yield "log_root_two_pi", mp.log(2 * mp.pi) / 2, False


def literal(value: float, kind: str) -> str:
    digits, exponent = value.hex().split("p")
    return f"{digits[:-7]}p{exponent}F" if kind == "float" else value.hex()


def parts(value: Real, kind: str, *spare_bits: int) -> list[str]:
    """Numbers that add up to value, each the nearest to what is still missing."""
    literals = []
    for spare in spare_bits:
        part = float(mp.fadd(value, 0, prec=DIGITS[kind] - spare))
        literals.append(literal(part, kind))
        value -= part
    return literals


def header_lines() -> Iterator[str]:
    yield "// The constants and polynomials of samebrot/cmath.hpp. Written by"
    yield "// tests/kit/cmath/fit.py: change that, not this."
    yield '#pragma once\n\n#include "samebrot/cmath/real.hpp"\n'
    yield "namespace samebrot::detail {\n\n// clang-format off\nnamespace constant {"
    for name, value, short in constants():
        narrow = ", ".join(parts(value, "float", 8 * short, 0))
        wide = ", ".join(parts(value, "double", 11 * short, 0))
        yield f"template <class Real> SAMEBROT_MATH_FUNCTION Pair<Real> {name}() {{"
        yield f"  return for_type<Real>(Pair<float>{{{narrow}}},"
        yield f"                        Pair<double>{{{wide}}});\n}}"
    yield f"inline constexpr float float_pi_rest = {parts(+mp.pi, 'float', 0, 0, 0)[2]};"
    yield "}  // namespace constant"
    for kind, polynomial in (*elementary(), *special(), *bessel(0), *bessel(1)):
        coefficients = polynomial.fit()
        bits = float(mp.log(polynomial.error(coefficients), 2))
        limit = float(polynomial.interval[1])
        yield f"\n// {polynomial.formula}, up to {limit:.4f}, with error 2^{bits:.1f}."
        yield f"SAMEBROT_MATH_FUNCTION {kind} {polynomial.name}({kind} v) {{\n  return horner(v,"
        yield rows_of_three([literal(c, kind) for c in coefficients]) + ");\n}"
    yield "// clang-format on\n\n}  // namespace samebrot::detail"


if __name__ == "__main__":
    sys.exit(write_or_check(HEADER, header_lines(), __doc__))
