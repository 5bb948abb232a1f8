"""--at and --zoom-by: from one picture to the next."""

import struct
from fractions import Fraction
from pathlib import Path

import pytest
from files import chunks, scene_of, write_png
from views import DEEP, SMALL


def counts(name, width):
    data = Path(name).read_bytes().split(b"\n", 1)[1]
    return list(struct.iter_unpack(f"<{width}Q", data))


@pytest.mark.parametrize(
    "turn", [[], ["--flip"], ["--rotate", "37"], ["--rotate", "-200", "--flip"]], ids=" ".join
)
@pytest.mark.parametrize("view", [[*SMALL, "--iterations", "150"], DEEP], ids=["shallow", "deep"])
def test_the_chosen_pixel_moves_to_the_middle(samebrot, view, turn):
    # The new centre is rounded, which would move the count of a sample on the set's edge. An even
    # width keeps samples off the old centre, and a low limit leaves out the shallow chaotic ones.
    samebrot("render", *view, *turn, "--size", "22x11", "-o", "a.png", "--counts", "a.npy")
    samebrot(
        "render", "a.png", "--at", "14,2", "--size", "21x11", "-o", "b.png", "--counts", "b.npy"
    )
    old, new = counts("a.npy", 22), counts("b.npy", 21)
    assert len(set(new)) == 11
    # The middle is 10,5, so all has moved 4 to the left and 3 down.
    assert [row[:-3] for row in new[3:]] == [row[4:] for row in old[:-3]]


def test_the_centre_is_exact_to_the_new_pictures_scale(samebrot):
    samebrot("render", *DEEP, "--orbit-bits", "1400", "-o", "a.png")
    steer = ["--at", "0,29", "--zoom-by", "2.5e30"]
    samebrot("render", "a.png", *steer, "--size", "9x9", "--rotate", "90", "-o", "b.png")
    scene = scene_of(Path("b.png"))
    assert scene["zoom"] == "2.5e430"
    pixel = Fraction(4, 30 * 10**400)
    assert abs(Fraction(scene["re"]) + pixel * 47 / 2) < Fraction(1, 10**436)
    assert abs(Fraction(scene["im"]) - 1 + pixel * 29 / 2) < Fraction(1, 10**436)


def test_a_coordinate_that_does_not_move_keeps_its_digits(samebrot):
    digits = "0." + "1234567890" * 9
    samebrot("render", f"--center=-1,{digits}", "--size", "8x5", "--at", "0,2", "-o", "a.png")
    scene = scene_of(Path("a.png"))
    assert (scene["re"], scene["im"]) == ("-2.8666667", digits)


def test_refusals(samebrot):
    samebrot("render", *SMALL, "-o", "a.png")
    again = ["render", "a.png", "-o", "b.png"]
    for pixel in ("67,0", "0,41", "-1,0"):
        samebrot.refuses("67x41", *again, "--at", pixel)
    samebrot.refuses("X,Y", *again, "--at", "3")
    samebrot.refuses("--center", *again, "--at", "3,3", "--center", "0,0")
    samebrot.refuses("--zoom-by", *again, "--zoom-by", "0")
    samebrot.refuses("zoom", *again, "--zoom-by", "1e1000000")

    # Editors keep the scene's chunk when they resize a picture.
    scene = b"iTXt" + dict(chunks(Path("a.png")))[b"iTXt"]
    write_png(Path("a.png"), [bytes(3 * 30)] * 41, scene)
    samebrot.refuses("30x41", *again, "--at", "3,3")
