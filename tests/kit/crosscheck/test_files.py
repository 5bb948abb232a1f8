"""Each run of crosscheck has a private view of the files, and the user's stay as they are."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from test_scenarios import Crosscheck

pytestmark = [pytest.mark.cuda, pytest.mark.linux]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    path = tmp_path / "scratch"
    path.mkdir()
    monkeypatch.setenv("TMPDIR", str(path))
    return path


@pytest.fixture
def scripted(build, tmp_path, scratch):
    return lambda commands: Crosscheck(build, [], "emulator").scripted(tmp_path, commands)


@pytest.fixture
def shared(tmp_path, monkeypatch):
    """The driver's cache is outside the view, so a run can signal to the test there."""
    path = tmp_path / ".nv"
    path.mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    return path


@pytest.fixture
def work(folder, monkeypatch):
    """A working folder with a bit of everything, inside a folder that has files too."""
    path = folder / "work"
    populate(path)
    monkeypatch.chdir(path)
    monkeypatch.setenv("PWD", str(path))
    return path


def populate(path):
    (path / "full/inner").mkdir(parents=True)
    (path / "empty").mkdir(mode=0o700)
    for name in ("file", "kept", "full/file", "full/inner/file", "../above"):
        (path / name).write_text(f"{name}\n")
    (path / "twin").hardlink_to(path / "kept")
    links = {"link": "file", "dangling": "absent", "out": path.parent / "above", "../back": "work"}
    for name, target in links.items():
        (path / name).symlink_to(target)


def tree(folder):
    """Any write, even of the same bytes, changes a ctime."""

    def state(path):
        status = path.lstat()
        content = path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        return status.st_mode, status.st_ino, status.st_ctime_ns, content

    return {path: state(path) for path in [folder, *folder.rglob("*")]}


def python(code):
    return f"{sys.executable} -SE -c 'import os, sys; v = sys.argv[1].encode(); {code}' $is_b"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("commands", "differing"),
    [
        ("echo $is_b >file", "file"),
        ("echo $is_b >>file", "file"),
        ("rm link; echo $is_b >link", "link"),
        ("echo $is_b >link", "file"),
        ("echo $is_b >dangling", "absent"),
        ("echo $is_b >new; mv new link", "link"),
        ("ln -f kept file; ln file new; echo $is_b >>new; rm new file", "kept"),
        ("echo $is_b >>kept; rm kept", "kept under its other names"),
        ("rm -r full; mkdir full/; echo $is_b >full/file", "full/file"),
        ("mv full old; ln -s old full; echo $is_b >full/file", "old/file"),
        ("mkdir draft; echo $is_b >draft/new; mv draft final", "final/new"),
        ('echo $is_b >"$PWD/file"', "file"),
        ('echo $is_b >"$(dirname "$PWD")/back/file"', "file"),
        ("echo $is_b >/proc/self/cwd/file", "file"),
        ("exec 3<file; echo $is_b >/dev/fd/3", "file"),
        ("echo $is_b >out", "above"),
        ("echo $is_b >../above", "above"),
        ("cd full/inner; echo $is_b >../../file", "file"),
        ("env -i sh -c 'echo $0 >file' $is_b", "file"),
        ("truncate -s $is_b file", "file"),
        ("sed -i s/f/$is_b/ file", "file"),
        ("chmod $((6 + is_b))44 file", "file"),
        ("ln -s $is_b new", "new"),
        ("[ $is_b = 0 ] || rm file", "file"),
        ("[ $is_b = 0 ] || rmdir empty", "empty"),
        ("[ $is_b = 0 ] || mkdir new", "new"),
        ("touch made$is_b", "made0"),
        (python('import mmap; mmap.mmap(os.open("file", os.O_RDWR), 0)[:1] = v'), "file"),
        (python('os.fchmod(os.open("file", os.O_RDONLY), 0o600 + 0o100 * int(v))'), "file"),
        (
            python(
                'f = os.open("file", os.O_RDONLY); os.remove("file"); os.fchmod(f, 0);'
                'open("new", "wb").write(v)'
            ),
            "new",
        ),
        (
            python(
                'out = (os.POSIX_SPAWN_OPEN, 1, "file", os.O_WRONLY, 0);'
                'os.posix_spawnp("echo", ["echo", v], {}, file_actions=[out]); os.wait()'
            ),
            "file",
        ),
        (
            python(
                "from ctypes import *; how = (c_uint64 * 3)(os.O_WRONLY);"
                'os.write(CDLL(None).syscall(437, -100, b"file", how, c_size_t(24)), v)'
            ),
            "file",
        ),
    ],
)
def test_a_change_is_compared_and_reaches_no_original(
    scripted, folder, work, scratch, commands, differing
):
    before = tree(folder)
    report = scripted(commands)(1, "")
    assert tree(folder) == before
    assert report["first"]["cause"] == "output"
    (path,) = (file["path"] for file in report["files"] if not file["same"])
    assert path == (str(folder / differing) if differing == "above" else differing)
    assert not list(scratch.iterdir())


TOUR = r"""
show() { find . -printf '%p %y %l\n' | sort; grep -rs '' . | sort; }
try() { "$@" 2>&1 || echo "failed: $*"; }
pwd -P; realpath link ../back/full; readlink /proc/self/cwd; cat ../above out; ls ..; show
try rmdir full; try mkdir file; try rm absent; try cat file/; try mv -T empty full; try ls absent/x
try ln -s x link; try mv full full/inner; try unlink full; try rmdir link/; try rmdir .
ln -s loop loop; try cat loop
echo 1 >>kept; cat twin; echo 2 >twin; cat kept; [ kept -ef twin ]; rm kept; echo 3 >>twin
exec 3<full/file; echo late >>full/file; cat <&3; exec 3<&-
ln -s /bin/echo tool; echo '#! tool a  b ' >by; chmod +x by; ./by c 'd e'
echo more >>file; cat link; mv file moved; try cat link; cat moved; show
(cd full/inner; mv "$OLDPWD/full" "$OLDPWD/other"; pwd -P; cat file ../file; echo x >>file; ls ..)
cp -a other copy; stat -c '%n %a %s' copy/file other/file; rm -r other; show
mkdir -p other/a/b; ls -R other; mv -T copy empty; show
printf '#!/bin/sh\necho ran "$@"' >made; chmod +x made; ./made once; PATH=.:$PATH made twice
mkfifo pipe; echo through >pipe & cat pipe; wait
touch -d 2001-02-03 moved; stat -c %y moved; tar cf all.tar empty; rm -r empty; tar xf all.tar
rm all.tar; t=$(mktemp); echo temporary >"$t"; mv "$t" final; chmod 0 other/a; chmod 700 other/a
cat <(echo substituted) >/dev/stdout; rm ../above; ls ..; show
"""
SOCKET = python(
    "from socket import *; a = socket(AF_UNIX); b = socket(AF_UNIX);"
    'a.bind("socket"); a.listen(); b.connect("socket"); print(sorted(os.listdir()))'
)


def test_a_program_sees_what_it_would_see_without_the_view(scripted, folder, work, tmp_path):
    check = scripted(TOUR + SOCKET)
    before = tree(folder)
    check(0, "", "--keep", tmp_path / "kept")
    assert tree(folder) == before
    plain = [check.start[0], "emulate", "--", check.programs[0]]
    expected = subprocess.run(plain, check=True, capture_output=True, text=True).stdout
    assert "ran twice" in expected
    assert (tmp_path / "kept/B.stdout").read_text() == expected


def test_a_reader_that_waits_for_a_change_gets_it(scripted):
    Path("log").write_text("old\n")
    check = scripted("exec 3<log; echo $is_b >>log; until grep '[01]' <&3; do sleep 0.1; done")
    assert check.first("", "output", "--timeout=60")["summary"] == "line 1 of standard output"
    assert Path("log").read_text() == "old\n"


def test_a_change_shows_in_an_inherited_descriptor(scripted):
    Path("input").write_text("old\n")
    with Path("input").open() as file:
        scripted("echo new >>input; cat")(0, "", "--keep=kept", input=None, stdin=file)
    assert Path("kept/A.stdout").read_text() == "old\nnew\n"
    assert Path("input").read_text() == "old\n"


def test_a_process_cannot_hide_its_paths(scripted):
    """Only root could follow one that has asked, as ssh-agent does, not to be dumped."""
    code = "from ctypes import *; c = CDLL(None); print(c.prctl(4, c_long(0)), c.prctl(3))"
    scripted(python(code))(0, "", "--keep=kept")
    assert Path("kept/A.stdout").read_text() == "0 1\n"


def test_the_folder_of_the_drivers_cache_is_in_the_view(scripted, tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_CACHE_PATH", str(tmp_path))
    (tmp_path / "out").write_text("mine")
    check = scripted(f"mkdir -p $CUDA_CACHE_PATH/$is_b; echo $is_b >{tmp_path}/out")
    assert check(1, "")["files"] == [{"path": str(tmp_path / "out"), "same": False}]
    assert (tmp_path / "out").read_text() == "mine"


def test_the_builds_may_lie_in_the_folder(build):
    check = Crosscheck(build, [], "emulator")
    for is_b, name in enumerate(("one", "two")):
        Path(name).mkdir()
        shutil.copy(check.programs[is_b], f"{name}/app")
    check.programs = ["one/app", "two/app"]
    assert [file["path"] for file in check(0, "files")["files"]] == ["log.txt", "result.bin"]


def test_tmpdir_may_lie_in_the_folder(scripted, scratch, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = scripted("ls scratch; rm -r scratch")(0, "", "--keep=kept")
    assert [file["path"] for file in report["files"]] == ["scratch"]
    assert Path("kept/A.stdout").read_text() == ""
    assert not list(scratch.iterdir())


def test_a_folder_in_shared_memory_is_like_any_other(scripted, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as shared:
        monkeypatch.chdir(shared)
        Path("file").write_text("mine")
        assert scripted("echo $is_b >file").first("", "output")["summary"] == "line 1 of file"
        assert Path("file").read_text() == "mine"


@pytest.mark.parametrize("top", [None, "/dev/shm"])
@pytest.mark.parametrize(
    ("commands", "changed"),
    [
        ("echo ran >>$out/file", "file"),
        ("cp $out/file saved; echo test >$out/file; mv saved $out/file", "file"),
        ("mv $out/file $out/claimed; mv $out/claimed done", "file"),
        ("mv $out/file $out/old; cp $out/old new; mv new $out/file; rm $out/old", "file"),
        ("mkdir $out/new; echo result >$out/new/file", "new/file"),
        ("[ -e $out/cached ] || echo once >$out/cached", "cached"),
        ("cd $out; rm -r full", "full"),
        ("ln $out/file $out/new; chmod 700 $out/new; rm $out/new", "file"),
    ],
)
def test_a_change_outside_the_folder_stays_in_the_view(scripted, tmp_path, top, commands, changed):
    with tempfile.TemporaryDirectory(dir=top or tmp_path) as name:
        out = Path(name, "out")
        populate(out)
        before = tree(out.parent)
        report = scripted(f"out={out}; {commands}")(0, "")
        assert tree(out.parent) == before
    assert {"path": str(out / changed), "same": True} in report["files"]
    assert "both exit" not in report["report"]


def test_a_write_outside_is_compared_and_kept(scripted, tmp_path):
    log = tmp_path / "log"
    log.write_text("old\n")
    scripted(f"echo $is_b >>{log}").first("", "output", "--keep=kept")
    assert Path(f"kept/B{log}").read_text() == "old\n1\n"
    assert log.read_text() == "old\n"


SHARING = """
import multiprocessing, os, socket, subprocess, tempfile
from multiprocessing.shared_memory import SharedMemory

def answer(name, done):
    memory = SharedMemory(name)
    memory.buf[0] = 42
    done.release()

if __name__ == "__main__":
    spawn = multiprocessing.get_context("spawn")
    memory, done = SharedMemory(create=True, size=1), spawn.Semaphore(0)
    spawn.Process(target=answer, args=(memory.name, done)).start()
    print(done.acquire(timeout=60), memory.buf[0], flush=True)
    subprocess.run(["stat", "-fc%T", "/dev/shm/" + memory.name])
    memory.unlink()
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        a, b = (socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) for _ in "ab")
        a.bind(folder + "/socket")
        b.sendto(b"to", folder + "/socket")
        b.sendmsg([b"message"], [], 0, folder + "/socket")
        print(a.recv(9).decode(), a.recv(9).decode(), *os.listdir(folder))
"""


def test_the_processes_of_a_run_share_memory_semaphores_and_sockets(scripted):
    Path("share.py").write_text(SHARING)
    assert scripted(f"{sys.executable} -SEB share.py")(0, "", "--keep=kept")["files"] == []
    kind = subprocess.check_output(["stat", "-fc%T", "/dev/shm"], text=True)
    assert Path("kept/B.stdout").read_text() == f"True 42\n{kind}to message socket\n"


def test_a_socket_works_however_long_tmpdir_is(scripted, scratch, monkeypatch):
    (scratch / ("long" * 30)).mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch / ("long" * 30)))
    scripted(SOCKET)(0, "", "--keep=kept")
    assert Path("kept/B.stdout").read_text() == "['socket']\n"


def test_what_others_write_meanwhile_stays(scripted, shared):
    for name in ("settings", "log"):
        Path(name).write_text("old\n")
    waits = f"touch {shared}/at; until [ -e {shared}/go ]; do sleep 0.01; done"
    check = scripted(f"exec 3<>settings; echo ran >>log; {waits}")
    with subprocess.Popen(check.command(""), stdin=subprocess.DEVNULL) as process:
        wait_for((shared / "at").exists)
        for name in ("settings", "log"):
            with Path(name).open("a") as file:
                file.write("mine\n")
        (shared / "go").touch()
    assert process.returncode == 0
    assert Path("settings").read_text() == Path("log").read_text() == "old\nmine\n"


def test_two_crosschecks_run_at_once(scripted, shared):
    Path("file").write_text("mine")
    meet = f"touch {shared}/$1; until [ -e {shared}/x -a -e {shared}/y ]; do sleep 0.01; done"
    check = scripted(f'echo $1 >file; {meet}; [ "$(cat file)" = $1 ]; echo alone')
    commands = [check.command(name, "--timeout=60", f"--keep={shared}/{name}.d") for name in "xy"]
    processes = [subprocess.Popen(command, stdin=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0, 0]
    assert [(shared / f"{name}.d/A.stdout").read_text() for name in "xy"] == ["alone\n"] * 2
    assert Path("file").read_text() == "mine"


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_a_run(scripted, shared, scratch, ending):
    Path("file").write_text("mine")
    numbers = shared / "numbers"
    numbers.touch()
    check = scripted(
        f"echo partial >file; setsid sleep 100 & echo $! >>{numbers}\n{'wait' if ending else ''}"
    )
    with subprocess.Popen(check.command(""), stdin=subprocess.DEVNULL) as process:
        wait_for(numbers.read_text)
        if ending:
            process.send_signal(ending)
    assert process.returncode == (-ending if ending else 0)
    wait_for(lambda: not any(is_running(child) for child in numbers.read_text().split()))
    assert Path("file").read_text() == "mine"
    assert ending == signal.SIGKILL or not list(scratch.iterdir())


@pytest.mark.thorough
@pytest.mark.parametrize(
    "start",
    [
        "exec > >(sleep 0.1; tee log) 2>&1",
        'exec > >(while sleep 1.2; read -r line; do echo "$line"; exit; done)',
        "exec > >(sort); sleep 100 &",
    ],
)
def test_a_filter_is_let_finish_and_a_daemon_is_not(scripted, start):
    check = scripted(f"{start}\necho result $is_b")
    assert check.first("", "output", "--keep=kept")["summary"] == "line 1 of standard output"
    assert Path("kept/B.stdout").read_text() == "result 1\n"


@pytest.mark.parametrize("wait", ["sleep 1.5", "timeout 1.5 sleep 100 || :"])
def test_what_a_process_does_later_is_compared(scripted, wait):
    report = scripted(f"({wait}; echo late >file) &")(0, "")
    assert report["files"] == [{"path": "file", "same": True}]
    assert not report["notes"]


def test_a_process_that_cannot_act_in_time_is_ended_and_named(scripted):
    waits = python(
        "import select, time; select.select([], [], [], 90) if os.fork() else time.sleep(90);"
        'open("waited out", "w")'
    )
    check = scripted(f"mkfifo pipe; cat pipe & timeout 100 sleep 200 & {waits} &")
    report = check(0, "")
    assert "waited out" not in [file["path"] for file in report["files"]]
    (note,) = report["notes"]
    assert "cat, " in note
    assert "sleep, timeout)" in note


def test_a_process_that_is_ended_in_one_build_gives_no_verdict(scripted):
    report = scripted("(sleep $((is_b * 100)); echo late >file) &")(2, "")
    assert "only B leaves a process behind" in report["report"]


@pytest.mark.thorough
def test_output_that_is_cut_off_gives_no_verdict(scripted):
    """A's daemon only polls, and so cuts nothing off."""
    report = scripted("while sleep 0.5; do ((!is_b)) || echo more >>log; done &")(2, "")
    assert "B leaves a process behind that is still at work" in report["report"]


def test_a_copy_that_does_not_fit_is_a_failure_of_the_machine(scripted, scratch):
    size = 1 << 33
    with Path("large").open("wb") as file:
        file.truncate(size)
    result = subprocess.run(
        scripted("echo more >>large").command(""),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2, size // 2)),
        input="",
        text=True,
        capture_output=True,
    )
    assert result.returncode == 3
    assert "cannot copy" in result.stderr
    assert Path("large").stat().st_size == size
    assert not list(scratch.iterdir())


def test_data_is_not_copied_for_each_run(scripted, tmp_path):
    Path("read").write_text("data")
    with Path("opened").open("wb") as file:
        file.truncate(1 << 30)
    check = scripted("exec 3<read 4<>opened; stat -Lc '%i %b' /dev/fd/3 /dev/fd/4")
    assert check(0, "", "--keep", tmp_path / "kept")["files"] == []
    outputs = [(tmp_path / f"kept/{side}.stdout").read_text().split() for side in "AB"]
    assert outputs[0] == outputs[1]
    assert int(outputs[0][0]) == Path("read").stat().st_ino
    assert int(outputs[0][3]) < 1000


def test_processes_that_make_one_file_share_it(scripted, tmp_path):
    check = scripted("add() { for n in {1..200}; do echo x >>f$n; done; }; add & add; wait; cat f*")
    check(0, "", "--keep", tmp_path / "kept")
    assert (tmp_path / "kept/A.stdout").read_text() == "x\n" * 400


def test_many_files_are_each_compared(scripted):
    check = scripted("for n in {1..500}; do echo $((n == 300 && is_b)) >f$n; done")
    files = check(1, "")["files"]
    assert len(files) == 500
    assert [file["path"] for file in files if not file["same"]] == ["f300"]


def test_a_name_may_vary_or_follow_the_program(scripted):
    report = scripted('echo 1 >run-$(date +%H%M%S)-$$.log; echo 2 >"${0##*/}.out"')(0, "")
    assert len(report["files"]) == 2
    check = scripted("names=(PASSED FAILED); touch ${names[is_b]}-$$")
    assert check.first("", "output")["summary"].startswith("A writes PASSED-")


def test_every_run_gets_each_inherited_descriptor(scripted, tmp_path):
    Path("input").write_text("from a file\n")
    check = scripted('cat "$1" - <&3; echo $is_b >&4')
    command = ["bash", "-c", '"$@" <(seq 30000) 3<input 4>output', "-"]
    command += check.command("", "--keep", tmp_path / "kept")[:-1]
    result = subprocess.run(command, input="", text=True, stdout=subprocess.PIPE)
    assert result.stdout.startswith("different: line 1 of descriptor 4")
    for side in "AB":
        lines = (tmp_path / f"kept/{side}.stdout").read_text().splitlines()
        assert lines == [*map(str, range(1, 30001)), "from a file"]


def test_every_run_gets_a_named_pipe_and_its_own_copy_of_an_open_file(scripted, tmp_path):
    os.mkfifo("pipe")
    Path("both").write_text("mine\n")
    check = scripted("cat pipe - <&3; echo more >&3")
    command = ["bash", "-c", 'echo piped >pipe & "$@" 3<>both', "-"]
    command += check.command("", "--timeout=60", "--keep", tmp_path / "kept")
    subprocess.run(command, input="", check=True)
    assert (tmp_path / "kept/B.stdout").read_text() == "piped\nmine\n"
    assert (tmp_path / "kept/B.fd3").read_text() == "mine\nmore\n"
    assert Path("both").read_text() == "mine\n"


def test_a_pipe_that_the_program_does_not_read_keeps_its_data(scripted):
    command = ["bash", "-c", '"$@" >/dev/null; cat', "-", *scripted(":").command("")]
    assert subprocess.run(command, input="mine", text=True, capture_output=True).stdout == "mine"
