"""Packs, moves and runs a real bundle, in which system programs stand in for a cell's."""

import shutil
import subprocess
from pathlib import Path

import pytest

from samebrot_matrix.bundle import Staging, merge_results, shared_libraries, write_bundle
from samebrot_matrix.cells import Cell, UsageError
from samebrot_matrix.results import Step


def program(name):
    return Path(shutil.which(name) or name)


def run_bundle(bench, folder, cells):
    staging = Staging(folder / "staging", bench.golden)
    for name, commands in cells.items():
        bench.add_cell(name)
        staging.add(name, "abc", commands)
    staging.pack(folder / "bundle.tar.xz")
    shutil.rmtree(staging.folder)
    shutil.rmtree(bench.golden)
    moved = folder / "another place"
    moved.mkdir()
    subprocess.run(["tar", "-xf", folder / "bundle.tar.xz"], cwd=moved, check=True)
    status = subprocess.run(["samebrot-bundle/run.sh"], cwd=moved, check=False).returncode
    return status, moved / "gpu-results.tar.gz"


def test_a_moved_bundle_runs_and_its_results_merge(bench, tmp_path):
    commands = {
        "scene": [program("cp"), bench.golden / "scenes" / "first.toml", "scene.png"],
        "words": [program("echo"), "it's $HOME"],
        "gpu": [program("printenv"), "SAMEBROT_REQUIRE_GPU"],
    }
    status, archive = run_bundle(bench, tmp_path, {"a": commands, "b": commands})
    assert status == 0
    merge_results(archive, bench.results)
    for folder in (bench.results / "a" / "cuda", bench.results / "b" / "cuda"):
        assert (folder / "scene.png").read_text() == "# first"
        assert (folder / "words.out").read_text() == "it's $HOME\n"
        assert (folder / "gpu.out").read_text() == "1\n"


def test_a_failed_step_fails_the_bundle_and_still_comes_back(bench, tmp_path):
    commands = {"bad": [program("false")], "good": [program("true")]}
    status, archive = run_bundle(bench, tmp_path, {"a": commands})
    assert status == 1
    merge_results(archive, bench.results)
    assert Step(bench.results / "a" / "cuda", "bad").problem.startswith("exit status 1")
    assert not Step(bench.results / "a" / "cuda", "good").problem


def test_results_of_another_build_are_refused_and_replace_nothing(bench, tmp_path):
    _, archive = run_bundle(bench, tmp_path, {"a": {"good": [program("true")]}})
    bench.add_cell("a", programs="rebuilt")
    kept = bench.add_run("a", "cuda", fingerprint="rebuilt")
    with pytest.raises(UsageError, match="another build"):
        merge_results(archive, bench.results)
    assert (kept / "scene-first.png").exists()


def test_a_cell_built_from_older_sources_is_not_bundled(bench, tmp_path):
    bench.add_cell("a", sources="then")
    with pytest.raises(UsageError, match="a has changed since it ran"):
        write_bundle([Cell("a", "a", "about", bundled=True)], bench.results, tmp_path / "bundle")


def test_a_file_that_is_no_archive_is_refused(bench, tmp_path):
    (tmp_path / "results.tar.gz").write_text("something else")
    with pytest.raises(UsageError, match="cannot be read"):
        merge_results(tmp_path / "results.tar.gz", bench.results)


def test_libraries_travel_but_glibc_stays():
    libraries = shared_libraries(program("xz"))
    assert "liblzma.so.5" in libraries
    assert "libc.so.6" not in libraries
