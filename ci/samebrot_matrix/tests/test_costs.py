"""ptxas's figures and crosscheck's, joined by kernel."""

from samebrot_matrix.compilations import read_usage
from samebrot_matrix.costs import Cost, readable_names, tabulate

MESSAGES = """ptxas info    : 12 bytes gmem
ptxas info    : Function properties for _Z6helperi
    800 bytes stack frame, 800 bytes spill stores, 800 bytes spill loads
ptxas info    : Compiling entry function '_Z1fPi' for 'sm_90'
ptxas info    : Function properties for _Z1fPi
    24 bytes stack frame, 20 bytes spill stores, 28 bytes spill loads
ptxas info    : Used 32 registers, used 1 barriers, 40 bytes cumulative stack size, 512 bytes smem
ptxas info    : Compiling entry function 'plain' for 'sm_120'
ptxas info    : Function properties for plain
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 4 registers, 352 bytes cmem[0]
"""


def test_ptxas_is_understood():
    figures = [tuple(usage.values()) for usage in read_usage(MESSAGES)]
    assert figures == [("_Z1fPi", "sm_90", 32, 48, 40, 512), ("plain", "sm_120", 4, 0, 0, 0)]


def test_a_static_function_as_an_argument_is_named_alone():
    assert list(readable_names(["_Z1kIXadL_ZL3addffEEEvv"]).values()) == ["k<&add>()"]
    long = "k" * 2000
    assert set(readable_names([f"_Z2000{long}v", f"_ZL2000{long}v"]).values()) == {f"{long}()"}


def launched(symbol, instructions):
    return {"symbol": symbol, "launches": 1, "seconds": None, "instructions": instructions}


def test_the_largest_gap_comes_first_however_the_compilers_name_a_kernel():
    by_nvcc = "__nv_static_26__1a2b3c4d_4_k_cu_5e6f7a8b_99__Z3ownv"
    measured = {
        "a": [launched("_Z1fPi", 500), launched("_Z1fPi", 500), launched(by_nvcc, 30)],
        "b": [launched("_Z1fPi", 1500), launched("_ZL3ownv__intern__09af", 10)],
    }
    own, other, unused = tabulate({"a": read_usage(MESSAGES), "b": []}, measured)
    assert [(k.kernel, k.gap) for k in (own, other)] == [("own()", 3), ("f(int*)", 1.5)]
    assert (other.architecture, unused.architecture) == ("sm_90", "sm_120")
    assert other.cells == {
        "a": Cost(32, 48, 40, 512, launches=2, instructions=1000),
        "b": Cost(launches=1, instructions=1500),
    }
