// Threads that wait for each other: within a warp, within a block, and across blocks.
#include <doctest/doctest.h>

#include <bit>

#include "machine/printf.hpp"
#include "rig.hpp"

namespace samebrot::machine::test {
namespace {

Words results_of(const std::string& body, const Setup& setup = {}) {
  return words_after(body + "\nst.global.u32 [%own], %r0;", setup);
}

TEST_CASE("shuffles keep to their segments") {
  CHECK(results_of("shfl.sync.down.b32 %r0, %t, 3, 0x181F, -1;") ==
        table_of(32, [](unsigned lane) { return lane % 8 < 5 ? lane + 3 : lane; }));
  CHECK(results_of("shfl.sync.up.b32 %r0|%p0, %t, 2, 0x1000, -1; @!%p0 mov.u32 %r0, 99;") ==
        table_of(32, [](unsigned lane) { return lane % 16 >= 2 ? lane - 2 : 99; }));
  CHECK(results_of("shfl.sync.bfly.b32 %r0, %t, 5, 31, -1;") ==
        table_of(32, [](unsigned lane) { return lane ^ 5; }));
  CHECK(results_of("shfl.sync.idx.b32 %r0, %t, 6, 0x1C1F, -1;") ==
        table_of(32, [](unsigned lane) { return lane / 4 * 4 + 2; }));
}

TEST_CASE("votes, matches and reductions count each lane's own mask") {
  const std::string halves = "setp.lt.u32 %p1, %t, 16; selp.b32 %r1, 0xFFFF, 0xFFFF0000, %p1;";
  const auto by_half = [](std::uint32_t low, std::uint32_t high) {
    return table_of(32, [=](unsigned lane) { return lane < 16 ? low : high; });
  };
  CHECK(results_of(halves + "setp.lt.u32 %p0, %t, 18; vote.sync.ballot.b32 %r0, %p0, %r1;") ==
        by_half(0xFFFF, 0x30000));
  CHECK(results_of(halves + "setp.gt.u32 %p0, %t, 17; vote.sync.all.pred %p2, !%p0, %r1;"
                            "selp.u32 %r0, 1, 0, %p2;") == by_half(1, 0));
  CHECK(results_of(halves + "redux.sync.add.u32 %r0, %t, %r1;") == by_half(120, 376));
  CHECK(results_of("sub.s32 %r2, %t, 3; redux.sync.min.s32 %r0, %r2, -1;") ==
        Words(32, 0xFFFFFFFD));
  CHECK(
      results_of("and.b32 %r2, %t, 1; mov.b64 %rd0, {7, %r2}; match.any.sync.b64 %r0, %rd0, -1;") ==
      table_of(32, [](unsigned lane) { return 0x55555555U << lane % 2; }));
}

TEST_CASE("a shuffle joins lanes that are in different branches") {
  const Words words = results_of(R"(
    setp.lt.u32 %p0, %t, 16;
    @%p0 bra low;
    add.u32 %r1, %t, 200;
    shfl.sync.bfly.b32 %r0, %r1, 16, 31, -1;
    bra done;
  low:
    add.u32 %r2, %t, 100;
    shfl.sync.bfly.b32 %r0, %r2, 16, 31, -1;
  done:)");
  CHECK(words == table_of(32, [](unsigned lane) { return lane < 16 ? lane + 216 : lane + 84; }));
}

TEST_CASE("a barrier orders warps, counts a predicate, and does not wait for threads that exit") {
  const Words words = results_of(R"(
    .shared .u32 cells[100];
    setp.ge.u32 %p0, %t, 70;
    @%p0 bra leave;
    mov.u32 %r1, cells;
    mad.lo.u32 %r2, %t, 4, %r1;
    st.shared.u32 [%r2], %t;
    setp.lt.u32 %p1, %t, 50;
    bar.red.popc.u32 %r3, 0, %p1;
    mad.lo.u32 %r2, %t, -4, %r1;
    ld.shared.u32 %r0, [%r2+276];
    mad.lo.u32 %r0, %r3, 1000, %r0;
  leave:)",
                                 {.block = {100, 1, 1}});
  CHECK(words == table_of(100, [](unsigned thread) { return thread < 70 ? 50069 - thread : 0; }));
}

TEST_CASE("a wait that can never end is reported") {
  const Setup setup{.block = {64, 1, 1}, .declarations = ".file 1 \"a.cu\"\n"};
  const auto parted = [](const std::string& threads, const std::string& first,
                         const std::string& second) {
    return "setp.lt.u32 %p0, %t, " + threads + ";\n.loc 1 5 1\n@%p0 " + first +
           "\n.loc 1 7 1\n@!%p0 " + second;
  };
  CHECK(message_of(fault, parted("32", "bar.sync 0;", "bar.sync 1;"), setup) ==
        "in test, at a.cu:5: thread (0, 0, 0) of block (0, 0, 0) waits at a barrier that other "
        "threads can never reach; thread (32, 0, 0) waits at a.cu:7");
  CHECK(message_of(fault, parted("8", "bar.warp.sync -1;", "bar.sync 0;"), setup)
            .find("lanes of its mask") != std::string::npos);
  CHECK(message_of(fault, R"(
    .shared .b64 gate;
    mbarrier.init.shared.b64 [gate], 2;
    mbarrier.arrive.shared.b64 %rd0, [gate];
    again: mbarrier.try_wait.shared.b64 %p0, [gate], %rd0;
    @!%p0 bra again;)",
                   {.block = {1, 1, 1}})
            .ends_with("can never reach"));
}

TEST_CASE("a lock serves every lane of every warp of every block") {
  const Words words =
      words_after(R"(
  again:
    atom.global.cas.b32 %r0, [%array], 0, 1;
    setp.ne.u32 %p0, %r0, 0;
    @%p0 bra again;
    ld.volatile.global.u32 %r1, [%array+4];
    add.u32 %r1, %r1, 1;
    st.volatile.global.u32 [%array+4], %r1;
    atom.global.exch.b32 %r0, [%array], 0;)",
                  {.grid = {6, 1, 1}, .block = {96, 1, 1}, .threads = 4, .words = 2});
  CHECK(words == Words{0, 576});
}

TEST_CASE("blocks may wait for later blocks") {
  for (const unsigned threads : {1, 3}) {
    const Words words =
        results_of(R"(
      red.global.add.u32 [%array+2560], 1;
    again:
      ld.acquire.gpu.global.u32 %r0, [%array+2560];
      setp.lt.u32 %p0, %r0, 640;
      @%p0 bra again;)",
                   {.grid = {10, 1, 1}, .block = {64, 1, 1}, .threads = threads, .words = 641});
    CHECK(words == Words(641, 640));
  }
}

TEST_CASE("a wait for a later block may be a plain load with a fence, or may store") {
  for (const std::string turn : {"membar.cta; ld.global.cg.u32 %r0, [%array+1196];",
                                 "ld.volatile.global.u32 %r0, [%array+1196]; st.u32 [%own], 7;"}) {
    for (const unsigned threads : {1, 3}) {
      // Of so many, a host thread takes several at a time. The second waits for the last.
      const Words words =
          results_of("mov.u32 %r0, 1; setp.ne.u32 %p0, %b, 1; @%p0 bra done; again:" + turn +
                         "setp.eq.u32 %p0, %r0, 0; @%p0 bra again; done:",
                     {.grid = {300, 1, 1}, .block = {1, 1, 1}, .threads = threads});
      CHECK(words == Words(300, 1));
    }
  }
}

TEST_CASE("atomics give the result of the threads' order, on any number of host threads") {
  constexpr unsigned count = 200 * 64;
  float sum = 0;
  for (unsigned index = 0; index < count; ++index) sum += 1.0F / static_cast<float>(index + 1);
  Words expected = table_of(count + 2, [](unsigned index) { return index; });
  expected[count + 1] = std::bit_cast<std::uint32_t>(sum);
  for (const unsigned threads : {1, 2, 7}) {
    const Words words = results_of(
        R"(
      add.u32 %r1, %i, 1;
      cvt.rn.f32.u32 %f0, %r1;
      rcp.rn.f32 %f0, %f0;
      red.global.add.f32 [%array+51204], %f0;
      atom.global.add.u32 %r0, [%array+51200], 1;)",
        {.grid = {200, 1, 1}, .block = {64, 1, 1}, .threads = threads, .words = count + 2});
    CHECK(words == expected);
  }
}

TEST_CASE("atomics whose order cannot show lose nothing when blocks run at once") {
  const Setup setup{.grid = {2000, 1, 1}, .threads = 4, .words = 1};
  CHECK(words_after("red.global.add.u32 [%array], 3;", setup) == Words{192000});
}

TEST_CASE("printf writes in the order of the blocks") {
  const Setup setup{.grid = {40, 1, 1},
                    .block = {1, 1, 1},
                    .threads = 4,
                    .declarations =
                        ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);"
                        ".global .b8 format[4] = {37, 100, 32, 0};"};
  const Result result = run(R"(
    st.global.u32 [%own], %b;
    cvta.global.u64 %rd0, format;
    { .param .b64 f; .param .b64 a; .param .b32 r;
      st.param.b64 [f], %rd0; st.param.b64 [a], %own; call (r), vprintf, (f, a); })",
                            setup);
  std::string expected;
  for (int block = 0; block < 40; ++block) expected += std::to_string(block) + " ";
  CHECK(result.outcome.printed == expected);
}

TEST_CASE("printf's conversions") {
  const std::vector<std::uint64_t> values{
      0xFFFFFFFF, std::bit_cast<std::uint64_t>(2.5), 6, 1, 1ULL << 40, 'x', 0};
  std::size_t next = 0;
  const PrintfArguments arguments{[&](unsigned) { return values.at(next++); },
                                  [](Address) { return std::string("text"); }};
  CHECK(format_printf("%d%% %06.2f [%-*s] %llx %c %s %n %", arguments) ==
        "-1% 002.50 [text  ] 10000000000 x (null) %n %");
}

}  // namespace
}  // namespace samebrot::machine::test
