"""compare and info, on pictures of every format, on pipes, and on folders with links."""

import os
import signal
import struct
import zlib
from pathlib import Path

import pytest
from picture_files import CLEAR, RESTORE, Frame, apng, chunk, png, pnm, samples
from program import PATIENCE, execute
from views import SMALL

# The first samples are a line feed, a space and a '#', which a careless reader takes for header.
COLOUR = [[(10, 32, 35), (0, 255, 7), (1, 2, 3)], [(9, 9, 9), (200, 100, 50), (13, 10, 32)]]
MARKED = [COLOUR[0], [(9, 9, 9), (200, 107, 50), (13, 10, 32)]]
GREY = [[(10,), (32,), (35,)], [(0,), (255,), (13,)]]
R, G, B, NONE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)


def scaled(pixels, factor):
    return [[[sample * factor for sample in pixel] for pixel in row] for row in pixels]


def with_alpha(pixels, alpha):
    return [[(*pixel, alpha) for pixel in row] for row in pixels]


def film(*rows):
    """An animation that stores each frame whole."""
    return apng(*(Frame([row]) for row in rows))


def write(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)
    return name


@pytest.fixture
def verdict(samebrot):
    """compare's report on two files' bytes. Their identities must say the same."""

    def judge(a, b, same):
        names = write("a.picture", a), write("b.picture", b)
        report = samebrot.report("compare", *names, status=0 if same else 1)
        assert report["same"] == same
        assert len({samebrot.report("info", name)["identity"] for name in names}) == 2 - same
        return report

    return judge


PLAIN = pnm(COLOUR, plain=True)
FORMS = {
    "binary": pnm(COLOUR),
    "binary with a last line feed": pnm(COLOUR) + b"\n",
    "binary with comments": b"P6# a\n#b\n3\t#4\n 2\n255# c\n" + samples(COLOUR),
    "binary with CRLF": b"P6\r\n3 2\r\n255\r\n" + samples(COLOUR),
    "binary with CR": b"P6\r3 2\r255\r" + samples(COLOUR),
    "binary on one line": b"P6 3 2 255 " + samples(COLOUR),
    "binary of 16 bits": pnm(scaled(COLOUR, 257), 65535),
    "plain": PLAIN,
    "plain with no last line feed": PLAIN.rstrip(),
    "plain with comments": PLAIN.replace(b"\n", b" # 1 2\n"),
    "plain to 510": pnm(scaled(COLOUR, 2), 510, plain=True),
    "plain with a byte-order mark": PLAIN.decode().encode("utf-8-sig"),
    "plain from PowerShell": ("\ufeff" + PLAIN.decode()).replace("\n", "\r\n").encode("utf-16-le"),
    "PNG of 16 bits with alpha": png(scaled(with_alpha(COLOUR, 255), 257), 16),
    "animation of one frame": apng(Frame(COLOUR)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_is_that_picture(samebrot, verdict, form):
    verdict(FORMS[form], png(COLOUR), same=True)
    assert len({samebrot.report("info", f"{name}.picture")["digest"] for name in "ab"}) == 1
    report = verdict(FORMS[form], pnm(MARKED), same=False)
    keys = ("differing_pixels", "first", "largest_difference")
    assert [report[key] for key in keys] == [1, {"x": 1, "y": 1}, 7]


def test_grey_and_black_and_white(verdict):
    verdict(pnm(GREY), png(GREY), same=True)
    verdict(pnm(GREY, plain=True), pnm([[pixel * 3 for pixel in row] for row in GREY]), same=True)
    verdict(pnm([[(0,), (5,), (15,)]], 15), png([[(0,), (85,), (255,)]]), same=True)
    verdict(pnm([[(0x1234,)]], 65535), png([[(0x1234,)]], 16), same=True)
    verdict(pnm([[(511,)]], 1023), pnm([[(512,)]], 1023), same=False)
    verdict(pnm([[(1,)]], 100), pnm([[(1,)]], 255), same=False)
    dots = png([[(0,)] + [(255,)] * 7 + [(0,)], [(255,), (0,)] + [(255,)] * 7])
    verdict(b"P4\n9 2\n\x80\x80\x40\x7f", dots, same=True)
    verdict(b"P1\n9 2\n100000001\n0 1 0 0 0 0 0 0 0\n", dots, same=True)


@pytest.mark.parametrize(
    ("data", "naming"),
    [
        (b"", "is empty"),
        (b"BM\0\0", "not a PNG, PPM"),
        (pnm(COLOUR)[:-1], "ends too soon"),
        (PLAIN[:-4], "ends too soon"),
        (pnm(COLOUR) + b"P6\n3 2\n255\n", "in frame 1, it ends too soon"),
        (PLAIN.replace(b"200", b"256"), "pixel (1, 1) has '256'"),
        (PLAIN.replace(b"200", b"-2147483648"), "pixel (1, 1) has '-2147483648'"),
        (b"P5\n3 2\n15\n\x10" + bytes(5), "not from 0 to 15"),
        (b"P6\n0 2\n255\n", "width is '0'"),
        (b"P6\n3 4294967298\n255\n", "not from 1 to 1000000"),
        (b"P6\n3 2\n65536\n", "maximum value is '65536'"),
        (apng(Frame(COLOUR), Frame(COLOUR, x=1)), "cannot be placed"),
        (apng(Frame(COLOUR), Frame(COLOUR))[:-20], "ends too soon"),
    ],
    ids=lambda value: value if isinstance(value, str) else "file",
)
def test_a_damaged_picture_is_never_the_same_as_itself(samebrot, data, naming):
    samebrot.refuses(naming, "compare", write("bad.ppm", data), "bad.ppm", "--diff", "d.png")


@pytest.mark.parametrize("picture", [pnm(COLOUR), PLAIN], ids=["binary", "plain"])
def test_bytes_after_the_pixels_are_named_and_hide_no_difference(samebrot, verdict, picture):
    verdict(picture + b"Print", png(COLOUR), same=True)
    for words in (["compare", "b.picture", "a.picture"], ["info", "a.picture"]):
        assert b"the 5 bytes after the pixels" in execute([*samebrot.command, *words]).stderr
    samebrot.refuses("differ only after", "compare", "a.picture", write("c", picture + b"Paint"))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (png(COLOUR), png([COLOUR[0] + COLOUR[1]])),
        (png(COLOUR), png(with_alpha(COLOUR, 254))),
        (png([[(257,)]], 16), png([[(258,)]], 16)),
        (film([R], [G]), film([R], [B])),
        (film([R], [G]), png([[R]])),
        (pnm(COLOUR) * 2, pnm(COLOUR) + pnm(MARKED)),
    ],
    ids=["shape", "alpha", "depth", "later frame", "frame count", "later image"],
)
def test_the_identity_tells_apart_what_the_digest_cannot(samebrot, verdict, a, b):
    verdict(a, b, same=False)
    assert len({samebrot.report("info", f"{name}.picture")["digest"] for name in "ab"}) == 1


def test_stored_hashes_stay_valid(samebrot):
    text = samebrot("info", write("a.png", png([[R], [(1, 2, 3, 4)]])))
    assert text.startswith("# 1x2 pixels, digest 76ca1796b33f5120e8a917ffde83ab15\n")
    assert "# 1 frame, identity dff9ec45a12d821608c0a78f281188f0\n" in text
    assert "Equal digests do not" in text


@pytest.mark.parametrize(
    ("patched", "shown"),
    [
        (apng(Frame([[R, R]]), Frame([[G]], x=1)), [[R, R], [R, G]]),
        (apng(Frame([[R, R]]), Frame([[NONE, G]])), [[R, R], [NONE, G]]),
        (apng(Frame([[R, R]]), Frame([[NONE, G]], blends=True)), [[R, R], [R, G]]),
        (apng(Frame([[R]]), Frame([[(0, 0, 255, 51)]], blends=True)), [[R], [(204, 0, 51, 255)]]),
        (apng(Frame([[R, R]], disposal=RESTORE), Frame([[G]])), [[R, R], [G, NONE]]),
        (
            apng(Frame([[R, R]]), Frame([[G]], x=1, disposal=CLEAR), Frame([[B]])),
            [[R, R], [R, G], [B, NONE]],
        ),
        (
            apng(Frame([[R, B]]), Frame([[G]], x=1, disposal=RESTORE), Frame([[G]])),
            [[R, B], [R, G], [G, B]],
        ),
        (apng(Frame([[G]]), still=[[R, R]]), [[R, R], [G, NONE]]),
    ],
    ids=["patch", "replace", "over", "mix", "first", "clear", "restore", "still"],
)
def test_an_animation_is_the_frames_that_it_shows(verdict, patched, shown):
    assert verdict(patched, film(*shown), same=True)["frames"]["a"] == len(shown)


def test_frames_are_counted_and_the_first_that_differs_is_drawn(samebrot, verdict):
    plain = pnm(COLOUR) * 3
    marked = apng(Frame(COLOUR), Frame([MARKED[1][1:]], x=1, y=1), Frame(COLOUR[::-1]))
    report = verdict(plain, marked, same=False)
    assert (report["frame"], report["first"]) == (1, {"x": 1, "y": 1})
    text = samebrot("compare", "a.picture", "b.picture", "--diff", "d.png", status=1)
    assert "7 of 18 pixels (38.9%), first at (1, 1) in frame 1" in text
    dim = [[(9,) * 3, (43,) * 3, (0,) * 3], [(3,) * 3, (255, 7, 0), (5,) * 3]]
    verdict(Path("d.png").read_bytes(), png(dim), same=True)

    assert verdict(plain, png(COLOUR), same=False)["frames"] == {"a": 3, "b": 1}
    assert verdict(plain, pnm(COLOUR) + pnm(COLOUR[:1]), same=False)["frame"] == 1
    assert "3x2 against 3x1 in frame 1" in samebrot("compare", "a.picture", "b.picture", status=1)


def test_an_animation_has_a_limit(samebrot):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 16384, 8193, 8, 6, 0, 0, 0))
    small = film([R], [G])
    samebrot.refuses("over the limit", "info", write("a.png", small[:8] + header + small[33:]))


def test_text_has_a_limit_and_is_unpacked_only_for_a_scene(samebrot):
    # A mebibyte at a time, since the tests of memory count pytest's own peak.
    mebibyte = b" " * (1 << 20)
    packer = zlib.compressobj(1)
    huge = b"".join(packer.compress(mebibyte) for _ in range(65)) + packer.flush()
    scene = chunk(b"iTXt", b"samebrot\0\1\0en\0key\0" + zlib.compress(b'zoom = "77"'))
    write("a.png", png(COLOUR, before=chunk(b"zTXt", b"Other\0\0" + huge) * 3, after=scene))
    assert 'zoom = "77"' in samebrot("info", "a.png")

    write("big/packed.png", png(COLOUR, after=chunk(b"zTXt", b"samebrot\0\0" + huge)))
    end = chunk(b"IEND")
    with Path("big/many.png").open("wb") as file:
        texts = [chunk(b"tEXt", b"key\0" + mebibyte)] * 65
        file.writelines([png(COLOUR).removesuffix(end), *texts, end])
    for name in ("big/packed.png", "big/many.png"):
        samebrot.refuses("limit of 64 MiB", "info", name)
        assert samebrot.report("compare", "a.png", name)["same"]


@pytest.mark.parametrize(
    "data", [png(COLOUR), PLAIN, pnm(COLOUR) * 2, film([R], [G])], ids=["PNG", "P3", "P6", "APNG"]
)
@pytest.mark.linux
def test_a_picture_on_standard_input(samebrot, data):
    write("a", data)
    assert samebrot.report("compare", "/dev/stdin", "a", "--diff", "d.png", input=data)["same"]
    piped = samebrot.report("info", "/dev/stdin", input=data)
    assert piped == samebrot.report("info", "a") | {"file": "/dev/stdin"}


@pytest.mark.linux
def test_a_named_pipe_is_opened_once(samebrot, start):
    digest = samebrot.report("render", *SMALL, "-o", "a.png")["digest"]
    stored = samebrot("info", "a.png")
    write("a.toml", stored.encode())
    os.mkfifo("pipe")

    def pipe(name):
        start(["cp", name, "pipe"])
        return "pipe"

    assert samebrot("info", pipe("a.png")) == stored
    assert samebrot("info", pipe("a.toml")) == samebrot("info", "a.toml")
    assert samebrot.report("compare", "a.png", pipe("a.png"))["same"]
    assert samebrot.report("render", pipe("a.png"), "-o", "b.png")["digest"] == digest


@pytest.mark.linux
def test_waiting_on_a_pipe_can_be_stopped(samebrot, folder, start):
    os.mkfifo("pipe")
    words = ["compare", write("a.png", png(COLOUR)), "pipe", "--diff", "d.png"]
    process = start([*samebrot.command, *words])
    with Path("pipe").open("wb"):
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM
    assert sorted(file.name for file in folder.iterdir()) == ["a.png", "pipe"]


def differing(samebrot):
    report = samebrot.report("compare", "a", "b", status=1)
    return [pair["name"] for pair in report["different"]]


@pytest.fixture
def twins():
    for side in "ab":
        write(f"{side}/1.png", png(COLOUR))


def test_folders_hold_every_format_and_name_the_rest(samebrot, twins):
    for side, pixels in (("a", COLOUR), ("b", MARKED)):
        write(f"{side}/out.bmp", samples(pixels))
    assert samebrot("compare", "a", "b") == "out.bmp: not compared\nsame: 1 of 1 pairs\n"
    assert samebrot.report("compare", "a", "b")["not_compared"] == ["out.bmp"]
    names = ["2.PPM", "3.pgm", "4.pnm", "5.apng"]
    for name in names:
        write(f"a/{name}", pnm(COLOUR))
        write(f"b/{name}", png(MARKED))
    assert differing(samebrot) == names
    assert "d.png shows" in samebrot("compare", "a", "b", "--diff", "d.png", status=1)
    samebrot.refuses("would replace", "compare", "a", "b", "--diff", write("a/6.png", png(GREY)))


@pytest.mark.linux
def test_links_to_folders_are_followed(samebrot, twins):
    write("elsewhere/2.png", png(COLOUR))
    Path("a/sub").symlink_to("../elsewhere")
    assert samebrot.report("compare", "a", "b", status=1)["only_in_a"] == ["sub/2.png"]
    write("other/2.png", png(MARKED))
    Path("b/sub").symlink_to("../other")
    assert differing(samebrot) == ["sub/2.png"]
    write("other/2.png", png(COLOUR))
    assert samebrot.report("compare", "a", "b")["pairs"] == 2


@pytest.mark.linux
def test_loops_of_links_end_and_hide_nothing(samebrot, twins):
    for side in "ab":
        write(f"{side}/sub/1.png", png(MARKED))
        Path(side, "latest").symlink_to("sub")
        Path(side, "sub/up").symlink_to("..")
    assert samebrot.report("compare", "a", "b")["pairs"] == 2
    Path("b/sub/up").unlink()
    Path("b/sub/up").symlink_to(".")
    assert differing(samebrot) == ["sub/up/1.png"]


@pytest.mark.parametrize(("name", "target"), [("sub", "gone"), ("2.png", "gone"), ("sub", "sub")])
@pytest.mark.linux
def test_a_broken_link_is_an_error(samebrot, twins, name, target):
    for side in "ab":
        Path(side, name).symlink_to(target)
    samebrot.refuses(f"cannot follow a/{name}", "compare", "a", "b")


@pytest.mark.linux
def test_a_pipe_in_a_folder_is_not_waited_for(samebrot, twins):
    for side in "ab":
        os.mkfifo(f"{side}/2.png")
    samebrot.refuses("a/2.png is a pipe", "compare", "a", "b")
