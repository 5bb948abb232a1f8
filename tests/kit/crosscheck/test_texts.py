"""Crosscheck sets aside the fields of a text that vary from run to run, and nothing else."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from test_scenarios import Crosscheck

pytestmark = [pytest.mark.cuda, pytest.mark.linux]

# `took` is a timing of nothing that is longer in B, so only a jump of the clock makes it vary.
START = """
import os, random, sys, time
is_b = int(sys.argv[1])
start = time.monotonic()
took = time.monotonic() - start + 0.2 + 2 * is_b
"""


@pytest.fixture
def scripted(build, tmp_path):
    return lambda commands: Crosscheck(build, [], "emulator").scripted(tmp_path, commands)


@pytest.fixture
def seen(tmp_path, monkeypatch):
    """A name for each build in the driver's cache, which lasts from one run to the next."""
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".nv").mkdir()
    return f"{tmp_path}/.nv/seen$is_b"


@pytest.fixture
def printing(scripted, tmp_path):
    def write(code):
        (tmp_path / "program.py").write_text(START + code)
        return scripted(f"{sys.executable} -SE {tmp_path}/program.py $is_b")

    return write


@pytest.mark.thorough
@pytest.mark.parametrize(
    "code",
    [
        'print(f"took {took:.1f} s")',
        'print(f"took {took:.0f}")',
        'print(f"|{took * 9:8.2f}|{took * 9:<8.2f}| done")',
        'print(f"{took * 1000:.0f}ms" if took < 1 else f"{took:.1f} s")',
        'print(f"{0.02 / took:.1f} GB/s")',
        'print(f"{0.2 * is_b / took:.1f} (GB/s), GFLOPS: {0.2 * is_b / took:.1f}")',
        'print(f"real 0m{took:.3f}s" if took < 3 else "real 0m2.500s")',
        'print(f"Speedup: {1 + 2 * is_b * (took < 3):.0f}x")',
        'print(f"Speedup: {3 * is_b * (took < 3):.0f}x")',
        'print(f"{took * 1000**is_b:.1f} ms")',
        'print(time.strftime("%H:%M:%S", time.gmtime(took)), "done")',
        'print(f"{took:.1f}", end="\\r\\n")',
        'for _ in range(200): time.time()\nt = time.time(); print(f"{time.time() - t + is_b:.0f}")',
        'time.sleep(0.01); print(f"{took:.1f}")',
        'print("wrote /tmp/t" + os.urandom(6).hex() + ".dat")',
        'for n in random.sample(range(30), 30): print(f"thread {n}: {n * n}")',
        'for n in random.sample(range(30), 30): print(f"{time.time():f} thread {n}: {n * n}")',
    ],
)
def test_what_varies_raises_no_alarm(printing, code):
    assert printing(code)(0, "")["set_aside"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("code", "line"),
    [
        ('print(["PASSED", "FAILED"][is_b], f"({took * 1000:.3f} ms)")', 1),
        ('print(f\'{{"ms":{took},"steps":1000,"energy":{1.5 + is_b}}}\')', 1),
        ('print(f"{took},{is_b}")', 1),
        ("print(took); print(is_b)", 2),
        ('print(f"{took:f}", "a" + " " * is_b + " b")', 1),
        ('print(f"simulated {0.5 + is_b} s in {took} s")', 1),
        ('for n in range(20): print(f"[{time.time():f}] loss {n + (is_b and n > 10)}")', 12),
        ('for n in range(3 + is_b): print(f"[{time.time():f}] step")', 4),
        ('print("nan" if is_b else took)', 1),
        ('print("max error", (1 + random.random()) * [2e-8, 1e3][is_b])', 1),
        ('print("sum", 1.5 + is_b / 10 + random.random() * 1e-7)', 1),
        ('print("sum", (1 + random.random() * 1e-7) * (1 - 2 * is_b))', 1),
        ('print(f"{0 if is_b else 50 / took:.0f} GB/s")', 1),
        ('print(f"{0 if is_b else 0.7 / (took + 0.1):g} GB/s")', 1),
        ('print(f"{took:f} s, speedup {1 + is_b}x")', 1),
        ('print(f"odds 33:{20 + is_b} on 1999-12-{30 + is_b}")', 1),
        ('print("min:", is_b * (took < 3), "error(s):", is_b * (took < 3))', 1),
        (
            'if took > 1 + 2 * is_b: print(f"[{time.time():f}] step 1: {random.random()}")\n'
            'print(f"[{time.time():f}] step 9: {0.5 + is_b}")',
            1,
        ),
        ("print(f\"/tmp/{['pass', 'fail'][is_b]}_{os.getpid()}\")", 1),
    ],
)
def test_the_rest_of_a_varying_line_counts(printing, code, line):
    assert printing(code)(1, "")["first"]["summary"] == f"line {line} of standard output"


@pytest.mark.parametrize(
    ("limit", "result", "status"), [(1, "$((is_b + 10 * steps))", 1), (0.01, "$$", 0)]
)
def test_a_rerun_that_meets_a_time_limit_excuses_no_result(scripted, limit, result, status):
    """Only a jump of the clock makes one reading that much later than the last, thrice in a row."""
    code = f"from time import time as t; raise SystemExit(min(-t() + t() for _ in [0]*3) > {limit})"
    kernel = scripted(":").programs[0].read_text().splitlines()[2]
    step = f"if {sys.executable} -SE -c '{code}'; then"
    scripted(f"steps=1; {step} {kernel}; steps=2; fi; echo energy {result}")(status, "")


# No run comes near the limit unless its clock jumps.
SOLVER = """
turns = 0
while turns < 300 + is_b and time.monotonic() - start < 60: turns += 1
"""


@pytest.mark.parametrize(
    "code",
    [
        SOLVER + 'print("turns", turns)',
        SOLVER + 'print(f"wind {turns / 11:f} m/s")',
        SOLVER + 'print(f"at rest after {turns / 100} s")',
        SOLVER + 'print(*["up", "down"][:: 1 if turns == 300 else -1], sep="\\n")',
        "for _ in range(70): now = time.monotonic()\nprint(is_b + (5 if now < start + 60 else 7))",
    ],
)
def test_a_time_limit_on_the_host_excuses_no_result(printing, code):
    assert printing(code)(1, "")["first"]["summary"] == "line 1 of standard output"


def test_a_time_limit_on_the_host_leaves_coarse_timings_aside(printing):
    stamp = 'time.strftime("%H:%M:%S", time.gmtime(took))'
    assert printing(SOLVER + f'print({stamp}, f"took {{took:.1f}} s")')(0, "")["set_aside"]


def test_lines_in_any_order_hide_no_value(printing):
    lines = "for n in random.sample(range(30), 30): print({}n, n * n + (is_b and n == 7))"
    printing(lines.format(""))(1, "")
    printing(lines.format("time.time(), "))(1, "")
    shuffled = 'for n in random.sample(range(30), 30): print("thread", n)\n'
    printing(shuffled + 'print(*["up", "down"][:: 1 - 2 * is_b], sep="\\n")')(1, "")


def test_a_long_line_is_shown_where_it_differs(printing):
    report = printing('print("x " * 500, ["PASSED", "FAILED"][is_b])')(1, "")
    assert "FAILED" in report["report"]


@pytest.mark.parametrize(
    "once",
    [
        "echo $((once))",
        "echo $((once)) >file",
        "printf '\\0%s' $((once)) >file",
        "((!once)) || echo warning",
        "((!once)) || touch file",
        "exit $((once))",
    ],
)
def test_a_difference_that_does_not_come_back_is_unrepeatable(scripted, seen, once):
    check = scripted(f"[ -e {seen} ] || once=$is_b; mkdir -p {seen}; {once}")
    check.first("", "unrepeatable")


def test_a_result_that_flips_in_both_builds_is_not_set_aside(scripted, seen):
    check = scripted(f"[ -e {seen} ] && echo $is_b || echo $((1 - is_b)); mkdir -p {seen}")
    check.first("", "unrepeatable")


def test_a_rerun_that_fails_excuses_nothing(scripted, seen):
    check = scripted(f"echo $$; mkdir {seen} 2>/dev/null")
    assert check.first("", "output")["summary"] == "line 1 of standard output"


def test_a_short_name_hides_no_difference(scripted):
    scripted('echo "${0##*/} has started, as $0, in $(dirname "$0"), at $$"')(0, "")
    scripted('echo "0x1${0##*/}"').first("", "output")


@pytest.mark.parametrize(
    ("text", "status"), [("iterations: $n", 1), ("$n/20 pass", 1), ("$n/s", 1), ("$n/app", 0)]
)
def test_a_number_is_not_taken_for_the_folder_of_that_name(scripted, text, status):
    check = scripted(f"n=$((12 + is_b)); echo {text}")
    for number, script in zip(("12", "13"), check.programs, strict=True):
        Path(number).mkdir()
        script.rename(f"{number}/app")
    check.programs = ["12/app", "13/app"]
    check(status, "")


def test_the_builds_that_a_wrapper_enters_are_its_own_names(scripted):
    check = scripted("ctest --test-dir build$is_b")
    for is_b in (0, 1):
        Path(f"build{is_b}/tests").mkdir(parents=True)
        app = Path(f"build{is_b}/tests/app").absolute()
        shutil.copy("/bin/echo", app)
        Path(f"build{is_b}/CTestTestfile.cmake").write_text(f'add_test(one "{app}" fine)')
    assert any("LastTest.log" in file["path"] for file in check(0, "")["files"])


@pytest.mark.parametrize(
    ("commands", "status"),
    [
        ("cd $n; pwd; echo $n/out.txt; echo >out.txt", 0),
        ('$n/app "$PWD/$n/app" ./$n', 0),
        ("cd $n; echo iterations: $n", 1),
        ("$n/app $n/20 pass", 1),
        ("names=(true false); env ${names[is_b]} || :; echo ${names[is_b]}", 1),
    ],
)
def test_what_a_wrapper_runs_or_enters_counts_only_as_a_path(scripted, commands, status):
    for number in ("12", "13"):
        Path(number).mkdir()
        shutil.copy("/bin/echo", f"{number}/app")
    scripted(f"n=$((12 + is_b)); {commands}")(status, "")


def test_midnight_may_pass_between_the_runs(scripted, monkeypatch):
    midnight = int(time.time()) + 3
    monkeypatch.setenv("TZ", time.strftime("ZZZ%H:%M:%S", time.gmtime(midnight)))
    wait = f"while ((is_b && EPOCHSECONDS < {midnight})); do sleep 0.1; done"
    check = scripted(f"{wait}; date '+%b %d %H:%M, %F, %a %b %e, %D %I:%M %p'; touch $(date +%F)")
    check(0, "", "--keep=kept")
    assert " 00:0" in Path("kept/B.stdout").read_text()


@pytest.mark.parametrize("make", ["mkdtemp()", "mkstemp('.dat', 'run-')[1]"])
def test_a_temporary_name_may_have_underscores(printing, make):
    check = printing(
        "import tempfile; tempfile._RandomNameSequence.characters = 'abcxyz0123___'\n"
        f"for _ in range(5): print('working in', tempfile.{make})"
    )
    assert check(0, "")["set_aside"]


def test_ignore_leaves_out_a_file_whose_whole_name_it_matches(scripted):
    check = scripted("mkdir out; head -c 99 /dev/urandom | gzip >out/log.gz; echo same >other")
    check(1, "", r"--ignore=\.gz")
    for pattern in (r"log\.gz", "out/.*"):
        report = check(0, "", "--ignore", pattern)
        assert report["files"] == [{"path": "other", "same": True}]
        assert "out/log.gz is left out" in report["report"]


def test_ignore_takes_out_what_matches_and_no_more(scripted):
    check = scripted('echo "built by cc$is_b: ok"; ((!is_b)) || echo "note: x"; echo end')
    check(1, "", r"--ignore=cc\d")
    report = check(0, "", "--ignore", r"cc\d", "--ignore", "^note:.*")
    assert report["set_aside"][0]["fields"] == ["cc0"]
    scripted('echo "<cc$is_b> <$is_b>"')(1, "", "--ignore", "<cc.*?>")


def test_ignore_bears_a_long_line(printing):
    printing('print("id", str(is_b) * 300_000)')(0, "", "--ignore", "id .*")


def test_a_bad_pattern_is_bad_usage(scripted):
    command = scripted(":").command("", "--ignore", "(")
    result = subprocess.run(command, input="", text=True, capture_output=True)
    assert result.returncode == 2
    assert '--ignore "("' in result.stderr.replace("'", '"')
