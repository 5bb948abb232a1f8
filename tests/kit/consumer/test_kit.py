"""Other projects take the kit: by the tutorial, from a moved prefix, from git, and as a folder."""

import os
import platform
import shutil
from pathlib import Path

from consumer import (
    COMPILERS,
    SOURCE,
    TUTORIAL,
    ConsumerTest,
    answers,
    built_program,
    code_blocks,
    main,
    promised_answers,
)

RENDERER_LIBRARIES = ("PNG", "ZLIB", "GMP", "xxHash", "fmt", "CLI11", "nlohmann_json", "xsimd")
WITHOUT_LIBRARIES = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in RENDERER_LIBRARIES]
# Where the auditor's own build is not the point.
READY_AUDITOR = "-DSAMEBROT_AUDITOR=" + ";".join([*built_program(), "audit"])


def only_native_build_fuses() -> bool:
    return platform.machine() == "x86_64" and " fma " in Path("/proc/cpuinfo").read_text()


class Kit(ConsumerTest):
    def setUp(self) -> None:
        super().setUp()
        self.require_both_compilers()

    def test_tutorial(self) -> None:
        os.environ["SAMEBROT"] = str(SOURCE)
        outputs = {}
        for block in code_blocks("tutorial.md"):
            if block.language == "sh":
                output = self.call("sh", "-ec", block.text)
            elif block.language == "text":
                outputs[block.label] = output
            elif block.label:
                with (self.folder / block.label).open("a") as file:
                    file.write(("\n" if file.tell() else "") + block.text)

        for kept in TUTORIAL.iterdir():
            self.assertEqual((self.folder / kept.name).read_text(), kept.read_text())
        self.assertEqual(output.count("100% tests passed"), 2)
        self.assertEqual(len(promised_answers()), 1)
        self.assertEqual(answers(outputs["with the kit"]), promised_answers())
        if os.environ.get("SAMEBROT_REQUIRE_GPU") == "1":
            self.assertEqual(outputs["with the kit"].count("\ngpu: "), 2)

        source = self.folder / "nbody.cu"
        exact = source.read_text()
        line = exact[: exact.index("std::sqrt(squared)")].count("\n") + 1
        source.write_text(exact.replace("std::sqrt(squared)", "std::pow(squared, 0.5f)"))
        report = self.call("ctest", "--test-dir", "nvcc", "--output-on-failure", fails=True)
        self.assertRegex(report, rf"nbody\.cu:{line}:\d+: warning: .*\[approximate\]")

        if not only_native_build_fuses() and "\ngpu: " not in outputs["without the kit"]:
            self.skipTest("the builds agree with the kit, but nothing here makes them differ")
        self.assertGreater(len(answers(outputs["without the kit"])), 1)

    def check_nbody(self, build: str) -> None:
        self.call("cmake", "--build", build)
        self.assertEqual(answers(self.call(f"{build}/nbody")), promised_answers())
        self.assertIn("No findings in", self.call("ctest", "--test-dir", build, "-V"))

    def test_moved_prefix(self) -> None:
        prefix = self.install_and_move()
        # As on Debian, where /lib is a link to /usr/lib.
        alias = self.folder / "alias"
        alias.mkdir()
        library_folder = next(prefix.glob("lib*"))
        (alias / library_folder.name).symlink_to(library_folder)
        options = [f"-DCMAKE_PREFIX_PATH={alias}", READY_AUDITOR, *WITHOUT_LIBRARIES]
        for compiler in COMPILERS:
            toolchain = prefix / "share" / "samebrot" / "toolchains" / f"{compiler}.cmake"
            self.configure(TUTORIAL, compiler, toolchain, *options)
            self.check_nbody(compiler)
            commands = (self.folder / compiler / "compile_commands.json").read_text()
            self.assertNotIn(f"{SOURCE}/include", commands)
            self.assertNotIn(f"{SOURCE}/toolchains", commands)

    def test_git_url(self) -> None:
        # A repository made from the files, so that changes not yet committed are tested too.
        repository = self.folder / "repository"
        for name in ("include", "src", "toolchains"):
            shutil.copytree(SOURCE / name, repository / name)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        self.call("git", "init", "-b", "main", folder=repository)
        self.call("git", "add", ".", folder=repository)
        self.call("git", *author, "commit", "--no-gpg-sign", "-m", "Snapshot", folder=repository)

        options = [f"-DSAMEBROT_URL={repository.as_uri()}", *WITHOUT_LIBRARIES]
        for compiler, extra in zip(COMPILERS, ([], [READY_AUDITOR]), strict=True):
            toolchain = SOURCE / "toolchains" / f"{compiler}.cmake"
            self.configure("fetched", compiler, toolchain, *options, *extra)
            self.check_nbody(compiler)

    def test_flags(self) -> None:
        options = [f"-DSAMEBROT_SOURCE={SOURCE}", "-DCMAKE_BUILD_TYPE=Release", READY_AUDITOR]
        ways = "option flushing host_option link_option source_property dependency variable"
        for build in COMPILERS:
            self.configure("flags", build, SOURCE / "toolchains" / f"{build}.cmake", *options)
            for way in ways.split():
                output = self.call("cmake", "--build", build, "-t", f"by_{way}", fails=True)
                self.assertIn("refuses fast-math: it lets each compiler round", output)
            self.call(
                "cmake", "--build", build, "-t", "switched_off", "bystander", "complex_product"
            )
            self.call(f"{build}/complex_product")

            audit = ("ctest", "--test-dir", build, "-V", "-R")
            self.assertIn("No findings in", self.call(*audit, "with_kit"))
            self.assertIn("No findings in", self.call(*audit, "allowed"))
            report = self.call(*audit, "without_kit", fails=True)
            self.assertRegex(report, r"nbody\.cu: error: compiled without -ffp-contract=off")
            self.assertRegex(report, r"nbody\.cu:\d+:\d+: warning: .* in kernel 'simulate")
            self.assertRegex(self.call(*audit, "by_option", fails=True), r"error: -.*fast.math")


class Cross(ConsumerTest):
    def test_mingw(self) -> None:
        prefix = self.install_and_move()
        toolchain = prefix / "share" / "samebrot" / "toolchains" / "clang-cuda-mingw.cmake"
        self.configure(TUTORIAL, "build", toolchain, f"-DCMAKE_PREFIX_PATH={prefix}")
        self.call("cmake", "--build", "build")
        output = self.call(*built_program()[:-1], "build/nbody.exe")
        self.assertEqual(answers(output), promised_answers())
        self.assertIn("No findings in", self.call("ctest", "--test-dir", "build", "-V"))


if __name__ == "__main__":
    main()
