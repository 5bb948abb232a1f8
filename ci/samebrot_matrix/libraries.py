"""Finds which of NVIDIA's libraries a project uses, since a fetched toolkit starts without them."""

import os
import re
from pathlib import Path

NAMES = (
    rb"(cublas|cufft|curand|cusolver|cusparse|npp"
    rb"|nvFatbin|nvJitLink|nvPTXCompiler|nvrtc|nvtx|nvToolsExt)"
)
INCLUDED = re.compile(rb"#\s*include\s*[<\"]" + NAMES)
LINKED = re.compile(rb"(?:CUDA::|CUDA_|-l|[\s(\"])" + NAMES, re.IGNORECASE)
SOURCES = {".c", ".cc", ".cpp", ".cxx", ".cu", ".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl"}


def libraries_named_in(project: Path) -> list[str]:
    """By the names that ci/setup takes."""
    found: set[bytes] = set()
    for folder, folders, files in os.walk(project):
        if "CMakeCache.txt" in files and Path(folder) != project:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(folder, name) for name in files):
            is_cmake = file.name == "CMakeLists.txt" or file.suffix == ".cmake"
            if (is_cmake or file.suffix in SOURCES) and file.is_file():
                found.update((LINKED if is_cmake else INCLUDED).findall(file.read_bytes()))
    return sorted({name.decode().lower().replace("nvtoolsext", "nvtx") for name in found})
