"""What `check` makes of crosscheck's answers, of a build's log and of bad usage."""

import json
from pathlib import Path

import pytest
from PIL import Image

from samebrot_matrix import hazards, pictures
from samebrot_matrix.__main__ import main
from samebrot_matrix.cmake_build import first_error
from samebrot_matrix.comparisons import judge_project
from samebrot_matrix.copies import copy_common_files
from samebrot_matrix.presets import load_preset
from samebrot_matrix.report import write_report
from samebrot_matrix.tables import headline

PROJECT = str(Path(__file__).with_name("project"))
FIRST = {"cause": "kernel", "launch": 0, "kernel": "f<b>(int*)", "file": "a.cu", "line": 7}
USUAL = {"backend": "emulator", "launches": 3, "first": None, "files": [], "set_aside": []}


def answer(bench, status, **said):
    bench.add_cell("a")
    bench.add_cell("b", against="a")
    folder = bench.results / "b"
    (folder / "crosscheck.out").write_text(json.dumps(USUAL | said) if said else "")
    (folder / "crosscheck.err").write_text("its reason")
    (folder / "crosscheck.status").write_text(str(status))
    return judge_project("title", bench.cells, bench.results)


@pytest.mark.parametrize(("backend", "reach"), [("emulator", "emulated"), ("cuda", "ran on a GPU")])
def test_builds_that_agree_say_where_they_ran(bench, backend, reach):
    verdict = answer(bench, 0, same=True, backend=backend)
    assert verdict.exit_status == 0
    assert [(c.result, c.reach) for c in verdict.cells] == [("reference", reach), ("same", reach)]


@pytest.mark.parametrize(
    ("status", "said", "ours"),
    [(2, {"same": None}, 2), (3, {}, 3), (-11, {}, 1), (0, {}, 1), (1, {"same": True}, 1)],
)
def test_no_verdict_is_never_called_same(bench, status, said, ours):
    verdict = answer(bench, status, **said)
    assert verdict.exit_status == ours
    assert verdict.problems[0].startswith("b: not compared with a: ")


def test_one_build_alone_fails(bench):
    bench.add_cell("a")
    bench.add_cell("b", programs="", skipped="needs Windows")
    assert judge_project("title", bench.cells, bench.results).exit_status == 1


@pytest.mark.parametrize(
    ("mode", "name", "value"),
    [("RGB", "x.png", (0, 0, 1)), ("I;16", "x.png", 256), ("F", "x.tif", 1e-30), ("L", "x", 1)],
)
def test_every_form_tells_of_one_changed_pixel(bench, tmp_path, capsys, mode, name, value):
    image = Image.new(mode, (4, 3))
    for side in "AB":
        kept = bench.results / "b" / "kept" / side
        kept.mkdir(parents=True)
        image.save(kept / name, None if "." in name else "PPM")
        (kept / "x.txt").write_text(side)
        image.putpixel((1, 2), value)
    files = [{"path": path, "same": False} for path in (name, "x.txt")]
    verdict = answer(bench, 1, same=False, first=FIRST, files=files, report="<b>\n```\x1b[2J")
    write_report(verdict, tmp_path)
    forms = {file.suffix: file.read_text() for file in tmp_path.glob("report.*")}
    for text in (capsys.readouterr().out, forms[".md"], forms[".html"]):
        assert all(words in text for words in ("launch 0", "a.cu:7", "1 of 12", "x.txt"))
    assert "<b>" not in forms[".html"]
    assert "\n    <b>\n    ``` [2J" in forms[".md"]
    assert json.loads(forms[".json"])["comparisons"][0]["first"] == FIRST
    (drawn,) = verdict.differences.values()
    assert drawn.convert("RGB").getpixel((1, 2)) == pictures.MARK


@pytest.mark.parametrize(
    "error",
    [
        'a.cu(3): error: identifier "x" is undefined',
        "a.cu(3): error #20011-D: calling a __host__ function",
        "a.cu:1:10: fatal error: 'b.h' file not found",
        "nvcc fatal   : Unknown option '-x'",
        "ptxas error   : Entry function uses too much shared data",
        "a.cu:(.text+0x1): undefined reference to `f()'",
    ],
)
def test_the_first_error_is_found(error):
    log = f"FAILED: error.o\nnvcc -Werror -c error.cu\na.cu(1): warning: x\n{error}\nb: error: y\n"
    assert first_error(log) == error


def test_cmakes_error_is_given_whole():
    log = "-- a\nCMake Error at x:1 (message):\n  one\n\n  two\nCall Stack:\n  y\n"
    assert first_error(log) == "CMake Error at x:1 (message): one two"


def test_a_preset_gives_its_compilers_but_not_our_own_options():
    options = " ".join(load_preset("clang-19-cuda-12").options)
    for part in ("toolchains/clang-cuda.cmake", "VERSION=12", "COMPILER=clang++-19", "=Release"):
        assert part in options
    assert "SAMEBROT_CUDA=" not in options
    assert "-DCMAKE_BUILD_TYPE=Debug" in load_preset("nvcc-debug").options


def test_the_runs_get_their_data_but_not_each_others_programs(tmp_path):
    for side in "ab":
        (tmp_path / side / "data").mkdir(parents=True)
        (tmp_path / side / "data" / "input").write_text("alike")
        (tmp_path / side / "helper").write_text(side)
    copy_common_files(tmp_path / "a", tmp_path / "b", tmp_path / "work")
    assert [file.name for file in (tmp_path / "work").rglob("*")] == ["data", "input"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["/", "--run", "app"], "holds no CMakeLists.txt"),
        ([PROJECT, "--run", "/bin/true"], "inside the build folder"),
        ([PROJECT, "--run", ""], "inside the build folder"),
        ([PROJECT, "--run", "app 'x"], "No closing quotation"),
        ([PROJECT, "--run", "app", "nvcc"], "two cells or more"),
        ([PROJECT, "--run", "app", "nvcc", "cpu"], "only samebrot's own code"),
        ([PROJECT, "--run", "app", "--samebrot", "/none"], "is no program"),
        ([PROJECT, "--run", "ctest | tail"], "only ctest's own options"),
        ([PROJECT, "--run", "ctest", "--build", "make"], "need CMake"),
        ([PROJECT, "--run", "app", "--build", "make", "nvcc", "nvcc-debug"], "nvcc-debug needs"),
        ([PROJECT, "--run", "app", "--start-in", "/none"], "is no folder"),
    ],
)
def test_bad_usage_builds_nothing(tmp_path, capsys, words, complaint):
    assert main(["check", *words, "--folder", str(tmp_path / "check")]) == 2
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "check").exists()


PASSED = {"exit_status": {"a": 0, "b": 0}, "kernel_files": {"a": ["/a/app"], "b": ["/b/app"]}}
SAME = (0, PASSED | {"same": True})
REFUSED = (2, PASSED | {"same": None, "launches": 0})
IDLE = (2, REFUSED[1] | {"kernel_files": {"a": [], "b": []}})
DOUBTED = (0, SAME[1] | {"doubt": "both ran the kernels of /x.so"})


@pytest.mark.parametrize(
    ("answers", "results", "ours"),
    [
        ([SAME, IDLE], ["same", "no kernel"], 0),
        ([IDLE], ["no kernel"], 1),
        ([SAME, REFUSED], ["same", "no verdict"], 2),
        ([DOUBTED], ["no verdict"], 2),
        ([SAME, (2, IDLE[1] | {"exit_status": {"a": 0, "b": 8}})], ["same", "FAILED"], 1),
        ([(0, {"same": True, "exit_status": {"a": 8, "b": 8}})], ["FAILED"], 1),
        ([SAME, (3, {})], ["same", "not emulated"], 3),
        ([(3, {}), (1, {"same": False, "first": FIRST})], ["not emulated", "DIFFERENT"], 1),
    ],
)
def test_each_test_gets_its_own_verdict(bench, answers, results, ours):
    bench.add_cell("a")
    bench.add_cell("b", against="a", compared_tests=[f"t{n}" for n in range(len(answers))])
    for number, (status, said) in enumerate(answers, 1):
        folder = bench.results / "b" / "tests" / str(number)
        folder.mkdir(parents=True)
        (folder / "crosscheck.out").write_text(json.dumps(USUAL | said) if said else "")
        (folder / "crosscheck.status").write_text(str(status))
        (folder / "crosscheck.doubt").write_text(said.get("doubt", ""))
    verdict = judge_project("title", bench.cells, bench.results)
    assert [each.result for each in verdict.comparisons] == results
    assert verdict.exit_status == ours


def test_a_hazard_is_shown_once_in_the_users_own_file(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source, builds = tmp_path / "my, project", [tmp_path / "builds/a", tmp_path / "builds/b"]
    source.mkdir()
    (source / "k.cu").touch()
    said = [
        {
            "hazard": "race",
            "kernel": "f()",
            "source": {"file": str(copy / "k.cu"), "line": 7},
            "other": {"file": "/elsewhere/a b.cuh", "line": 3},
            "lines": ["race on 100%", "::notice::text"],
        }
        for copy in (builds[0], builds[1] / "source")
    ]
    verdict = answer(bench, 1, same=False, first=FIRST | {"cause": "hazard"}, hazards=said)
    assert (verdict.exit_status, verdict.cells[1].result) == (1, "HAZARD")
    assert headline(verdict) == "HAZARD: race"
    found = hazards.gather(verdict, source, builds)
    text = "race on 100%25%0A::notice::text"
    assert hazards.as_annotations(found).splitlines() == [
        f"::error title=samebrot race,file=my%2C project/k.cu,line=7::{text}",
        f"::error title=samebrot race,file=/elsewhere/a b.cuh,line=3::{text}",
    ]
    (result,) = json.loads(hazards.as_sarif(found))["runs"][0]["results"]
    places = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
    assert [(at["artifactLocation"]["uri"], at["region"]["startLine"]) for at in places] == [
        ("my%2C%20project/k.cu", 7),
        ("file:///elsewhere/a%20b.cuh", 3),
    ]
