"""The renderer away from its build: as an installed library, and unpacked from each package."""

import json
import re
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, run
from consumer import code_blocks

pytestmark = pytest.mark.usefixtures("consumer", "install_rules")

DRAW = Path(__file__).resolve().parent / "draw"
NOTICES = ("cli11", "fmt", "gmp", "libpng", "nlohmann-json", "tomlplusplus", "xsimd", "xxhash")


def digest_from(*program, folder=".", backend="auto"):
    """Renders the scene of draw/main.cpp."""
    arguments = ("render", "-o", "program.png", "--size", "320x180", "--json")
    output = call(*program, *arguments, "--backend", backend, folder=folder)
    return json.JSONDecoder().raw_decode(output, output.index("{"))[0]["digest"]


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
def test_library(build, moved_prefix):
    for file in moved_prefix.rglob("*.cmake"):
        assert str(SOURCE) not in file.read_text()

    options = ["-S", str(DRAW), "-B", "build", f"-DCMAKE_PREFIX_PATH={moved_prefix}"]
    refusal = fails(run("cmake", *options, "-DCMAKE_DISABLE_FIND_PACKAGE_GMP=ON"))
    assert re.search(r"not\s+found:\s+GMP", refusal)
    call("cmake", *options, "-DCMAKE_DISABLE_FIND_PACKAGE_GMP=OFF")
    call("cmake", "--build", "build")
    assert call("build/draw").strip() == digest_from(*build.command)
    assert (DRAW / "main.cpp").read_text() in [b.text for b in code_blocks("renderer/library.md")]


def check_package(build, outside, generator, pattern, *unpack):
    config = build.folder / "CPackConfig.cmake"
    call("cpack", "--config", config, "-C", build.config, "-G", generator, "-B", Path.cwd())
    (package,) = Path.cwd().glob(pattern)
    call(*(word.format(package) for word in unpack), folder=outside)
    (program,) = outside.glob(f"*/bin/{build.program.name}")
    # Wine must find the runtime DLL in the package, not where the build found it.
    emulator = [word for word in build.emulator if not word.startswith("WINEPATH=")]
    assert digest_from(*emulator, program, folder=outside) == digest_from(*build.command)

    prefix = program.parent.parent
    for dll in build.program.parent.glob("cudart*.dll"):
        assert (prefix / "bin" / dll.name).exists()
    if build.is_on("samebrot_can_emulate"):
        emulated = [*emulator, program, "emulate", "--", program]
        assert digest_from(*emulated, folder=outside, backend="cuda") == digest_from(*build.command)
        if not build.emulator:
            assert re.search(rf"libcudart\S+ => {re.escape(str(prefix))}/", call("ldd", program))
    assert (prefix / "share/doc/samebrot/LICENSE").exists()
    notices = {file.stem for file in (prefix / "share/doc/samebrot/licenses").iterdir()}
    assert {*NOTICES, "utfcpp", "zlib"} <= notices
    if build.is_on("SAMEBROT_CUDA"):
        assert "cuda-runtime" in notices
    return package


@pytest.mark.linux
@pytest.mark.project
def test_tar(build, tmp_path):
    check_package(build, tmp_path, "TGZ", "*.tar.gz", "cmake", "-E", "tar", "xf", "{}")


@pytest.mark.windows
def test_zip(build, tmp_path):
    check_package(build, tmp_path, "ZIP", "*.zip", "cmake", "-E", "tar", "xf", "{}")


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("dpkg-shlibdeps")
def test_deb(build, tmp_path):
    package = check_package(build, tmp_path, "DEB", "*.deb", "dpkg-deb", "--extract", "{}", ".")
    assert "libc6" in call("dpkg-deb", "--field", package, "Depends")
