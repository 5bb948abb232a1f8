"""samebrot emulate, on the programs of tests/kit/emulator/runtime."""

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from commands import call, fails, run
from program import execute

PROGRAMS = "tests/kit/emulator/runtime"
GREETING = ["start", "launched cudaSuccess", "device 7", "waited cudaSuccess", "freed cudaSuccess"]


@pytest.fixture
def emulate(samebrot):
    """Gives the lines of standard output, and standard error."""

    def run(*words, status=0, **options):
        done = execute([*samebrot.command, "emulate", "--", *map(str, words)], status, **options)
        return done.stdout.decode().splitlines(), done.stderr.decode()

    return run


@pytest.fixture
def built(build):
    def find(name):
        if not build.is_on("samebrot_can_emulate"):
            pytest.skip("this build links the static CUDA runtime")
        for file in (build.folder / PROGRAMS).rglob(f"*{name}*"):
            if file.is_file() and file.stem.removeprefix("lib") == name:
                return file
        pytest.fail(f"{name} is not built")

    return find


@pytest.fixture
def scenarios(built):
    return built("runtime_scenarios")


@pytest.fixture
def compile_with(build):
    """Builds a main() against a library of the toolkit."""

    def compile_main(library, header, body, *flags):
        folder = Path(build.cached("CUDA_cudart_LIBRARY")).resolve().parent
        if not list(folder.glob(f"**/lib{library}.so")):
            pytest.skip(f"the toolkit has no {library}")
        Path("main.cpp").write_text(f"#include <{header}>\nint main() {{\n{body}\n}}\n")
        search = [f"-I{folder.parent}/include", f"-L{folder}", f"-L{folder}/stubs"]
        link = ["-Wl,--no-as-needed", f"-l{library}", f"-Wl,-z,now,-rpath,{folder}"]
        call("c++", "-g", "main.cpp", *search, *link, *flags)
        return "./a.out"

    return compile_main


def test_usage(samebrot):
    samebrot.refuses("-- PROGRAM", "emulate")
    samebrot.refuses("-- PROGRAM", "emulate", "program")
    samebrot.refuses("--threads", "emulate", "--threads", "0", "--", "program")
    samebrot.refuses("--gpus", "emulate", "--gpus", "17", "--", "program")
    samebrot.refuses("cannot start no-such-program", "emulate", "--", "no-such-program")


@pytest.mark.linux
def test_a_script_knows_that_it_is_emulated(samebrot):
    script = "echo $SAMEBROT_EMULATED $SAMEBROT_EMULATOR_THREADS"
    assert samebrot("emulate", "--threads", "3", "--", "sh", "-c", script) == "1 3\n"


@pytest.mark.linux
def test_signals_reach_the_program(samebrot, emulate, start):
    emulate("sh", "-c", "kill -PIPE $$", status=-signal.SIGPIPE)
    script = "trap 'exit 9' TERM; echo ready; while :; do sleep 0.01; done"
    process = start([*samebrot.command, "emulate", "--", "sh", "-c", script])
    assert process.stdout.readline() == b"ready\n"
    process.terminate()
    assert process.wait() == 9


@pytest.mark.linux
def test_a_program_moved_without_its_stand_ins_says_so(build):
    done = execute([shutil.copy(build.program, "."), "emulate", "--", "true"], status=3)
    assert b"a part of the emulator is missing" in done.stderr


@pytest.mark.cuda
def test_an_installed_program_finds_its_stand_ins(build, scenarios, moved_prefix):
    program = moved_prefix / "bin" / build.program.name
    done = execute([*build.emulator, program, "emulate", "--", scenarios, "greet"])
    assert done.stdout.decode().splitlines() == GREETING


@pytest.mark.cuda
def test_words_input_and_status_pass_through(emulate, scenarios):
    words = ["", "a b", "[1,2]", "--", "++", "--help", 'say "x"', "a b\\", '\\"']
    output, _ = emulate(scenarios, "echo", *words, input=b"typed\n", status=42)
    assert output == [*(f"<{word}>" for word in words), "typed"]


@pytest.mark.cuda
def test_printf_comes_out_when_the_host_waits(emulate, scenarios):
    assert emulate(scenarios, "greet") == (GREETING, "")


@pytest.mark.cuda
@pytest.mark.linux
def test_the_real_runtime_loses_wherever_it_lies(build, emulate, scenarios):
    """The program has a RUNPATH to it, too."""
    real = Path(build.cached("CUDA_cudart_LIBRARY")).resolve()
    environment = os.environ | {"LD_LIBRARY_PATH": str(real.parent)}
    assert emulate("sh", "-c", '"$0" greet; true', scenarios, env=environment)[0] == GREETING


@pytest.mark.cuda
@pytest.mark.windows
def test_the_real_dll_loses_beside_a_child(build, emulate, scenarios):
    shutil.copy(build.cached("SAMEBROT_CUDART_DLL"), ".")
    shutil.copy(scenarios, "child.exe")
    assert emulate("cmd", "/c", "child.exe", "greet")[0] == GREETING


@pytest.mark.cuda
@pytest.mark.linux
def test_a_library_is_loaded_unloaded_and_loaded_again(emulate, built):
    script = """
import _ctypes, ctypes, sys
for value in 3, 4:
    library = ctypes.CDLL(sys.argv[1])
    print(library.square_on_device(value))
    _ctypes.dlclose(library._handle)
"""
    assert emulate(sys.executable, "-c", script, built("runtime_plugin"))[0] == ["9", "16"]


@pytest.mark.cuda
def test_hidden_devices_stay_hidden(emulate, scenarios):
    output, _ = emulate(scenarios, "greet", env=os.environ | {"CUDA_VISIBLE_DEVICES": "-1"})
    assert output[1:3] == ["launched cudaErrorNoDevice", "waited cudaErrorNoDevice"]


@pytest.mark.cuda
@pytest.mark.parametrize(
    ("scenario", "error"), [("assert", "cudaErrorAssert"), ("trap", "cudaErrorLaunchFailure")]
)
def test_a_failed_kernel_is_reported_to_the_program(emulate, scenarios, scenario, error):
    output, errors = emulate(scenarios, scenario)
    assert output == ["start", "launched cudaSuccess", f"waited {error}", f"freed {error}"]
    assert ("Assertion `truth` failed" in errors) == (scenario == "assert")


@pytest.mark.cuda
@pytest.mark.parametrize(
    ("scenario", "status", "phrases"),
    [
        ("overrun", 1, ["store", "400 bytes"]),
        ("texture", 1, ["no texture object", "sample"]),
        ("graphics", 3, ["cudaGraphicsUnregisterResource", "scenarios"]),
        ("stale-graph", 1, ["a memset writes", "400 bytes that was freed"]),
    ],
)
def test_a_stop_keeps_the_output_and_names_the_cause(emulate, scenarios, scenario, status, phrases):
    output, errors = emulate(scenarios, scenario, status=status)
    assert output == ["start"]
    assert all(phrase in errors for phrase in phrases), errors


@pytest.mark.cuda
@pytest.mark.parametrize(
    ("scenario", "phrase"), [("other-gpu", "peer access"), ("other-texture", "made on GPU 0")]
)
def test_a_kernel_cannot_use_what_is_another_gpus(samebrot, scenarios, scenario, phrase):
    words = [*samebrot.command, "emulate", "--gpus", "2", "--", str(scenarios), scenario]
    assert phrase in execute(words, 1).stderr.decode()


@pytest.mark.cuda
def test_a_wait_that_nothing_can_end_is_a_fault(emulate, scenarios):
    output, errors = emulate(scenarios, "wait", status=1)
    assert output == ["start", "launched cudaSuccess"]
    assert "await" in errors and "neither the device nor the host" in errors


@pytest.mark.cuda
def test_a_kernels_lines_are_printed_at_the_exit(emulate, scenarios):
    assert sorted(emulate(scenarios, "greet-and-leave")[0]) == ["device 8", "start"]


@pytest.mark.cuda
def test_a_program_without_ptx_gets_the_fix(emulate, built):
    _, errors = emulate(built("runtime_scenarios_without_ptx"), "greet", status=2)
    assert all(word in errors for word in ["greet", "-arch=", "--cuda-include-ptx", "-real"])


@pytest.mark.cuda
@pytest.mark.linux
def test_a_static_runtime_gets_the_fix_through_a_script(emulate, built):
    _, errors = emulate("sh", "-c", '"$0"; exit $?', built("runtime_scenarios_static"), status=2)
    assert all(word in errors for word in ["scenarios_static", "-cudart shared", "=Shared"])


@pytest.mark.cuda
@pytest.mark.linux
def test_crosscheck_passes_that_fix_on_in_one_line(build, built):
    program = built("runtime_scenarios_static")
    result = run(build.program, "crosscheck", "--backend", "emulator", program, program)
    fails(result, "runtime: nvcc:  -cudart shared; clang: -lcudart")
    assert result.returncode == 2


@pytest.mark.cuda
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("c++", "addr2line")
@pytest.mark.parametrize(
    ("library", "header", "body"),
    [
        ("cuda", "cuda.h", "cuGraphicsUnregisterResource(nullptr);"),
        ("cublas", "cublas_v2.h", "cublasSetLoggerCallback(nullptr);"),
        ("cufft", "cufft.h", "cufftHandle plan; cufftPlan1d(&plan, 8, CUFFT_C2C, 1);"),
    ],
)
def test_what_a_library_lacks_stops_a_program_that_calls_it(
    emulate, compile_with, library, header, body
):
    emulate(compile_with(library, header, ""))
    _, errors = emulate(compile_with(library, header, body), status=3)
    assert ("libcufft" if library == "cufft" else body.split("(")[0]) in errors
    assert "main.cpp:3" in errors


THROUGH_NVRTC = """
const char *source = "extern \\"C\\" __global__ void answer(int* place) { *place = 42; }",
           *option = "-arch=sm_90";
static char image[1 << 16];
std::size_t size;
nvrtcProgram program;
nvrtcCreateProgram(&program, source, "answer.cu", 0, nullptr, nullptr);
nvrtcCompileProgram(program, 1, &option);
nvrtcGetFORMSize(program, &size);
nvrtcGetFORM(program, image);
CUcontext context;
CUmodule module;
CUfunction kernel;
int* place;
void* arguments[] = {&place};
cuInit(0);
cuDevicePrimaryCtxRetain(&context, 0);
cuCtxSetCurrent(context);
cuModuleLoadData(&module, image);
cuModuleGetFunction(&kernel, module, "answer");
cuMemAllocHost((void**)&place, sizeof *place);
cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
cuCtxSynchronize();
return *place;"""


@pytest.mark.cuda
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("c++")
@pytest.mark.parametrize("form", ["PTX", "CUBIN"])
def test_what_nvrtc_compiles_runs(emulate, compile_with, form):
    body = THROUGH_NVRTC.replace("FORM", form)
    flags = ["-include", "cuda.h", "-include", "cstddef", "-lcuda"]
    emulate(compile_with("nvrtc", "nvrtc.h", body, *flags), status=42)


@pytest.mark.cuda
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("c++")
@pytest.mark.parametrize(
    ("before", "count", "status", "phrase"),
    [
        ("cudaMemset(x, 0, 32);", 8, 0, "not a GPU's bits"),
        ("cudaMemset(x, 0, 32);", 9, 1, "out of bounds"),
        ("cudaMemsetAsync(x, 0, 32, apart);", 8, 1, "race between streams"),
    ],
)
def test_cublas_is_checked_too(emulate, compile_with, before, count, status, phrase):
    body = f"""
        float *x, sum;
        cudaStream_t apart;
        cublasHandle_t handle;
        cudaMalloc((void**)&x, 32);
        cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
        cublasCreate(&handle);
        {before}
        cublasSasum(handle, {count}, x, 1, &sum);"""
    program = compile_with("cublas", "cublas_v2.h", body, "-include", "cuda_runtime.h", "-lcudart")
    assert phrase in emulate(program, status=status)[1]


ON_A_MATRIX = """
    float *a, one = 1;
    cublasHandle_t handle;
    cudaMallocManaged((void**)&a, 64 * sizeof *a);
    std::fill_n(a, 64, 1);
    a[9] = INFINITY;
    cublasCreate(&handle);
    ROUTINE;
    cudaDeviceSynchronize();
    std::printf("%g %g", a[8], a[9]);"""
LOWER = "CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT"
BATCH = "SgemvStridedBatched(handle, CUBLAS_OP_N, 2, 2, &one, a, 2, 0, a, 1, 0, &one, a + 8,"


@pytest.mark.cuda
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("c++")
@pytest.mark.parametrize(
    ("routine", "status", "phrase"),
    [
        (f"Strmv(handle, {LOWER}, 2, a, 2, a + 8, 1)", 0, "1 inf"),
        (
            f"Strmm(handle, CUBLAS_SIDE_LEFT, {LOWER}, 2, 1, &one, a, 2, a + 8, 2, a + 8, 2)",
            0,
            "1 inf",
        ),
        (f"{BATCH} 2, 1, 2)", 0, "3 inf"),
        (f"{BATCH} 1, 1, 2)", 1, "member 0 of a batch"),
        (f"{BATCH} 1, -8, 2)", 1, "stored over one of its factors"),
        (f"{BATCH} 1, -6, 2)", 1, "member 1 of a batch"),
    ],
    ids=["trmv", "trmm", "interleaved", "overlapping", "over-its-factor", "over-anothers"],
)
def test_cublas_touches_only_what_is_its_own(emulate, compile_with, routine, status, phrase):
    body = ON_A_MATRIX.replace("ROUTINE", f"cublas{routine}")
    headers = [f"-include{name}" for name in ["cuda_runtime.h", "algorithm", "cmath", "cstdio"]]
    program = compile_with("cublas", "cublas_v2.h", body, *headers, "-lcudart")
    output, errors = emulate(program, status=status)
    assert phrase in "".join(output) + errors


@pytest.mark.cuda
@pytest.mark.linux
@pytest.mark.project
@pytest.mark.needs("c++")
@pytest.mark.parametrize(("wait", "status"), [("cuCtxSynchronize();", 0), ("", 1)])
def test_an_unmap_waits_for_nothing(emulate, compile_with, wait, status):
    body = f"""
        const size_t size = 2 << 20;
        CUmemAllocationProp wanted{{CU_MEM_ALLOCATION_TYPE_PINNED}};
        wanted.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        const CUmemAccessDesc access{{wanted.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
        CUcontext context;
        CUmemGenericAllocationHandle backing;
        CUdeviceptr first;
        cuInit(0);
        cuDevicePrimaryCtxRetain(&context, 0);
        cuCtxSetCurrent(context);
        cuMemCreate(&backing, size, &wanted, 0);
        cuMemAddressReserve(&first, size, 0, 0, 0);
        cuMemMap(first, size, 0, backing, 0);
        cuMemSetAccess(first, size, &access, 1);
        cuMemsetD8Async(first, 1, 64, nullptr);
        {wait}
        return cuMemUnmap(first, size);"""
    _, errors = emulate(compile_with("cuda", "cuda.h", body), status=status)
    assert ("the host frees" in errors) == (status == 1)
