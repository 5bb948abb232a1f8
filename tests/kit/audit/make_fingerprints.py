"""Writes src/kit/audit/fingerprints.cpp to standard output.

usage: make_fingerprints.py A.ptx,B.ptx,... [C.ptx,D.ptx,...]...

Each file is maths_calls.cu as PTX. Each argument holds one toolkit's: from both compilers,
optimised and not. A fingerprint has only marks that are in them all.
"""

import math
import re
import struct
import sys
from collections import Counter
from pathlib import Path

Marks = frozenset[str]

FUNCTION = re.compile(r"\.(?:entry|func)\s*(?:\([^)]*\))?\s*(\w+)\s*\([^)]*\)\s*\{(.*?)\n\}", re.S)
# The same for any accurate implementation, and so no sign of CUDA's.
COMMON = [
    *(math.pi**power * 2**scale for power in (1, -1, 0.5, -0.5) for scale in range(-2, 3)),
    *(math.log(base) ** power for base in (2, 10) for power in (1, -1)),
    *(math.log2(10), math.log10(2), math.sqrt(2), math.sqrt(0.5)),
    *(1 / n for n in (3, 5, 6, 7, 12, 24, 120, 720)),
]
HEAD = """\
// Written by tests/kit/audit/make_fingerprints.py.
#include "audit/fingerprints.hpp"

namespace samebrot::audit {

// NOLINTNEXTLINE(readability-function-size): a table.
const std::vector<Fingerprint>& fingerprints() {
  static const std::vector<Fingerprint> all{"""
TAIL = "  };\n  return all;\n}\n\n}  // namespace samebrot::audit"


def marks_in(body: str) -> set[str]:
    """The marks that maths_calls.cpp would see, spelt as fingerprints.hpp says."""
    marks = set(re.findall(r"\b__(?:cudart|internal)_\w+", body))
    marks |= set(re.findall(r"\b(ex2|lg2|rcp|rsqrt)\.approx", body))
    marks |= set(re.findall(r"\b(sqrt)\.", body))
    numbers = [int(bits, 16) % 2**31 for bits in re.findall(r"\b0f(\w{8})\b", body)]
    numbers += [int(bits, 16) % 2**63 for bits in re.findall(r"\b0d(\w{16})\b", body)]
    numbers += [int(text) % 2**32 for text in re.findall(r"[sbu]32\s[^;]*, (-?\d{7,10});", body)]
    return marks | {f"{number:X}" for number in numbers if number >= 2**23}


def read_kernels(path: str) -> dict[str, Marks]:
    bodies = dict(FUNCTION.findall(re.sub(r"//.*", "", Path(path).read_text(encoding="utf-8"))))

    def with_callees(name: str) -> str:
        callees = set(re.findall(r"call[.\w]*\s*(?:\([^)]*\),)?\s*(\w+)", bodies[name]))
        inner = (each for each in callees & bodies.keys() if not each.startswith("__internal"))
        return "".join([bodies[name], *map(with_callees, inner)])

    return {
        name.removeprefix("inexact_"): frozenset(marks_in(with_callees(name)))
        for name in bodies
        if name.startswith("inexact_")
    }


def is_opcode(mark: str) -> bool:
    return mark[0].islower()


def rank(mark: str) -> int:
    """0 for a name, 1 for a fitted coefficient, and 2 for a number that anyone might use."""
    if mark.startswith("__"):
        return 0
    is_double = len(mark) > 8
    value = struct.unpack(">d" if is_double else ">f", bytes.fromhex(mark.zfill(8 + 8 * is_double)))
    tolerance = 1e-15 if is_double else 2e-7
    is_common = any(math.isclose(value[0], each, rel_tol=tolerance) for each in COMMON)
    return 2 if is_common or mark.endswith(("00", "FFF")) or not 1e-7 < value[0] < 1e4 else 1


def choose(functions: dict[str, Marks]) -> dict[str, Marks]:
    """A function's fingerprint holds those of the functions inside it, and a few rare marks."""
    users = Counter(mark for marks in set(functions.values()) for mark in marks)
    chosen: dict[str, Marks] = {}
    for name, marks in sorted(functions.items(), key=lambda entry: len(entry[1])):
        inner = [other for other in chosen if chosen[other] <= marks]
        inherited = {mark for other in inner for mark in chosen[other]}
        fresh = marks.difference(*(functions[other] for other in inner))
        own = sorted(
            (mark for mark in fresh if not is_opcode(mark)),
            key=lambda mark: (rank(mark), users[mark], mark),
        )
        rare = [mark for mark in own if rank(mark) < 2]
        if len(rare) > 1 or (rare and (inherited or rank(rare[0]) == 0)):
            own = rare
        fingerprint = frozenset({*inherited, *own[:3], *filter(is_opcode, marks)})
        numbers = [mark for mark in fingerprint if not is_opcode(mark)]
        if len(numbers) > 1 or any(rank(mark) == 0 for mark in numbers):
            chosen[name] = fingerprint
    return chosen


def main() -> None:
    names: dict[Marks, list[str]] = {}
    for toolkit in sys.argv[1:]:
        builds = [read_kernels(path) for path in toolkit.split(",")]
        shared = {
            name: builds[0][name].intersection(*(each[name] for each in builds))
            for name in builds[0]
        }
        chosen = choose(shared)
        for name in filter(chosen.__contains__, shared):
            if name not in names.setdefault(chosen[name], []):
                names[chosen[name]].append(name)
    print(HEAD)
    for marks, functions in sorted(names.items(), key=lambda entry: entry[1]):
        print(f'      {{"{" ".join(functions)}", "{" ".join(sorted(marks))}"}},')
    print(TAIL)


if __name__ == "__main__":
    main()
