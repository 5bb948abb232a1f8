"""ci/setup's names, and what configuring says about libraries that are not installed."""

import json

import pytest
from build_folder import SOURCE
from commands import fails, run, succeeds

pytestmark = pytest.mark.project

SETUP = SOURCE / "ci/setup"


def test_knows_every_linux_preset():
    presets = json.loads((SOURCE / "CMakePresets.json").read_text())["configurePresets"]
    names = [p["name"] for p in presets if not p.get("hidden") and "visual-studio" not in p["name"]]
    succeeds(run(SETUP, "--path", *names, SAMEBROT_CACHE="/elsewhere"), "/elsewhere/cmake")
    fails(run(SETUP, "nvc"), "unknown preset or component: nvc")


def test_names_the_packages_of_missing_libraries():
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in ("PNG", "GMP")]
    result = run("cmake", "-S", SOURCE, "-B", "build", "-G", "Ninja", *hidden)
    fails(result, "sudo apt install libpng-dev libgmp-dev\n")


@pytest.mark.needs("dpkg")
def test_stops_at_once_on_a_release_that_is_too_old(folder, monkeypatch):
    getconf = folder / "getconf"
    getconf.write_text("#!/bin/sh\necho glibc 2.35\n")  # That of Ubuntu 22.04.
    getconf.chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=":")
    fails(run(SETUP, "nvcc", SAMEBROT_CACHE=str(folder / "cache")), "Debian 12, Ubuntu 24.04")
    assert not (folder / "cache").exists()
