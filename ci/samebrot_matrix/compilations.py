"""usage: compilations.py FOLDER nvcc|clang COMPILER ARGUMENT...

Runs a CUDA compiler, and leaves in FOLDER its processor time and what ptxas said of each kernel.
It runs as a script within a user's build, so it imports only Python's own library.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

ASKING = {
    "nvcc": ["-Xptxas", "-v"],
    "clang": ["--start-no-unused-arguments", "-Xcuda-ptxas", "-v", "--end-no-unused-arguments"],
}
PTXAS_LINE = re.compile(rb"^(ptxas info .*|\s+\d+ bytes stack frame.*)\n", re.MULTILINE)


class Usage(TypedDict):
    symbol: str
    architecture: str
    registers: int
    spill_bytes: int
    """Stored and loaded, in the kernel's own code."""
    stack_bytes: int
    shared_bytes: int


class Compilation(TypedDict):
    output: str
    seconds: float
    kernels: list[Usage]


def read_usage(messages: str) -> list[Usage]:
    kernels = []
    entry = r"Compiling entry function '([^']+)' for '([^']+)'(.*?Used \d+ registers[^\n]*)"
    for symbol, architecture, said in re.findall(entry, messages, re.DOTALL):
        amounts = {what: int(n) for n, what in re.findall(r"(\d+) bytes (\w+(?: \w+)?)", said)}
        kernels.append(
            Usage(
                symbol=symbol,
                architecture=architecture,
                registers=int(re.findall(r"Used (\d+) registers", said)[0]),
                spill_bytes=amounts.get("spill stores", 0) + amounts.get("spill loads", 0),
                stack_bytes=max(amounts.get("stack frame", 0), amounts.get("cumulative stack", 0)),
                shared_bytes=amounts.get("smem", 0),
            )
        )
    return kernels


def load(folder: Path) -> list[Compilation]:
    return [json.loads(file.read_bytes()) for file in sorted(folder.glob("*.json"))]


def main(folder: str, dialect: str, *command: str) -> int:
    # make's job server and a shell's redirections reach the compiler as descriptors.
    done = subprocess.run([*command, *ASKING[dialect]], stderr=subprocess.PIPE, close_fds=False)
    seconds = os.times().children_user + os.times().children_system
    sys.stderr.buffer.write(PTXAS_LINE.sub(b"", done.stderr))
    kernels = read_usage(done.stderr.decode(errors="replace"))
    if done.returncode == 0 and (kernels or any(word.endswith(".cu") for word in command)):
        output = command[command.index("-o") + 1] if "-o" in command else " ".join(command)
        made = Compilation(output=str(Path(output).absolute()), seconds=seconds, kernels=kernels)
        name = hashlib.sha256(os.fsencode(made["output"])).hexdigest()
        Path(folder, f"{name}.json").write_text(json.dumps(made), encoding="utf-8")
    return done.returncode if done.returncode >= 0 else 128 - done.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
