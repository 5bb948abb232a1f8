"""Seeded kernels of ordinary arithmetic, whose last bits show what ptxas made of them.

usage: kernels.py FIRST COUNT > kernels.cu

A kernel depends on its number alone. Any change here needs gpu_digests.txt recorded again.
"""

import sys
from collections.abc import Sequence

TYPES = ["float"] * 11 + ["double"] * 6 + ["__half", "__half2", "__nv_bfloat16"]
LIBRARY = ["exp(-fabs({}))", "sin({})", "cos({})", "log(fabs({}) + 1)", "tanh({})", "atan({})"]
LIBRARY += [
    "pow(fabs({}), b)",
    "erf({})",
    "cbrt({})",
    "hypot({}, a)",
    "floor({})",
    "rsqrt(fabs({}))",
]
FAST = ["__expf(-fabsf({}))", "__sinf({})", "__cosf({})", "__logf(fabsf({}))", "__saturatef({})"]
FAST += ["__fdividef(a, {})", "__fdividef({}, b)", "__fdividef({}, 3.7f)", "__powf(fabsf({}), b)"]


class Dice:
    """Python promises no sequence of random.choice from one version to the next."""

    def __init__(self, seed: int) -> None:
        self.state = seed * 0x9E3779B97F4A7C15 + 1

    def below(self, count: int) -> int:
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 33) % count

    def pick(self, choices: Sequence[str]) -> str:
        return choices[self.below(len(choices))]


class Kernel:
    def __init__(self, number: int) -> None:
        self.number = number
        self.dice = Dice(number)
        self.type = self.dice.pick(TYPES)
        self.is_short = self.type.startswith("__")
        self.calls_library = not self.is_short and self.dice.below(3) == 0
        self.values = [f"x{index}" for index in range(4)]
        self.names = self.outputs = 0

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def literal(self) -> str:
        digits = self.dice.pick(["0.5", "2.0", "0.25", "1.0", "", "", "", "", ""])
        digits = digits or f"{self.dice.below(2)}.{1 + self.dice.below(999):03}"
        if self.is_short:
            return f"as<T>({digits}f)"
        return digits + "f" * (self.type == "float")

    def leaf(self) -> str:
        kind = self.dice.below(12)
        if kind < 2:
            return self.literal()
        if kind == 2:
            return self.dice.pick(["a", "b", "a", "b", "as<T>(table[1])", "as<T>(n)"])
        return self.dice.pick(self.values[-4:] if kind < 8 else self.values)

    def expression(self, depth: int) -> str:
        if depth == 0:
            return self.leaf()
        kind = self.dice.below(40)
        left, right = self.expression(depth - 1), self.expression(self.dice.below(depth))
        if kind < 15:
            return f"({left} * {right})"
        if kind < 32:
            return f"({left} {self.dice.pick('+--')} {right})"
        if kind < 34:
            return f"(-{left})"
        if self.is_short:
            return f"({left} * {right} - {self.leaf()})"
        if kind < 36:
            return f"({left} / {right})"
        if kind < 38 and self.calls_library:
            return self.dice.pick(LIBRARY + FAST * (self.type == "float")).format(left)
        forms = ["sqrt(fabs({0}))", "fmax({0}, {1})", "({2} > {3} ? {0} : {1})", "called({0}, {1})"]
        return self.dice.pick(forms).format(left, right, self.leaf(), self.leaf())

    def condition(self) -> str:
        return self.dice.pick(["lane & 1", "lane < n", "n > 3", "lane % 3 == 0", "in[lane] > 0"])

    def nested(self, depth: int, counter: str = "") -> str:
        outer = list(self.values)
        if counter:
            self.values.append(
                self.dice.pick([f"as<T>({counter})", f"as<T>(in[{counter} + lane])"])
            )
        body = "".join(self.statement(depth - 1) for _ in range(self.dice.below(3)))
        body += self.update()
        self.values = outer
        return "{ " + body + "}\n"

    def loop(self, depth: int) -> str:
        counter = self.name("i")
        end = self.dice.pick(["n", "n", "lane % 7", "3", "8", "40"][: 6 if depth == 2 else 5])
        pragma = self.dice.pick(["", "", "", "\n#pragma unroll 1\n", "\n#pragma unroll\n"])
        head = f"for (int {counter} = 0; {counter} < {end}; ++{counter}) "
        return pragma + head + self.nested(depth, counter)

    def update(self) -> str:
        target = self.dice.pick([value for value in self.values if "(" not in value])
        form = self.dice.pick(["{0} += {1}; ", "{0} -= {1}; ", "{0} = {1}; ", "{0} -= {0} * {1}; "])
        return form.format(target, self.expression(self.dice.below(3)))

    def store(self, value: str) -> str:
        self.outputs += 1
        return f"store(out, {self.outputs % 16}, {value}); "

    def statement(self, depth: int) -> str:
        kind = self.dice.below(20 if depth else 14)
        if kind < 9:
            product = f"{self.leaf()} * {self.leaf()}"
            value = product if kind < 4 else self.expression(1 + self.dice.below(3))
            self.values.append(self.name("v"))
            return f"T {self.values[-1]} = {value}; "
        if kind < 12:
            return self.update()
        if kind == 12:
            return self.store(self.expression(self.dice.below(3)))
        if kind == 13:
            return f"if ({self.condition()}) {self.store(self.expression(1))}"
        if kind < 16:
            return self.loop(depth)
        if kind < 19:
            branch = f"if ({self.condition()}) {self.nested(depth)}"
            return branch + (f"else {self.nested(depth)}" if kind == 18 else "")
        return self.dice.pick(
            ["__syncwarp(__activemask()); ", "n += lane / (n + 9); ", "x0 = -x0; "]
        )

    def text(self) -> str:
        loads = ", ".join(f"x{index} = load<T>(in, {index})" for index in range(4))
        body = "".join(self.statement(2) for _ in range(4 + self.dice.below(6)))
        body += "".join(self.store(value) for value in self.values[:4] + self.values[-1:])
        body += "".join(self.store(self.expression(2)) for _ in range(2))
        return (
            f"__global__ void k{self.number}(const double* in, double* out, int n, {self.type} a, "
            f"{self.type} b) {{\nusing T = {self.type}; const int lane = threadIdx.x; T {loads};\n"
            f"{body}\n}}\n"
        )


def source(first: int, count: int) -> str:
    numbers = range(first, first + count)
    kernels = "".join(Kernel(number).text() for number in numbers)
    calls = "".join(f"print_digest(k{number});\n" for number in numbers)
    return f'#include "harness.cuh"\n{kernels}int main() {{\n{calls}}}\n'


if __name__ == "__main__":
    print(source(int(sys.argv[1]), int(sys.argv[2])))
