"""Reads the functions that nvcc declares in an empty .cu file, and writes a call of each."""

import re
from dataclasses import dataclass
from pathlib import Path

from commands import call

ATTRIBUTE = re.compile(r"__attribute__\s*\((\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))\)")
FUNCTION = re.compile(r"([\w\s*:]+?[\s*])(\w+)\s*\(([^()]*)\)\s*(?:noexcept\s*(?:\(true\))?\s*)?")
SPECIFIERS = re.compile(r'\b(extern|static|inline|__inline__|constexpr|ON_HOST|ON_DEVICE)\b|"C"')
TYPE_WORDS = {"int", "long", "short", "char", "float", "double", "unsigned", "const"}


@dataclass(frozen=True, order=True)
class Function:
    name: str
    side: str
    parameters: tuple[str, ...]
    result: str

    def caller(self, number: int) -> str:
        """One line that compiles only if the function can be called, and returns its type."""
        parameters = ", ".join(f"{kind} a{i}" for i, kind in enumerate(self.parameters))
        use = f"{self.name}({', '.join(f'a{i}' for i in range(len(self.parameters)))})"
        check = f'static_assert(__is_same(decltype({use}), {self.result}), "");'
        return f"__{self.side}__ void call_{number}({parameters}) {{ {check} {use}; }}"


def parameter_type(parameter: str) -> str:
    parameter = parameter.partition("=")[0].strip()
    named = re.fullmatch(r"(.*[\s*&])(\w+)", parameter)
    is_named = named and named[2] not in TYPE_WORDS and named[1].strip() not in {"const", "enum"}
    return " ".join((named[1] if named and is_named else parameter).split())


def mark_side(attribute: re.Match[str]) -> str:
    return {"(host)": " ON_HOST ", "(device)": " ON_DEVICE "}.get(attribute[1], " ")


def text_from(preprocessed: str, file_pattern: str) -> str:
    """The part of a preprocessor's output that came from those files."""
    parts = re.split(r'(?m)^# \d+ "(.*)".*$', preprocessed)
    pieces = zip(parts[1::2], parts[2::2], strict=True)
    return "".join(text for file, text in pieces if re.search(file_pattern, file))


def declared_functions(nvcc: Path, architecture: str) -> list[Function]:
    """Those of the maths and intrinsics headers, templates aside."""
    Path("empty.cu").touch()
    call(nvcc, f"-arch={architecture}", "-E", "empty.cu", "-o", "empty.ii")
    text = text_from(Path("empty.ii").read_text(), r"(_functions|_intrinsics|_rt)\.h(pp)?$")
    text = ATTRIBUTE.sub(mark_side, re.sub(r"(?m)^#.*$", "", text))
    functions = set()
    for statement in re.split("[;{}]", text):
        match = FUNCTION.fullmatch(statement.replace('"C"', ""))
        if not match or "ON_DEVICE" not in match[1]:
            continue
        result = " ".join(SPECIFIERS.sub("", match[1]).split())
        kinds = tuple(parameter_type(part) for part in match[3].split(","))
        kinds = () if kinds in {("",), ("void",)} else kinds
        for side in ["device", "host"][: 1 + ("ON_HOST" in match[1])]:
            functions.add(Function(match[2], side, kinds, result))
    return sorted(functions)
