"""clangd on a .cu file, with this build's compile commands and the project's .clangd."""

import os

import pytest
from commands import need, run, succeeds
from toolchain_files import (
    HERE,
)

pytestmark = pytest.mark.cuda


def test_clangd_resolves_cuda(build):
    # clangd finds the toolkit through PATH, unless the command names it.
    path = f"{build.cached('CUDAToolkit_ROOT')}/bin:{os.environ['PATH']}"
    options = [f"--compile-commands-dir={build.folder}", f"--check={HERE / 'program/launch.cu'}"]
    result = run(need("clangd-22"), *options, "--check-locations=false", PATH=path)
    succeeds(result, "Compile command from CDB", "All checks completed, 0 errors")
