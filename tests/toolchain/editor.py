"""clangd on a .cu file, with this build's compile commands and the project's .clangd."""

import os

from harness import BUILD, HERE, cached, need, run, succeeds


def test_clangd_resolves_cuda() -> None:
    # clangd finds the toolkit through PATH, unless the command names it.
    path = f"{cached('CUDAToolkit_ROOT', BUILD)}/bin:{os.environ['PATH']}"
    options = [f"--compile-commands-dir={BUILD}", f"--check={HERE / 'program/launch.cu'}"]
    result = run(need("clangd-22"), *options, "--check-locations=false", PATH=path)
    succeeds(result, "Compile command from CDB", "All checks completed, 0 errors")
