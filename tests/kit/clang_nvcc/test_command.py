"""clang-nvcc as a command, with the real clang and toolkit."""

import re
import shlex
from pathlib import Path

import pytest
from build_folder import SOURCE
from commands import call, fails, need, run, succeeds

pytestmark = [
    pytest.mark.linux,
    pytest.mark.cuda,
    pytest.mark.project,
    pytest.mark.needs("clang++-22"),
]

ARITHMETIC = """
__global__ void compute(float* x) { x[0] = sqrtf(x[1]); x[2] = x[3] / x[4]; x[5] += x[6] * x[7]; }
"""


@pytest.fixture
def nvcc(build, monkeypatch):
    monkeypatch.setenv("CUDAToolkit_ROOT", str(build.toolkit))
    Path("k.cu").write_text(ARITHMETIC)
    return build.folder / "clang-nvcc"


def steps(nvcc, line: str) -> list[list[str]]:
    return [
        shlex.split(step)[1:] for step in call(nvcc, "-dryrun", *shlex.split(line)).splitlines()
    ]


def test_knows_every_option_of_nvcc(nvcc, build):
    names = r"(?m)^(--[\w-]+).*\((-[\w-]+)\)"
    theirs = set(re.findall(names, call(build.toolkit / "bin/nvcc", "-h")))
    ours = call(nvcc, "--help")
    assert len(theirs) > 100
    assert theirs - set(re.findall(names, ours)) == set()

    # Each is either refused by name, or understood.
    for name, fate in re.findall(r"(?m)^(--\S+) \S+ +(refused|translated)", ours):
        output = run(nvcc, name, "nothing", "--help").stdout
        assert (f"{name} (" in output and "is not supported" in output) == (fate == "refused"), name


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", "--cuda-include-ptx=sm_"),
        ("-arch sm_80", "--cuda-gpu-arch=sm_80 --cuda-include-ptx=sm_80 -X"),
        ("-arch=compute_80 -code=sm_86", "=all --cuda-gpu-arch=sm_86 -X"),
        ("-gencode 'arch=compute_90a,code=\"sm_90a,compute_90a\"'", "--cuda-include-ptx=sm_90a"),
        ("--generate-code=arch=compute_80,code=[compute_80,sm_80]", "--cuda-include-ptx=sm_80"),
        ("-arch=all-major", "--cuda-gpu-arch=sm_80 --cuda-gpu-arch=sm_90"),
        ("-O1 -g", "-Xarch_host -O1 -Xarch_host -g"),
        ("-G", "-Xarch_device -O0"),
        ("-Xcompiler '-Wall,-fPIC -ffast-math'", "-Wall -fPIC -Xarch_host -ffast-math"),
        ("-Xcompiler '/EHsc /DWIDE /O2'", "-DWIDE -Xarch_host -O2"),
        ("-Xptxas=-v,-O2 -maxrregcount 32", "-Xcuda-ptxas -O2 -Xcuda-ptxas --maxrregcount=32"),
        ("-DA,B=2 -D 'PAIR(x)=f(x,y)' -I one,two", "-D A -D B=2 -D PAIR(x)=f(x,y) -I one -I two"),
        ("--std c++20 -t0 --threads=2 -diag-suppress 177", "-std=c++20"),
        ("-Werror all-warnings -Werror=vla", "-Werror -Werror=vla"),
        ("-default-stream per-thread", "-fgpu-default-stream=per-thread"),
        ("-stdlib=libc++ -Xclang -lineinfo", "-stdlib=libc++ -Xclang -lineinfo"),
        ("-odir out", "-o out/k.o"),
    ],
)
def test_translates(nvcc, line, expected):
    (step,) = steps(nvcc, f"{line} -c k.cu")
    assert expected in " ".join(step)


def test_reads_options_files_and_the_environment(nvcc, monkeypatch):
    Path("options").write_text('-I"a folder"\n-DFROM_FILE\n')
    monkeypatch.setenv("NVCC_APPEND_FLAGS", "-DFROM_ENVIRONMENT")
    (step,) = steps(nvcc, "-optf options -c k.cu")
    assert {"a folder", "FROM_FILE", "FROM_ENVIRONMENT"} <= set(step)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no input files"),
        ("k.cu -arch", "-arch needs a value"),
        ("k.cu -arch=80", "'80' is no GPU architecture"),
        ("k.cu --fmad=maybe", "--fmad takes true, false"),
        ("k.cu -ltoir", "--ltoir (-ltoir) is not supported"),
        ("-c k.cu k.cu -o k.o", "several sources"),
        ("-optf missing", "no options file missing"),
        ("-optf loop", "loop includes itself"),
    ],
)
def test_refuses(nvcc, line, message):
    Path("loop").write_text("-optf loop")
    result = run(nvcc, *line.split())
    fails(result, message)
    assert result.returncode == 2


@pytest.mark.parametrize(
    ("flags", "instructions"),
    [
        ([], ["sqrt.rn.f32", "div.rn.f32", "fma.rn.f32"]),
        (["--fmad=false"], ["sqrt.rn.f32", "mul.rn.f32", "add.rn.f32"]),
        (["--use_fast_math"], ["sqrt.approx.ftz.f32", "div.approx.ftz.f32", "fma.rn.ftz.f32"]),
        (["-prec-div=false", "-prec-sqrt=false"], ["sqrt.approx.f32", "div.full.f32"]),
    ],
)
def test_rounds_as_nvcc_does(nvcc, flags, instructions):
    call(nvcc, *flags, "-ptx", "k.cu")
    ptx = Path("k.ptx").read_text()
    assert [name for name in instructions if name not in ptx] == []


def test_repacks_the_pairs_of_shared_atomics_however_they_are_written(nvcc):
    Path("pairs.cu").write_text(r"""
        #define PTX(text) asm volatile(text : "+r"(v) : "l"(p))
        __global__ void add(int* p, int v) {
          PTX("// red.add.noftz.f16x2 needs sm_60\n red.add.noftz.f16x2 [%1], %0;");
          PTX("/* atom.add.noftz.f16x2 */ L:red.add.noftz.bf16x2 [%1+4],\n %0;");
          PTX("{ .reg .pred p; setp.eq.s32 p, %0, 0; @!p atom.add.noftz.f16x2 %0,[%1],%0; }");
          PTX("red.global.add.noftz.f16x2 [%1], %0; red.add.noftz.v2.f16x2 [%1], {%0, %0};");
          PTX("add.f16x2 %0, %0, %0; red.add.u32 [%1], %0;");
        }""")
    ptx = call(nvcc, "-arch=sm_90", "-ptx", "pairs.cu", "-o", "/dev/stdout")
    assert ptx.count(".reg .b32 %repacked") == 3
    assert "%high}; @!p atom" in ptx
    call(nvcc, "-arch=sm_90", "-cubin", "pairs.cu")


def test_atomic_builtins_have_the_fences_of_their_orders(nvcc):
    Path("orders.cu").write_text("""
        __global__ void order(int* p, volatile int* q, unsigned* r) {
          __nv_atomic_add(p, 1, __NV_ATOMIC_RELAXED);
          __nv_atomic_store_n(p, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
          __nv_atomic_load(p, q, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER);
          __nv_atomic_compare_exchange_n(p, r, 1, false, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE,
                                         __NV_THREAD_SCOPE_DEVICE);
          __nv_atomic_or(p, 1, __NV_ATOMIC_SEQ_CST);
        }""")
    ptx = call(nvcc, "-arch=sm_90", "-ptx", "orders.cu", "-o", "-")
    expected = """atom.relaxed.sys
        fence.acq_rel.cta st.relaxed.cta
        ld.relaxed.cluster fence.acq_rel.cluster
        fence.acq_rel.gpu atom.relaxed.gpu fence.acq_rel.gpu
        fence.sc.sys atom.relaxed.sys fence.acq_rel.sys"""
    assert re.findall(r"\w+\.(?:relaxed|acq_rel|sc)\.\w+", ptx) == expected.split()
    Path("real.cu").write_text("__global__ void k(float* p) { __nv_atomic_min(p, -2.0f, 0); }")
    fails(run(nvcc, "-ptx", "real.cu"), "only add and sub take a floating-point number")


def test_writes_device_code_alone(nvcc):
    call(nvcc, "-cubin", "-arch=sm_80", "k.cu")
    assert Path("k.cubin").read_bytes().startswith(b"\x7fELF")
    call(nvcc, "-fatbin", "-arch=sm_80", "k.cu")
    fatbin = Path("k.fatbin").read_bytes()
    assert fatbin.startswith(bytes.fromhex("50ed55ba"))
    assert len(fatbin) == 16 + int.from_bytes(fatbin[8:16], "little")
    assert fatbin.count(b"\x7fELF") == 1


def test_links_device_code_through_libraries(nvcc):
    # Two sources of one name, each compiled in its own folder, as a recursive make does.
    sources = {
        "low": "__device__ int factor = 7; __device__ int answer(int n) { return n * factor; }",
        "top": "__device__ int answer(int); __global__ void ask(int* n) { *n = answer(6); }\n"
        'int main(int count, char**) { if (count > 1) ask<<<1, 1>>>(0); puts("started"); }',
    }
    for name, text in sources.items():
        Path(name).mkdir()
        Path(name, "k.cu").write_text(text)
        call(nvcc, "-dc", "-arch=sm_90a", "-MMD", "k.cu", folder=name)
    assert Path("top/k.d").read_text().startswith("k.o: k.cu")
    call(nvcc, "-lib", "low/k.o", "-o", "liblow.a")
    fails(run(nvcc, "top/k.o"), "Undefined reference to '_Z6answeri'")
    succeeds(run(nvcc, "-L.", "-llow", "top/k.o", "-run"), "started")

    # A device link of its own, which the host's link then leaves alone.
    call(nvcc, "-dlink", "top/k.o", "liblow.a", "-o", "device.o")
    assert "nvlink" not in call(nvcc, "-v", "device.o", "top/k.o", "liblow.a", "-o", "second")
    succeeds(run("./second"), "started")


def test_relocatable_objects_have_the_format_of_nvcc(nvcc, build):
    Path("own.cu").write_text("""
        __constant__ int factor; static __device__ int added; __device__ int theirs(int);
        template <class T> __global__ void ask(T n) { printf("%d\\n", theirs(n) * factor + added); }
        int main() {
          int six = 6;
          cudaMemcpyToSymbol(factor, &six, 4), cudaMemcpyToSymbol(added, &six, 4), ask<<<1, 1>>>(5);
          return cudaDeviceSynchronize();
        }""")
    Path("theirs.cu").write_text("__device__ int theirs(int n) { return n + 1; }")
    output = call(nvcc, "-v", "-arch=sm_90", "-dc", "own.cu", "-o", 'o"w\\n é.o')
    assert "no-offload-new-driver" not in output
    assert "fatbinary warning" not in output
    Path('o"w\\n é.o').rename("own.o")
    assert not list(Path().glob("*.fatbin"))
    theirs = [build.toolkit / "bin/nvcc", f"-L{build.toolkit}/lib", "-arch=sm_90", "-rdc=true"]
    call(*theirs, "-cudart=shared", "own.o", "theirs.cu")
    assert call(*build.command, "emulate", "--", "./a.out") == "42\n"


def test_launches_the_kernel_of_another_file(nvcc, build):
    Path("show.cu").write_text("""
        __global__ void show(char c, int n) { printf("%c is %d\\n", c, n); }
        extern "C" __global__ void go() {}
        extern "C" __device__ __noinline__ void go_on() { printf("went on\\n"); }""")
    Path("main.cu").write_text("""
        __global__ void show(char, int);
        extern "C" __global__ void go();
        extern "C" __device__ void go_on();
        __global__ void own() { go_on(); }
        int main() {
          show<<<1, 1>>>('x', 42), go<<<1, 1>>>(), own<<<1, 1>>>();
          return cudaDeviceSynchronize();
        }""")
    call(nvcc, "-rdc=true", "-cudart=shared", "main.cu", "show.cu")
    succeeds(run(*build.command, "emulate", "--", "./a.out"), "x is 42", "went on")


def test_the_driver_is_told_not_to_fuse(nvcc):
    # The first copy is of the machine code's options, and the second goes with the PTX.
    call(nvcc, "--fmad=false", "-c", "k.cu")
    assert len(re.findall(rb"-fmad[ =]false", Path("k.o").read_bytes())) == 2


def test_packed_floats_are_not_fused(nvcc):
    # ptxas would fuse the packed instructions, whatever it is told.
    source = SOURCE / "tests/kit/consumer/flags/packed.cu"
    assert "f32x2" in call(nvcc, "-arch=sm_100", "-ptx", source, "-o", "-")
    ptx = call(nvcc, "--fmad=false", "-arch=sm_100", "-ptx", source, "-o", "-")
    assert "mul.rn.f32" in ptx
    assert "f32x2" not in ptx


def test_compiles_each_language_as_itself(nvcc):
    Path("plain.c").write_text("int twice(int new) { return 2 * new; }")
    Path("main.cpp").write_text(
        "#include <cuda_runtime_api.h>\n#ifdef __CUDACC__\n#error\n#endif\n"
        'extern "C" int twice(int);\n'
        "int main() { int v = 0; cudaRuntimeGetVersion(&v); return twice(v > 0); }"
    )
    assert run(nvcc, "-std=c++17", "plain.c", "main.cpp", "-run").returncode == 2
    assert Path("a.out").exists()


def test_builds_what_only_nvcc_lets_pass(nvcc):
    # The class is laid out as those of Open MPI's C++ bindings are.
    Path("lax.cu").write_text("""
        int in_another_library();
        struct Unused { virtual int get(); };
        inline int Unused::get() { return in_another_library(); }
        __global__ void walk(int* next) {
          #pragma unroll(4)
          for (int i = 0; i < 8; ++i) ++next[i];
          #pragma unroll
          for (int i = 0; i != 0 || next[0] != 0; i = next[i]) next[0] = next[1]--;
        }
        int main() { return (float)rand() / RAND_MAX > 1; }""")
    call(nvcc, "-Werror", "all-warnings", "lax.cu", "-run")


def test_builds_the_old_c_that_gcc_lets_pass(nvcc):
    Path("old.c").write_text("""
        nothing() { return; }
        main() { char* text = "42"; int* wrong = text; long number = wrong; return atoi(text); }""")
    assert run(nvcc, "old.c", "-run").returncode == 42
    fails(run(nvcc, "-Xcompiler", "-Werror=implicit-int", "old.c"), "implicit int")


def test_debugs_abstract_classes(nvcc):
    Path("shapes.cu").write_text("""
        struct Shape {
          __device__ virtual int sides() = 0;
          __device__ virtual void grow() = delete;
        };
        struct Square : Shape { __device__ int sides() override { return 4; } };
        __global__ void make(Shape** shape) { *shape = new Square; }""")
    call(nvcc, "-G", "--extended-lambda", "-cubin", "shapes.cu")
    assert b"__cxa_pure_virtual" in Path("shapes.cubin").read_bytes()


def test_says_what_clang_cannot_do(nvcc):
    Path("size.cu").write_text("__block_size__((32, 1, 1)) __global__ void k() {}")
    fails(run(nvcc, "-c", "size.cu"), "clang does not support __block_size__", "__cluster_dims__")


def test_names_the_clang_that_it_needs(nvcc):
    fails(run(nvcc, "k.cu", SAMEBROT_CLANG=need("g++")), "needs clang", "SAMEBROT_CLANG")
    succeeds(run(nvcc, "--version"), "clang-nvcc: clang", "Cuda compilation tools, release")


def test_works_when_installed(nvcc, moved_prefix):
    (step,) = steps(moved_prefix / "bin/clang-nvcc", "-c k.cu")
    assert f"-I{moved_prefix}/share/samebrot/toolchains/shims/clang" in step


def launched(nvcc, line: str) -> str:
    """What a launcher after clang-nvcc, here echo, is given."""
    clang = need("clang++-22")
    Path("toolkit/include").mkdir(parents=True, exist_ok=True)
    Path("toolkit/include/cuda.h").write_text("#define CUDA_VERSION 77010\n")
    output = call(nvcc, "--launch", clang, "toolkit", "echo", clang, *line.split())
    return output.removeprefix(clang).strip()


# Of that toolkit, which has no nvcc to tell its build.
MACROS = (
    "-D__NVCC__ -D__NVCC_DIAG_PRAGMA_SUPPORT__ -D__CUDACC_VER_BUILD__=0"
    " -D__CUDACC_VER_MAJOR__=77 -D__CUDACC_VER_MINOR__=1"
    " -D__CUDA_API_VER_MAJOR__=77 -D__CUDA_API_VER_MINOR__=1"
)


def test_launcher_adds_only_the_macros_and_its_ptxas_to_a_clang_command(nvcc):
    line = "--cuda-path=t -O2 -g -Werror -Wall -DA,B -std=c++20 -isystem a -MD -MT k.o -Xclang -G"
    line += " -Xcuda-ptxas --fmad=false -Werror=reorder -time -x cuda -c k.cu -o k.o"
    ptxas = f"--ptxas-path={nvcc.resolve()} -Xcuda-ptxas --clang-nvcc-ptxas=ptxas"
    ptxas += " -Xcuda-ptxas --clang-nvcc-clang=22"
    added = f"--start-no-unused-arguments {ptxas} --end-no-unused-arguments -Wno-unknown-pragmas"
    added += " -fno-strict-return -Xclang -no-enable-noundef-analysis"
    assert launched(nvcc, line) == f"{MACROS} {line} {added}"
    assert launched(nvcc, "-O2 -c k.cpp") == "-O2 -c k.cpp"


def test_launcher_translates_only_the_flags_of_nvcc(nvcc):
    words = launched(nvcc, "--cuda-path=t -O1 -lineinfo -Xcompiler=-fPIC -x cuda -c k.cu")
    assert words.startswith(f"{MACROS} --cuda-path=t -O1 -x cuda -c k.cu -Xarch_device -O3")
    assert {"-gline-tables-only", "-fPIC"} <= set(words.split())
    assert "-lineinfo" not in words


def test_launcher_sets_the_variables_before_a_command(nvcc):
    assert call(nvcc, "--launch", "clang", "toolkit", "MODE=a/b", "printenv", "MODE") == "a/b\n"
