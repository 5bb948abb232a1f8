"""usage: conda_install.py FOLDER SPEC...

Installs packages of conda-forge into a folder, with conda's own solver library.
As for conda, CONDA_SUBDIR=win-64 asks for those of Windows.
"""

import asyncio
import os
import sys
from importlib import import_module


async def install(folder: str, specs: list[str]) -> None:
    # Imported by name, because the type checker runs where this package need not be.
    rattler = import_module("rattler")
    platforms, system = None, rattler.VirtualPackage.detect()
    if os.environ.get("CONDA_SUBDIR") == "win-64":
        platforms = ["win-64", "noarch"]
        name, version = rattler.PackageName("__win"), rattler.Version("10")
        system = [rattler.GenericVirtualPackage(name, version, rattler.BuildString("0"))]
    records = await rattler.solve(
        ["conda-forge"], specs, platforms=platforms, virtual_packages=system
    )
    await rattler.install(records, target_prefix=folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], sys.argv[2:]))
    # The library's worker threads can crash the interpreter while it shuts down.
    os._exit(0)
