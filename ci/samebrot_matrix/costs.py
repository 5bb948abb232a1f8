"""What each kernel costs in each cell, from ptxas's messages and crosscheck's measurements."""

import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Entries = Mapping[str, Sequence[Mapping[str, Any]]]
"""By cell."""
RESOURCES = ("registers", "spill_bytes", "stack_bytes", "shared_bytes")
# What a compiler adds to the symbol of a kernel that only its own file can name.
FILE_MARKS = re.compile(r"^__nv_static_\d+__\w+?_(?=_Z)|__intern__[0-9a-f]+$")
# Only clang spells out the parameters of a static function that is a template's argument.
STATIC_ADDRESS = re.compile(r"&\(([\w:]+)\([^()]*\)\)")


@dataclass
class Cost:
    """None stands for what is not known."""

    registers: int | None = None
    spill_bytes: int | None = None
    stack_bytes: int | None = None
    shared_bytes: int | None = None
    launches: int = 0
    seconds: float | None = None
    instructions: int | None = None

    @property
    def work(self) -> float | None:
        return self.seconds if self.instructions is None else self.instructions


def _ratio(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value]
    return max(known) / min(known) if len(known) > 1 else None


@dataclass
class KernelCosts:
    kernel: str
    cells: dict[str, Cost] = field(default_factory=dict)
    architecture: str = ""
    """For which the cells have their registers and memory."""

    @property
    def gap(self) -> float | None:
        """The slowest cell's work over the fastest's."""
        return _ratio(cost.work for cost in self.cells.values())

    @property
    def rank(self) -> tuple[float, ...]:
        spills = [cost.spill_bytes or 0 for cost in self.cells.values()]
        registers = _ratio(cost.registers for cost in self.cells.values())
        return self.gap or 0, max(spills) - min(spills), registers or 0


def readable_names(symbols: Iterable[str]) -> dict[str, str]:
    """Alike for both compilers, which mangle a file's own kernels differently."""
    unique = sorted(set(symbols))
    plain = "".join(f"{FILE_MARKS.sub('', symbol)}\n" for symbol in unique)
    # The limit would leave CUTLASS's names, of more than 1,024 letters, as they are.
    demangler = ["c++filt", "--no-recurse-limit"]
    names = subprocess.check_output(demangler, input=plain, text=True) if unique else ""
    return {
        symbol: STATIC_ADDRESS.sub(r"&\1", re.sub(r"^void |_INTERNAL_\w+::", "", name))
        for symbol, name in zip(unique, names.splitlines(), strict=True)
    }


def _merit(architecture: str) -> tuple[bool, int, str]:
    """The emulator's comes before the newest."""
    return architecture in ("sm_90", "sm_90a"), len(architecture.rstrip("af")), architecture


def tabulate(usages: Entries, measured: Entries) -> list[KernelCosts]:
    """The largest gaps come first."""
    everything = [*usages.values(), *measured.values()]
    names = readable_names(entry["symbol"] for each in everything for entry in each)
    kernels = {name: KernelCosts(name) for name in sorted(names.values())}
    built = [(cell, usage) for cell, entries in usages.items() for usage in entries]
    for cell, usage in sorted(built, key=lambda b: _merit(b[1]["architecture"]), reverse=True):
        kernel = kernels[names[usage["symbol"]]]
        kernel.architecture = kernel.architecture or usage["architecture"]
        if usage["architecture"] == kernel.architecture:
            cost = kernel.cells.setdefault(cell, Cost())
            # Several files may each have a kernel of this name.
            for resource in RESOURCES:
                setattr(cost, resource, max(getattr(cost, resource) or 0, usage[resource]))
    for cell, launched in measured.items():
        for entry in launched:
            cost = kernels[names[entry["symbol"]]].cells.setdefault(cell, Cost())
            for amount in ("launches", "seconds", "instructions"):
                if entry[amount] is not None:
                    setattr(cost, amount, (getattr(cost, amount) or 0) + entry[amount])
    return sorted(kernels.values(), key=lambda each: each.rank, reverse=True)
