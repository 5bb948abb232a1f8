// Every address space, and the faults that a GPU would let pass.
#include <doctest/doctest.h>

#include <random>

#include <samebrot/error.hpp>

#include "machine/code.hpp"
#include "ptx/parser.hpp"
#include "rig.hpp"

namespace samebrot::machine::test {
namespace {

const Setup one_thread{.block = {1, 1, 1}, .words = 8};

TEST_CASE("loads extend to their register, and stores cut to their type") {
  const Words words = words_after(R"(
    mov.u64 %rd0, 0x1234567890F0;
    st.global.u8 [%array], %rd0;
    st.global.u16 [%array+2], %rd0;
    ld.global.s8 %rd1, [%array];
    ld.global.s16 %r0, [%array+2];
    ld.global.u16 %r1, [%array+2];
    st.global.u64 [%array+8], %rd1;
    cvt.s8.u32 %r2, %r1;
    ld.global.s32 %rd2, [%array];
    mov.b64 {_, %r3}, %rd2;
    st.global.v4.u32 [%array+16], {%r0, %r1, %r2, %r3};)",
                                  one_thread);
  CHECK(words ==
        Words{0x90F000F0, 0, 0xFFFFFFF0, 0xFFFFFFFF, 0xFFFF90F0, 0x90F0, 0xFFFFFFF0, 0xFFFFFFFF});
}

TEST_CASE("one generic load reaches a different space in each lane") {
  const Setup setup{.block = {4, 1, 1},
                    .declarations =
                        ".const .u32 fixed[2] = {5, 6}; .shared .u32 near;"
                        ".extern .shared .align 4 .b8 dynamic[];",
                    .dynamic_shared_bytes = 4};
  const Words words = words_after(R"(
    .local .u32 mine;
    add.u32 %r0, %t, 100;
    st.local.u32 [mine], %r0;
    st.shared.u32 [near], 7;
    st.shared.u32 [dynamic], 8;
    cvta.const.u64 %rd0, fixed+4;
    setp.eq.u32 %p0, %t, 1;  @%p0 cvta.shared.u64 %rd0, near;
    setp.eq.u32 %p0, %t, 2;  @%p0 cvta.shared.u64 %rd0, dynamic;
    setp.eq.u32 %p0, %t, 3;  @%p0 cvta.local.u64 %rd0, mine;
    ld.u32 %r1, [%rd0];
    isspacep.shared %p1, %rd0;
    @%p1 add.u32 %r1, %r1, 1000;
    st.u32 [%own], %r1;)",
                                  setup);
  CHECK(words == Words{6, 1007, 1008, 103});
}

TEST_CASE("a bad access names its thread, its line and the nearest allocation") {
  const Setup setup{
      .grid = {4, 1, 1}, .threads = 3, .words = 70, .declarations = ".file 1 \"a.cu\"\n"};
  const std::string message = message_of(fault, ".loc 1 9 1\nst.global.u32 [%own], 1;", setup);
  CHECK(message.starts_with(
      "in test, at a.cu:9: thread (6, 0, 0) of block (2, 0, 0) writes 4 bytes"));
  CHECK(message.ends_with("just past the end of an allocation of 280 bytes: out of bounds"));
}

TEST_CASE("a fault in a header of clang's names the user's last line too") {
  const Setup setup{.words = 1,
                    .declarations =
                        ".file 1 \"a.cu\"\n.file 2 \"/usr/lib/clang/22/include/"
                        "__clang_cuda_device_functions.h\"\n"};
  const std::string body = ".loc 1 9 1\nmov.u32 %r0, 1;\n.loc 2 70 1\nred.add.u32 [%own], %r0;";
  CHECK(message_of(fault, body, setup).find("functions.h:70 (inlined after a.cu:9): thread") !=
        std::string::npos);
}

TEST_CASE("each kind of bad access is caught") {
  const auto ends = [](const std::string& body, const char* ending) {
    const std::string message = message_of(fault, body, one_thread);
    CHECK_MESSAGE(message.ends_with(ending), message);
  };
  ends("ld.global.u32 %r0, [%array+-4];",
       "4 bytes before an allocation of 32 bytes: out of bounds");
  ends("ld.global.u32 %r0, [%array+2];", "2 bytes into an allocation of 32 bytes: misaligned");
  ends("ld.global.v2.u32 {%r0, %r1}, [%array+4];", "misaligned");
  ends("mov.u64 %rd0, 0; ld.u32 %r0, [%rd0];", "at or near a null pointer: out of bounds");
  ends("atom.global.add.u32 %r0, [%array+32], 1;", "out of bounds");
  ends(".shared .u32 s[4]; st.shared.u32 [s+16], 1;",
       "at offset 16 of the block's shared memory (16 bytes): out of bounds");
  ends(".shared .u32 s[4]; ld.shared.u32 %r0, [s+-4];",
       "at offset -4 of the block's shared memory (16 bytes): out of bounds");
  ends(".local .u32 l[4]; st.local.u32 [l+16], 1;",
       "at offset 16 of its local memory (16 bytes): out of bounds");
  ends("ld.param.u32 %r0, [array+8];", "of the kernel's parameters (8 bytes): out of bounds");
}

TEST_CASE("malloc gives memory up to its limit, and a use after free is caught") {
  Setup setup = one_thread;
  setup.declarations =
      ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);";
  const auto allocate = [](const std::string& size) {
    return "{ .param .b64 n; .param .b64 r; st.param.b64 [n], " + size +
           "; call (r), malloc, (n); ld.param.b64 %rd0, [r]; }";
  };
  const std::string release = "{ .param .b64 p; st.param.b64 [p], %rd0; call free, (p); }";
  const std::string report =
      "setp.ne.u64 %p0, %rd0, 0; selp.u32 %r0, 1, 2, %p0; st.u32 [%own], %r0;";
  CHECK(words_after(allocate("7000000") + release + allocate("7000000") + report, setup)[0] == 1);
  CHECK(words_after(allocate("7000000") + allocate("1000000") + report, setup)[0] == 2);
  CHECK(message_of(fault, allocate("8") + "st.u32 [%rd0], 1;" + release + "ld.u32 %r0, [%rd0+4];",
                   setup)
            .ends_with("4 bytes into an allocation of 8 bytes that was freed: out of bounds"));
  CHECK(message_of(fault, allocate("8") + release + release, setup).ends_with("that was freed"));
}

TEST_CASE("the heap is whole again, in whatever order its pieces were taken and freed") {
  Memory memory;
  Heap heap(8U << 20U);
  std::mt19937 random(1);
  std::vector<Address> pieces;
  for (unsigned turn = 0; turn < 5000; ++turn) {
    const std::uint64_t size = random() % (std::uint64_t{1} << random() % 21);
    if (const Address piece = heap.allocate(memory, size, 1, random() % 8)) pieces.push_back(piece);
    if (turn % 3 != 0) continue;
    std::swap(pieces[random() % pieces.size()], pieces.back());
    REQUIRE(heap.release(memory, pieces.back()));
    pieces.pop_back();
  }
  CHECK(memory.bytes_in_use(Allocation::Kind::heap) < 8U << 20U);
  heap.release_all(memory);
  int count = 0;
  while (heap.allocate(memory, 1024, 1, random() % 8) != 0) ++count;
  CHECK(count == 3778);
}

TEST_CASE("one piece may fill a heap that is just short of a larger unit") {
  Memory memory;
  CHECK(Heap(30'000'000).allocate(memory, 29'000'000, 1, 0) != 0);
  CHECK(Heap(30'000'000).allocate(memory, 30'000'000, 1, 0) == 0);
}

TEST_CASE("freeing leaves the neighbours' bytes, and no address comes twice") {
  Memory memory;
  std::vector<Address> addresses;
  for (unsigned index = 0; index < 600; ++index) {
    addresses.push_back(memory.allocate(1 + std::uint64_t{index} * 97, Allocation::Kind::device));
    *pointer_to(addresses.back()) = std::byte{1};
  }
  for (unsigned index = 0; index < 600; ++index) {
    if (index % 50 != 0) CHECK(memory.release(addresses[index]));
  }
  for (unsigned index = 0; index < 600; index += 50)
    CHECK(*pointer_to(addresses[index]) == std::byte{1});
  CHECK_FALSE(memory.release(addresses[1]));
  CHECK(memory.allocate(1, Allocation::Kind::device) > addresses.back());
}

// These need compute capability 10.0, so no digest covers them.
TEST_CASE("a vector of eight is one step, whose operands do not fit in it") {
  const std::string body = R"(
    mad.wide.u32 %rd0, %t, 32, %array;
    mul.lo.u32 %r0, %t, 8;  add.u32 %r1, %r0, 1;  add.u32 %r2, %r0, 2;  add.u32 %r3, %r0, 3;
    st.global.v8.b32 [%rd0], {%r0, %r1, %r2, %r3, 4, 5, 6, 7};
    ld.global.v8.b32 {%r8, %r9, %r10, %r11, %r12, %r13, %r14, %r15}, [%rd0];
    st.global.v8.b32 [%rd0], {%r15, %r14, %r13, %r12, %r11, %r10, %r9, %r8};)";
  CHECK(words_after(body, {.words = 256}) ==
        table_of(256, [](unsigned word) { return word % 8 < 4 ? 7 - word % 8 : word ^ 7; }));
}

TEST_CASE("one step of each access, fence and barrier has its ordering and scope") {
  using enum ptx::Ordering;
  using enum ptx::ThreadScope;
  const std::string body = R"(
    .shared .b64 gate;
    ld.global.u32 %r0, [%own];  ld.acquire.cluster.u32 %r0, [%own];  st.volatile.u32 [%own], %tid.x;
    red.release.sys.add.u32 [%own + 4], 1;  membar.cta;  fence.acq_rel.gpu;  bar.arrive 1, 64;
    bar.warp.sync -1;  mbarrier.test_wait.parity.shared.b64 %p0, [gate], 0;)";
  Memory memory;
  Program program(memory, ptx::parse(module_of(kernel_of(body)), "test.ptx"));
  std::vector<std::pair<ptx::Ordering, ptx::ThreadScope>> found;
  for (const Step& step : program.find_kernel("test")->code->routines.front().steps) {
    if (step.ordering != weak)
      found.emplace_back(ptx::Ordering{step.ordering}, ptx::ThreadScope{step.scope});
  }
  CHECK((found == decltype(found){{acquire, cluster},
                                  {volatile_, sys},
                                  {release, sys},
                                  {sc, cta},
                                  {acq_rel, gpu},
                                  {release, cta},
                                  {acq_rel, cta},
                                  {acquire, cta}}));
}

TEST_CASE("PTX that makes no sense is refused with its line") {
  for (const char* body : {"add.u32 %r0, nothing, 1;", "bra nowhere;", "ld.global.u32 %r0;",
                           "add.u32 %r0, %p0, 1;", "@%r0 ret;", "mov.u64 %r0, %rd0;"}) {
    CHECK_THROWS_WITH_AS(run(body), doctest::Contains("test.ptx:17:"), InputError);
  }
}

}  // namespace
}  // namespace samebrot::machine::test
