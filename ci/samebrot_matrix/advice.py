"""The smallest edit that both compilers take, for a build that only one of them does."""

import re

# By nvcc's complaint about what clang accepts. clang-nvcc knows the other way round.
EDITS = {
    "cannot have private or protected access": "make the function around the lambda public",
    "must allow its address to be taken": "move the lambda to a public function that the "
    "constructor calls",
    "must not have deduced return type": "give the function around the lambda its return type",
    "cannot be used in the template argument type of a __global__": "mark the lambda __device__, "
    "and pass --extended-lambda",
    "has already been defined": "if it has a __host__ and a __device__ form, write one function "
    "that tests __CUDA_ARCH__",
}


def fixes_in(log: str) -> list[str]:
    fixes = re.findall(r"(?m)^clang-nvcc: fix: (.*(?:\n  __shared__.*)?)", log)
    fixes += [edit for complaint, edit in EDITS.items() if complaint in log]
    return list(dict.fromkeys(" ".join(fix.split()) for fix in fixes))
