"""The renderer away from its build: as an installed library, and unpacked from each package."""

import os
import shutil
import tempfile
from pathlib import Path

from consumer import BUILD, CONFIG, HERE, SOURCE, ConsumerTest, built_program, code_blocks, main

NOTICES = ("cli11", "fmt", "gmp", "libpng", "nlohmann-json", "tomlplusplus", "xsimd", "xxhash")


class Renderer(ConsumerTest):
    def test_library(self) -> None:
        prefix = self.install_and_move()
        for file in prefix.rglob("*.cmake"):
            self.assertNotIn(str(SOURCE), file.read_text(), file)

        options = ["-S", str(HERE / "renderer"), "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}"]
        refusal = self.call("cmake", *options, "-DCMAKE_DISABLE_FIND_PACKAGE_GMP=ON", fails=True)
        self.assertRegex(refusal, r"not\s+found:\s+GMP")
        self.call("cmake", *options, "-DCMAKE_DISABLE_FIND_PACKAGE_GMP=OFF")
        self.call("cmake", "--build", "build")
        self.assertEqual(self.call("build/draw").strip(), self.digest_from(*built_program()))
        self.assertIn(
            (HERE / "renderer" / "main.cpp").read_text(), [b.text for b in code_blocks("kit.md")]
        )

    def check_package(self, generator: str, pattern: str, *unpack: str) -> Path:
        config = BUILD / "CPackConfig.cmake"
        self.call("cpack", "--config", config, "-C", CONFIG, "-G", generator, "-B", self.folder)
        (package,) = self.folder.glob(pattern)
        # Wine must find the runtime DLL in the package, not where the build found it.
        *emulator, built = built_program()
        emulator = [word for word in emulator if not word.startswith("WINEPATH=")]
        with tempfile.TemporaryDirectory() as name:
            outside = Path(name)
            self.call(*(word.format(package) for word in unpack), folder=outside)
            (program,) = outside.glob(f"*/bin/{Path(built).name}")
            digest = self.digest_from(*emulator, program, folder=outside)
            self.assertEqual(digest, self.digest_from(*built_program()))

            prefix = program.parent.parent
            for dll in Path(built).parent.glob("cudart*.dll"):
                self.assertTrue((prefix / "bin" / dll.name).exists())
            self.assertTrue((prefix / "share/doc/samebrot/LICENSE").exists())
            notices = {file.stem for file in (prefix / "share/doc/samebrot/licenses").iterdir()}
            self.assertLessEqual({*NOTICES, *os.environ["SAMEBROT_NOTICES"].split()}, notices)
        return package

    def test_tar(self) -> None:
        self.check_package("TGZ", "*.tar.gz", "cmake", "-E", "tar", "xf", "{}")

    def test_zip(self) -> None:
        self.check_package("ZIP", "*.zip", "cmake", "-E", "tar", "xf", "{}")

    def test_deb(self) -> None:
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("dpkg-dev is not installed")
        package = self.check_package("DEB", "*.deb", "dpkg-deb", "--extract", "{}", ".")
        self.assertIn("libc6", self.call("dpkg-deb", "--field", package, "Depends"))


if __name__ == "__main__":
    main()
