// Branches, loops and calls, with lanes that part and meet.
#include <doctest/doctest.h>

#include <random>

#include "ptx/parser.hpp"
#include "rig.hpp"

namespace samebrot::machine::test {
namespace {

TEST_CASE("each thread of a grid in three dimensions has its own place") {
  const Words words =
      words_after(R"(
    mov.u32 %r0, %ctaid.z;  mov.u32 %r1, %nctaid.y;  mov.u32 %r2, %ctaid.y;
    mad.lo.u32 %r0, %r0, %r1, %r2;
    mad.lo.u32 %r0, %r0, 2, %b;
    mov.u32 %r1, %ntid.z;  mov.u32 %r2, %tid.z;  mov.u32 %r3, %tid.y;
    mad.lo.u32 %r0, %r0, %r1, %r2;
    mad.lo.u32 %r0, %r0, 3, %r3;
    mad.lo.u32 %r0, %r0, 5, %t;
    mul.wide.u32 %rd0, %r0, 4;
    add.u64 %rd0, %rd0, %array;
    mov.u32 %r1, %laneid;
    st.global.u32 [%rd0], %r1;)",
                  {.grid = {2, 3, 4}, .block = {5, 3, 7}, .threads = 3, .words = 24 * 105});
  CHECK(words == table_of(24 * 105, [](unsigned index) { return index % 105 % 32; }));
}

TEST_CASE("lanes meet again after a loop and a branch, wherever the text puts the code") {
  const Words words = words_after(R"(
    mov.u32 %r0, 0;
    bra loop;
  join:
    activemask.b32 %r1;
    st.global.u32 [%own], %r1;
    ret;
  odd:
    bra join;
  after:
    and.b32 %r2, %t, 1;
    setp.ne.u32 %p1, %r2, 0;
    @%p1 bra odd;
    bra join;
  loop:
    setp.ge.u32 %p0, %r0, %t;
    @%p0 bra after;
    add.u32 %r0, %r0, 1;
    bra loop;)");
  CHECK(words == Words(32, 0xFFFFFFFF));
}

// Any block may lead to any other, so loops overlap and have several entries.
TEST_CASE("random jumps give each thread what it would get alone") {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    const unsigned blocks = 2 + random() % 12;
    std::vector<std::array<unsigned, 2>> targets(blocks);
    std::string body = "mov.u32 %r0, %t; mov.u32 %r1, 0;\n";
    for (unsigned block = 0; block < blocks; ++block) {
      for (unsigned& target : targets[block]) target = static_cast<unsigned>(random() % blocks);
      body += "L" + std::to_string(block) + ": mad.lo.u32 %r2, %r0, 747796405, " +
              std::to_string(2 * block + 1) + "; mov.u32 %r0, %r2; add.u32 %r1, %r1, 1;" +
              "setp.gt.u32 %p0, %r1, %t; @%p0 bra out; setp.lt.s32 %p1, %r0, 0;" + "@!%p1 bra L" +
              std::to_string(targets[block][0]) + "; bra L" + std::to_string(targets[block][1]) +
              ";\n";
    }
    body += "out: activemask.b32 %r3; xor.b32 %r0, %r0, %r3; st.global.u32 [%own], %r0;";
    const auto alone = [&](unsigned thread) {
      std::uint32_t value = thread;
      for (unsigned step = 0, block = 0; step <= thread; ++step) {
        value = value * 747796405 + 2 * block + 1;
        block = targets[block][value >> 31];
      }
      return ~value;
    };
    REQUIRE(words_after(body, {.block = {64, 1, 1}}) == table_of(64, alone));
  }
}

TEST_CASE("a table of branches") {
  const Words words = words_after(R"(
    rem.u32 %r0, %t, 3;
    table: .branchtargets one, two, one;
    brx.idx %r0, table;
    one: st.global.u32 [%own], 1; ret;
    two: st.global.u32 [%own], 2;)");
  CHECK(words == table_of(32, [](unsigned lane) { return lane % 3 == 1 ? 2 : 1; }));
}

std::string call_of(const std::string& target, const std::string& result,
                    const std::string& argument, const std::string& prototype = "") {
  return "{ .param .b32 in; .param .b32 out; st.param.b32 [in], " + argument + "; call (out), " +
         target + ", (in)" + prototype + "; ld.param.b32 " + result + ", [out]; }\n";
}

std::string function_of(const std::string& name, const std::string& body) {
  return ".func (.param .b32 result) " + name +
         "(.param .b32 n) { .reg .b32 %r<4>; .reg .pred %p;" + "ld.param.b32 %r0, [n];\n" + body +
         "\nst.param.b32 [result], %r0; ret; }\n";
}

TEST_CASE("recursion to a different depth in each lane") {
  const std::string fibonacci = function_of(
      "fibonacci", "setp.lt.u32 %p, %r0, 2; @%p bra done; sub.u32 %r1, %r0, 1;" +
                       call_of("fibonacci", "%r2", "%r1") + "sub.u32 %r1, %r0, 2;" +
                       call_of("fibonacci", "%r3", "%r1") + "add.u32 %r0, %r2, %r3; done:");
  const Words words = words_after(call_of("fibonacci", "%r0", "%t") + "st.global.u32 [%own], %r0;",
                                  {.block = {12, 1, 1}, .declarations = fibonacci});
  CHECK(words == Words{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89});
}

TEST_CASE("recursion without end is stopped") {
  const Setup setup{.block = {1, 1, 1},
                    .declarations = function_of("again", call_of("again", "%r0", "%r0"))};
  CHECK(message_of(Outcome::Kind::fault, call_of("again", "%r0", "%t"), setup)
            .ends_with("overflows its stack of 512 KiB"));
}

TEST_CASE("lanes call different functions through a table in another module") {
  const std::string body = R"(
    and.b32 %r0, %t, 1;
    mov.u64 %rd1, table;
    mad.wide.u32 %rd0, %r0, 8, %rd1;
    ld.global.u64 %rd0, [%rd0];
    shape: .callprototype (.param .b32 _) _ (.param .b32 _);)" +
                           call_of("%rd0", "%r1", "%t", ", shape") + "st.global.u32 [%own], %r1;";
  const Setup setup{.declarations = ".extern .global .align 8 .u64 table[2];",
                    .other_module = function_of("twice", "add.u32 %r0, %r0, %r0;") +
                                    function_of("square", "mul.lo.u32 %r0, %r0, %r0;") +
                                    ".visible .global .align 8 .u64 table[2] = {twice, square};"};
  CHECK(words_after(body, setup) ==
        table_of(32, [](unsigned lane) { return lane % 2 == 0 ? 2 * lane : lane * lane; }));
}

TEST_CASE("what is not emulated stops the kernel only if a thread reaches it") {
  const std::string body = R"(
    .loc 1 41 3
    setp.eq.u32 %p0, %t, 40;
    @%p0 multimem.st.f32 [%rd0], %f0;)";
  Setup setup{.declarations = ".file 1 \"user.cu\"\n"};
  words_after(body, setup);
  setup.block[0] = 64;
  CHECK(message_of(Outcome::Kind::unsupported, body, setup) ==
        "in test, at user.cu:41: thread (40, 0, 0) of block (0, 0, 0) reaches multimem.st.f32, "
        "which is not emulated");
}

TEST_CASE("a byte of a register is not taken for a register of its own") {
  message_of(Outcome::Kind::unsupported, "vadd.u32.u32.u32 %r0, %t.b0, %t.b1;");
}

}  // namespace
}  // namespace samebrot::machine::test
