"""Writes a program that calls every function, in every spelling, with every mix of argument types.

For each call it prints the type, and how often the value is that of samebrot::cmath's function.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

STEPS = 24
NOT_RUN = -1
RESULTS = ["no such call", "void", "int", "long", "long long", "float", "double", "long double"]

# The parameters of each function. R is its floating-point type.
STANDARD = {
    "R": "acos acosh asin asinh atan atanh cbrt cos cosh erf erfc exp exp2 expm1 ilogb lgamma "
    "llround log log10 log1p log2 lround round sin sinh sqrt tan tanh tgamma",
    "R,R": "atan2 fdim fmax fmin fmod hypot nextafter pow remainder",
    "R,R,R": "fma",
    "R,int": "ldexp scalbn",
    "R,long": "scalbln",
    "R,int*": "frexp",
    "R,R*": "modf",
    "R,R,int*": "remquo",
}
GNU = {"R": "exp10 j0 j1 y0 y1", "int,R": "jn yn", "R,R*,R*": "sincos"}
CUDA = {
    "R": "cospi cyl_bessel_i0 cyl_bessel_i1 erfcinv erfcx erfinv normcdf normcdfinv rcbrt "
    "rsqrt sinpi",
    "R,R": "rhypot",
    "R,R,R": "norm3d rnorm3d",
    "R,R,R,R": "norm4d rnorm4d",
    "R,R*,R*": "sincospi",
    "Count,const R*": "norm rnorm",
}
DEVICE_ONLY = "cyl_bessel_i0 cyl_bessel_i1 norm norm3d norm4d rhypot rnorm rnorm3d rnorm4d"
WHOLE_RESULTS = {"ilogb", "lround", "llround"}
# libstdc++ before 14 lacks std::expf and the others of C89.
C89 = "acos asin atan atan2 cos cosh exp fmod frexp ldexp log log10 modf pow sin sinh sqrt tan tanh"

USUAL = ["float", "double", "int"]
RARE = ["bool", "char", "unsigned", "long long", "long double", "Whole"]
RARE += ["Wrapped<float>", "Wrapped<double>"]

HEAD = """
#include <cstdio>
#include <type_traits>
#include <utility>
#include "samebrot/cmath/functions.hpp"
struct Outcome { int type, matches; };
template <int...> struct Places {};
template <class> constexpr int type_number = -1;
"""

MAIN = """
int main(int argc, char**) {
  static Outcome outcomes[sizeof labels / sizeof *labels];
  const int steps = STEPS * argc;
  Outcome* on_device = nullptr;
#if defined(__CUDACC__)
  cudaMalloc(&on_device, sizeof outcomes);
  cudaMemset(on_device, 0, sizeof outcomes);
  launch_all(steps, on_device);
  if (cudaMemcpy(outcomes, on_device, sizeof outcomes, cudaMemcpyDefault) != cudaSuccess) return 1;
#endif
  call_all(steps, outcomes);
  for (const Outcome& each : outcomes) {
    std::printf("%s;%d;%d\\n", labels[&each - outcomes], each.type, each.matches);
  }
}
"""


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[str]
    is_standard: bool

    def spellings(self, side: str) -> list[str]:
        """The first is the one that code uses most."""
        name = self.name
        found = [name, f"{name}f", f"::{name}", f"({name})"]
        if self.is_standard:
            found += [f"std::{name}", *([] if name in C89.split() else [f"std::{name}f"])]
        if self.is_standard and side == "host":
            found += [f"__builtin_{name}", f"__builtin_{name}f"]
        return found

    def mixes(self, side: str) -> Iterator[tuple[list[str], bool]]:
        """Every mix of the usual types, and each rare type in each place and in all."""
        count = self.parameters.count("R")
        usual = list(itertools.product(USUAL, repeat=count))
        rare = {
            tuple(kind if place in chosen else other for place in range(count)): None
            for kind in RARE
            if count and (side == "host" or kind != "long double")
            for other in USUAL[:2]
            for chosen in [range(count), *([place] for place in range(count))]
        }
        pointees = USUAL[:2] if any("R*" in each for each in self.parameters) else [""]
        for kinds, pointee in itertools.product([*usual, *rare], pointees):
            left = iter(kinds)
            types = [next(left) if p == "R" else p.replace("R", pointee) for p in self.parameters]
            yield types, kinds in usual and (count < 3 or len(set(kinds[1:])) == 1)

    def computes_in(self, spelling: str, types: list[str]) -> str:
        if "R*" in self.parameters[-1]:
            return "float" if "float" in types[-1] else "double"
        if self.name in WHOLE_RESULTS:
            return "float" if spelling.endswith("f") else "double"
        return "void"

    def ours(self) -> str:
        parameters = ", ".join(f"{kind} a{at}" for at, kind in enumerate(self.parameters))
        arguments = ", ".join(f"a{at}" for at in range(len(self.parameters)))
        return f"""template <class R> struct Our_{self.name} {{
  __attribute__((noinline)) static SIDE auto call({parameters}) {{
    return samebrot::cmath::{self.name}({arguments.replace("a0", self.first())});
  }}
}};"""

    def first(self) -> str:
        return "int{a0}" if self.parameters[0] == "Count" else "a0"


def functions(*groups: dict[str, str]) -> Iterator[Function]:
    for group in groups:
        for parameters, names in group.items():
            for name in names.split():
                yield Function(name, parameters.split(","), group is STANDARD)


def calls_of(function: Function, side: str, everything: bool, labels: list[str]) -> Iterator[str]:
    """The code that makes this function's calls. It adds a label for each."""
    arguments = ", ".join(f"a{at}" for at in range(len(function.parameters)))
    places = ", ".join(str(at) for at in range(len(function.parameters)))
    parameters = ", ".join(f"A{at} a{at}" for at in range(len(function.parameters)))
    classes = ", ".join(f"class A{at}" for at in range(len(function.parameters)))
    # nvcc's host pass cannot even name what CUDA has for the device alone.
    is_new = side == "host" and function.name in DEVICE_ONLY.split()
    guard = "#ifdef __CUDA_ARCH__" if side == "device" else f"#if WITH_KIT || {int(not is_new)}"
    yield from [guard, function.ours()]
    rows = []
    for number, spelling in enumerate(function.spellings(side)):
        caller = f"Call_{function.name}_{number}"
        call = f"{spelling}({arguments})"
        yield f"""struct {caller} {{
  template <{classes}> static SIDE auto call({parameters}) -> decltype({call}) {{ return {call}; }}
}};"""
        for types, usual_types in function.mixes(side):
            if not (everything or usual_types):
                continue
            if everything:
                is_run = usual_types or spelling in (function.name, f"std::{function.name}")
            else:
                is_run = number == 0 and "int" in types
            run = "WITH_KIT" if is_run else "false"
            real = function.computes_in(spelling, types)
            chosen = f"{caller}, Our_{function.name}, {real}, {run}, {', '.join(types)}"
            rows.append(f"  out[{len(labels)}] = attempt<{chosen}>(steps, Places<{places}>{{}});")
            labels.append(f"{side} {spelling}({', '.join(types)})")
    qualifier = "__global__" if side == "device" else "static"
    head = f"{qualifier} void all_{function.name}(int steps, Outcome* out) {{"
    yield from ["#endif", head, guard, *rows, "#endif", "}"]


def program(header: str, cuda: bool, everything: bool) -> str:
    """It needs -DWITH_KIT=true or false. Without the kit it finds the types, and calls nothing.

    With `everything`, it runs every spelling with the usual types, and two with all types. Short of
    that it takes the usual types alone, and runs one spelling of the calls that have an int.
    """
    lines = [f"#include <{header}>", HEAD, f"constexpr int not_run = {NOT_RUN}, STEPS = {STEPS};"]
    for number, kind in enumerate(RESULTS[1:], 1):
        lines.append(f"template <> constexpr int type_number<{kind}> = {number};")
    labels: list[str] = []
    chosen = list(functions(STANDARD, GNU, *([CUDA] if cuda else [])))
    for side in ["host", "device"] if cuda else ["host"]:
        on_device = side == "device"
        lines += [f"namespace {side} {{", f"#define SIDE {'__device__' * on_device}"]
        lines.append('#include "calls.inc"')
        for function in chosen:
            lines += calls_of(function, side, everything, labels)
        start, shape = ("launch_all", "<<<1, 1>>>") if on_device else ("call_all", "")
        lines.append(f"void {start}(int steps, Outcome* out) {{")
        lines += [f"  all_{function.name}{shape}(steps, out);" for function in chosen]
        lines += ["}", "#undef SIDE", "}", f"using {side}::{start};"]
    lines += ["const char* const labels[] = {", *(f'  "{label}",' for label in labels), "};", MAIN]
    return "\n".join(lines)


def outcomes(output: str) -> dict[str, tuple[str, int]]:
    """The type of each call, and the number of its values that were right."""
    rows = (line.split(";") for line in output.splitlines())
    return {label: (RESULTS[int(kind)], int(matches)) for label, kind, matches in rows}


def is_added_by_kit(label: str) -> bool:
    """Whether it is the host's call of a function that CUDA has for the device alone."""
    side, name = re.findall(r"\w+", label)[:2]
    return side == "host" and name.removesuffix("f") in DEVICE_ONLY.split()
