"""Other projects take the kit: by the tutorial, from a moved prefix, from git, and as a folder."""

import os
import platform
import re
import shutil
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, run, succeeds
from consumer import code_blocks, skip_without_compilers

pytestmark = pytest.mark.usefixtures("consumer")

HERE = Path(__file__).resolve().parent
TUTORIAL = SOURCE / "docs" / "tutorial"
COMPILERS = ("nvcc", "clang-cuda")
RENDERER_LIBRARIES = ["PNG", "ZLIB", "GMP", "xxHash", "fmt", "CLI11", "nlohmann_json", "xsimd"]
RENDERER_LIBRARIES += ["lz4", "zstd"]
WITHOUT_LIBRARIES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in RENDERER_LIBRARIES]


def answers(output):
    """The distinct results that the tutorial's program printed, on the CPU or the GPU."""
    return set(re.findall(r"(?m)^[cg]pu: (.*)$", output))


def promised_answers():
    return answers(
        next(b.text for b in code_blocks("kit/tutorial.md") if b.label == "with the kit")
    )


def configure(project, folder, toolchain, *options):
    call("cmake", "-S", HERE / project, "-B", folder, "--toolchain", toolchain, *options)


def require(compiler):
    """Skips if the toolchain file's own preflight finds no toolkit, or no clang for it."""
    probe, toolchain = SOURCE / "tests/toolchain/choices", SOURCE / f"toolchains/{compiler}.cmake"
    result = run("cmake", "-S", probe, "-B", f"probe-{compiler}", "--toolchain", toolchain)
    succeeds(skip_without_compilers(result))


@pytest.fixture(params=COMPILERS)
def compiler(request, consumer):
    require(request.param)
    return request.param


@pytest.fixture
def ready_auditor(build):
    """An option that saves building the auditor, where that is not the point."""
    return "-DSAMEBROT_AUDITOR=" + ";".join([*build.command, "audit"])


def only_native_build_fuses() -> bool:
    return platform.machine() == "x86_64" and " fma " in Path("/proc/cpuinfo").read_text()


@pytest.mark.linux
@pytest.mark.project
def test_tutorial(monkeypatch):
    for compiler in COMPILERS:
        require(compiler)
    monkeypatch.setenv("SAMEBROT", str(SOURCE))
    outputs = {}
    for block in code_blocks("kit/tutorial.md"):
        if block.language == "sh":
            output = call("sh", "-ec", block.text)
        elif block.language == "text":
            outputs[block.label] = output
        elif block.label:
            with Path(block.label).open("a") as file:
                file.write(("\n" if file.tell() else "") + block.text)

    for kept in TUTORIAL.iterdir():
        assert Path(kept.name).read_text() == kept.read_text()
    assert output.count("100% tests passed") == 2
    assert len(promised_answers()) == 1
    assert answers(outputs["with the kit"]) == promised_answers()
    if os.environ.get("SAMEBROT_REQUIRE_GPU") == "1":
        assert outputs["with the kit"].count("\ngpu: ") == 2

    source = Path("nbody.cu")
    exact = source.read_text()
    line = exact[: exact.index("std::sqrt(squared)")].count("\n") + 1
    source.write_text(exact.replace("std::sqrt(squared)", "std::pow(squared, 0.5f)"))
    report = fails(run("ctest", "--test-dir", "nvcc", "--output-on-failure"))
    assert re.search(rf"nbody\.cu:{line}:\d+: warning: .*\[approximate\]", report)

    if not only_native_build_fuses() and "\ngpu: " not in outputs["without the kit"]:
        pytest.skip("the builds agree with the kit, but nothing here makes them differ")
    assert len(answers(outputs["without the kit"])) > 1


def check_nbody(*emulator, program="build/nbody"):
    call("cmake", "--build", "build")
    assert answers(call(*emulator, program)) == promised_answers()
    assert "No findings in" in call("ctest", "--test-dir", "build", "-V")


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
def test_moved_prefix(compiler, moved_prefix, ready_auditor):
    # As on Debian, where /lib is a link to /usr/lib.
    alias = Path("alias").absolute()
    alias.mkdir()
    library_folder = next(moved_prefix.glob("lib*"))
    (alias / library_folder.name).symlink_to(library_folder)
    options = [f"-DCMAKE_PREFIX_PATH={alias}", ready_auditor, *WITHOUT_LIBRARIES]
    toolchain = moved_prefix / "share" / "samebrot" / "toolchains" / f"{compiler}.cmake"
    configure(TUTORIAL, "build", toolchain, *options)
    check_nbody()
    commands = Path("build/compile_commands.json").read_text()
    assert f"{SOURCE}/include" not in commands
    assert f"{SOURCE}/toolchains" not in commands


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.slow
def test_git_url(compiler, ready_auditor):
    # A repository made from the files, so that changes not yet committed are tested too.
    repository = Path("repository").absolute()
    for name in ("include", "src", "toolchains"):
        shutil.copytree(SOURCE / name, repository / name)
    shutil.copy(SOURCE / "CMakeLists.txt", repository)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    call("git", "init", "-b", "main", folder=repository)
    call("git", "add", ".", folder=repository)
    call("git", *author, "commit", "--no-gpg-sign", "-m", "Snapshot", folder=repository)

    options = [f"-DSAMEBROT_URL={repository.as_uri()}", *WITHOUT_LIBRARIES]
    # One build of the auditor shows that it needs none of those libraries.
    if compiler != "nvcc":
        options.append(ready_auditor)
    configure("fetched", "build", SOURCE / "toolchains" / f"{compiler}.cmake", *options)
    check_nbody()


def configure_flags(compiler, *options):
    options = (f"-DSAMEBROT_SOURCE={SOURCE}", "-DCMAKE_BUILD_TYPE=Release", *options)
    configure("flags", "build", SOURCE / "toolchains" / f"{compiler}.cmake", *options)


def built_object(target):
    call("cmake", "--build", "build", "-t", target)
    folder = Path("build/CMakeFiles", f"{target}.dir")
    return next(path for path in folder.iterdir() if path.suffix in {".o", ".ptx"}).read_bytes()


@pytest.mark.linux
@pytest.mark.project
def test_ptxas_fuses_nothing():
    require("clang-cuda")
    configure_flags("clang-cuda")
    assert built_object("half_plain") == built_object("half_rounded")
    assert b"--fmad=false" in built_object("for_the_driver")
    ptx = built_object("packed")
    assert b"mul.rn.f32" in ptx
    assert b"f32x2" not in ptx


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
def test_host_call(compiler):
    configure_flags(compiler)
    for _ in range(2):  # The first failure must leave no object behind.
        fails(run("cmake", "--build", "build", "-t", "reaches_host"), "__host__ function")
    if compiler == "nvcc":
        assert "#20011" in call("cmake", "--build", "build", "-t", "stays_on_host")
    assert b"st.global" in built_object("reaches_constexpr")


@pytest.mark.linux
@pytest.mark.project
@pytest.mark.parametrize("language", ["CUDA", "C"])
def test_language_only_below(language):
    require("nvcc")
    options = [f"-DSAMEBROT_SOURCE={SOURCE}", f"-DLANGUAGE={language}"]
    configure("subdirectory", "build", SOURCE / "toolchains/nvcc.cmake", *options)
    call("cmake", "--build", "build")
    call("build/app")


@pytest.mark.thorough
@pytest.mark.linux
@pytest.mark.project
def test_flags(compiler, ready_auditor):
    configure_flags(compiler, ready_auditor)
    ways = "option flushing host_option link_option source_property dependency variable"
    for way in ways.split():
        result = run("cmake", "--build", "build", "-t", f"by_{way}")
        fails(result, "refuses fast-math: it lets each compiler round")
    call("cmake", "--build", "build", "-t", "switched_off", "bystander", "complex_product")
    call("build/complex_product")

    audit = ("ctest", "--test-dir", "build", "-V", "-R")
    assert "No findings in" in call(*audit, "with_kit")
    assert "No findings in" in call(*audit, "allowed")
    report = fails(
        run(*audit, "without_kit"), "nbody.cu: error: compiled without -ffp-contract=off"
    )
    assert re.search(r"nbody\.cu:\d+:\d+: warning: .* in kernel 'simulate", report)
    assert re.search(r"error: -.*fast.math", fails(run(*audit, "by_option")))


@pytest.mark.windows
@pytest.mark.mingw
@pytest.mark.cuda
def test_mingw(build, moved_prefix):
    if not build.emulator:
        pytest.skip("wine is not installed")
    toolchain = moved_prefix / "share" / "samebrot" / "toolchains" / "clang-cuda-mingw.cmake"
    configure(TUTORIAL, "build", toolchain, f"-DCMAKE_PREFIX_PATH={moved_prefix}")
    check_nbody(*build.emulator, program="build/nbody.exe")
