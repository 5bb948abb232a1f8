"""Spellings that only nvcc's parser takes, built by clang-nvcc with no edit."""

from pathlib import Path

import pytest
from commands import call, fails, run

pytestmark = [
    pytest.mark.linux,
    pytest.mark.cuda,
    pytest.mark.project,
    pytest.mark.needs("clang++-22"),
]


@pytest.fixture
def nvcc(nvcc):
    return [*nvcc, "-arch=sm_90", "-cudart=shared"]


def printed(nvcc, build, *arguments: str) -> list[str]:
    call(*nvcc, *arguments)
    return call(*build.command, "emulate", "--", "./a.out").splitlines()


def test_launches_with_spaces(nvcc, build):
    source = r"""
        #define SHAPE(blocks, threads) << < blocks, threads >> \
            >
        template <class T> __global__ void show(T n) { printf("%d << <1, 1 >> >\n", n); }
        template <class T> struct Box;
        template <class T> int operator<<(Box<T>, int n) { return n; }
        template <class T> struct Box { friend int operator<< <T>(Box, int); };
        #if 0
        it's no character
        #endif
        int main() {
          show << <1, 1 >> > (1'000 - '"' - 965);  // it's "one
          show<int><< /* " */ <1, 1>>>(Box<Box<Box<int>> >() << 2);
          show<<<1, 8 >> 3 >>
            >(3);
          show SHAPE(1, 1)(__LINE__);
          cudaDeviceSynchronize();
          puts(R"x(")" << < >> >)x");
          puts(__FILE__);
        }""".replace("\n", "\r\n").encode()
    Path("spaced.cu").write_bytes(source)
    shown = [f"{n} << <1, 1 >> >" for n in (1, 2, 3, 16)]
    assert printed(nvcc, build, "spaced.cu") == [*shown, '")" << < >> >', "spaced.cu"]
    assert Path("spaced.cu").read_bytes() == source


def test_launches_with_spaces_in_headers(nvcc, build):
    Path("a folder/deep").mkdir(parents=True)
    headers = {"first.h": "", "a folder/top.h": '#include "deep/low.h"', "a folder/deep/low.h": ""}
    for name, more in headers.items():
        stem = Path(name).stem
        Path(name).write_text(f"""#pragma once
            # include <top.h>
            {more}
            __global__ void {stem}_kernel() {{ printf("{stem}\\n"); }}
            inline void {stem}() {{ {stem}_kernel << <1, 1 >> > (); }}""")
    Path("main.cu").write_text("int main() { first(), top(), low(), cudaDeviceSynchronize(); }")
    flags = ["-include", "first.h", "-I", "a folder", "main.cu"]
    assert printed(nvcc, build, *flags) == ["first", "top", "low"]
    needs = call(*nvcc, "-MM", *flags)
    assert "deep/low.h" in needs and "stand_in" not in needs


def test_an_error_keeps_its_place(nvcc):
    Path("wrong.cu").write_text("__global__ void k();\nvoid f() { k <<\n<1, 1 >> > ();\n  oops; }")
    fails(run(*nvcc, "-c", "wrong.cu"), "wrong.cu:4:3: error", "1 error generated")


def test_registers_with_one_percent_sign(nvcc, build):
    Path("lanes.cu").write_text(r"""
        #define OPERAND(n) #n
        __global__ void show() {
          __device__ __shared__ int lane, block;
          __shared__ __device__ int chosen;
          if (threadIdx.x != 5) return;
          asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
          asm("{ .reg .u32 %own; mov.u32 %own, %%ntid.x;"
              "mov.u32 %" OPERAND(0) ", %own; }" : "=r"(block));
          asm("{ .reg .pred %p; setp.eq.s32 %p, %1, 5; selp.s32 %0, 7, 9, %p; }"
              : "=r"(chosen) : "r"(lane % block));
          asm volatile("{ .reg .u32 t; mov.u32 t, %laneid; }");
          printf("%d %d %ld\n", lane, block, long{chosen});
        }
        int main() { show<<<1, 8>>>(); return cudaDeviceSynchronize(); }""")
    assert printed(nvcc, build, "lanes.cu") == ["5 8 7"]


def test_operands_without_commas(nvcc, build):
    Path("commas.cu").write_text(r"""
        #define FIRST(x) "r"(x),
        __global__ void show(int a) {
          int sum, difference;
          asm("add.s32 %0, %2, %3;" "sub.s32 %1, %2, %4;" : "=&r"(sum) "=" "r"(difference)
              : FIRST(a) "r"(sizeof("ab") == 3 ? 2 : 0)
                "r"(a / 4));
          printf("%d %d\n", sum, difference);
        }
        int main() { show<<<1, 1>>>(40); return cudaDeviceSynchronize(); }""")
    assert printed(nvcc, build, "commas.cu") == ["42 30"]


def test_leaves_alone_what_clang_takes(nvcc):
    Path("plain.cu").write_text(r"""
        #define ON_THE_GPU __device__
        __shared__ int shared;
        // k << <1, 1 >> > ();
        void f() { k<<<1, 1>>>(); A<B<C<int>> > a; asm("%%laneid %n0 %c[name] %0" : : "n"(1)); }""")
    assert "-remap-file" not in call(*nvcc, "-dryrun", "-c", "plain.cu")


@pytest.mark.thorough
def test_strings_made_of_macro_arguments_keep_their_spelling(nvcc, build):
    Path("texts.h").write_text(r"""#pragma once
        #define TEXT(...) #__VA_ARGS__
        #define EXPANDED(...) TEXT(__VA_ARGS__)
        #define SHAPE << <1, 1 >> >
        #define SHOW_AND_RUN(...) puts(#__VA_ARGS__); __VA_ARGS__; cudaDeviceSynchronize()""")
    Path("texts.cu").write_text(r"""#include <vector>
        #include "texts.h"
        #define TURNS 2
        static __device__ int turns = 0;
        __global__ void show() {
        #pragma unroll TURNS
          for (int turn = 0; turn < TURNS; ++turn) ++turns;
        #if __CUDA_ARCH__ == 900
          printf("%d %s\n", turns, TEXT(__device__ __shared__));
        #endif
        }
        int twice(int n) { return 2 * n; }
        #define twice(n) twice(n + 1)
        int main() {
          puts(TEXT(a << <b));
          puts(EXPANDED(SHAPE));
          puts(TEXT(asm("%laneid" : "=r"(a))));
          SHOW_AND_RUN(show << <1, 1 >> > ());
          printf("%s:%d %d\n", __builtin_FILE(), __builtin_LINE(), twice(1));
          void* address = nullptr;
          return cudaGetSymbolAddress(&address, turns);
        }""")
    expected = ["a << <b", "<< <1, 1 >> >", 'asm("%laneid" : "=r"(a))', "show << <1, 1 >> > ()"]
    expected += ["2 __device__ __shared__", "texts.cu:19 4"]
    other = ["-gencode", "arch=compute_80,code=sm_80"]
    assert printed(nvcc, build, *other, "-Xcompiler=-Wall,-Werror", "texts.cu") == expected
    assert printed(nvcc, build, "-rdc=true", "texts.cu") == expected
    assert "texts.h" in call(*nvcc, "-MM", "texts.cu")


def test_a_definition_is_not_joined_to_the_next_line(nvcc, build):
    Path("lines.cu").write_text(r"""
        template <class T> struct Box { int size = sizeof(T); };
        int main() {
          Box
        #define SHIFT <<
          <int> box;
          printf("%d\n", box.size SHIFT 1);
        }""")
    assert printed(nvcc, build, "lines.cu") == ["8"]
