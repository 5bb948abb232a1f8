// What the machine must not let pass, and memory that is handed out for ever.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <samebrot/error.hpp>

#include "ptx/parser.hpp"
#include "rig.hpp"

namespace samebrot::machine::test {
namespace {

TEST_CASE("an unknown modifier is refused by name, and the instruction runs without it") {
  const std::string declarations = ".shared .align 16 .b8 s[16]; mov.u64 %rd0, s;";
  // Each has a place for the modifier.
  for (const std::string form : {"ld.global#.u32 %r0, [%own];",
                                 "ld.global.nc.L1::no_allocate#.L2::128B.u32 %r0, [%own];",
                                 "ldu.global#.u32 %r0, [%own];",
                                 "st.release.gpu#.u32 [%own], 1;",
                                 "atom.global.add#.u32 %r0, [%own], 1;",
                                 "red.shared::cta.add#.u32 [s], 1;",
                                 "cp.async.ca.shared.global# [s], [%own], 4;",
                                 "cp.async.wait_all#;",
                                 "cvta.shared#.u64 %rd1, %rd0;",
                                 "isspacep.global# %p0, %own;",
                                 "prefetch.global.L2# [%own];",
                                 "fence.sc.gpu#;",
                                 "membar.gl#;",
                                 "bar.sync# 0;",
                                 "barrier.sync.aligned# 0;",
                                 "bar.warp.sync# -1;",
                                 "mbarrier.init.shared#.b64 [s], 1;",
                                 "shfl.sync.idx#.b32 %r0, %t, 0, 31, -1;",
                                 "vote.sync.any#.pred %p0, %p1, -1;",
                                 "match.any.sync#.b32 %r0, %t, -1;",
                                 "redux.sync.add#.u32 %r0, %t, -1;",
                                 "activemask#.b32 %r0;",
                                 "bra.uni# next; next:",
                                 "nanosleep#.u32 1;",
                                 "griddepcontrol.wait#;",
                                 "add#.u32 %r0, %t, 1;",
                                 "exit#;"}) {
    const auto with = [&](const char* modifier) {
      return std::string(form).replace(form.find('#'), 1, modifier);
    };
    INFO(form);
    words_after(declarations + with(""));
    for (const char* modifier : {".novel", ".shared::novel", ".u8.u8"}) {
      CHECK(message_of(unsupported, declarations + with(modifier)).find(modifier) !=
            std::string::npos);
    }
  }
  message_of(unsupported, "st.const.u32 [fixed], 1;", {.declarations = ".const .u32 fixed;"});
}

TEST_CASE("an unknown directive is refused by name") {
  const auto declaring = [](const std::string& text) { return Setup{.declarations = text}; };
  words_after("call f;", declaring(".func f() .noreturn { exit; }"));
  for (const char* function : {".func f() .novel 3 { exit; }", ".func .novel f() { exit; }"}) {
    CHECK(message_of(unsupported, "call f;", declaring(function)).find(".novel") !=
          std::string::npos);
  }
  for (const char* text : {".novel 3;", ".target novel\n", ".global .attribute(.novel) .u32 g;"}) {
    CHECK_THROWS_WITH_AS(run("", declaring(text)), doctest::Contains("novel"), InputError);
  }
}

TEST_CASE("constant memory is read-only, and ld.const reaches nothing else") {
  const Setup setup{.declarations = ".const .u32 fixed;"};
  for (const std::string write :
       {"st.u32 [%rd0], 1;", "st.global.u32 [%rd0], 1;", "red.add.u32 [%rd0], 1;"}) {
    CHECK(message_of(fault, "cvta.const.u64 %rd0, fixed; ld.u32 %r0, [%rd0];" + write, setup)
              .ends_with("into fixed (4 bytes): constant memory is read-only"));
  }
  CHECK(message_of(fault, "ld.const.u32 %r0, [%own];", setup).ends_with("out of bounds"));
}

TEST_CASE("a bulk copy must be aligned and in bounds") {
  const Setup setup{.block = {1, 1, 1}, .words = 8};
  const std::string start = ".shared .align 16 .b8 s[64]; mbarrier.init.shared.b64 [s], 1;";
  const std::string load = "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes";
  const std::string store = "cp.async.bulk.global.shared::cta.bulk_group";
  words_after(start + load + " [s+32], [%array], 32, [s];" + store + " [%array], [s+32], 32;",
              setup);
  for (const auto& [body, ending] : std::map<std::string, std::string>{
           {load + " [s+16], [%array], 48, [s];", "out of bounds"},
           {load + " [s+48], [%array], 32, [s];", "out of bounds"},
           {load + " [s+16], [%array], 16, [s+64];", "out of bounds"},
           {load + " [s+24], [%array], 16, [s];", "misaligned"},
           {"cp.async.ca.shared.global [s+16], [%array+4], 16, 12;", "misaligned"},
           {store + " [%array], [s], 48;", "out of bounds"},
           {store + " [%array], [s+48], 32;", "out of bounds"},
           {store + " [%array+8], [s], 16;", "misaligned"},
           {store + " [%array], [s], 24;", "no multiple of 16"},
           {"mbarrier.init.shared.b64 [s], 0x100000;", "more threads than it can count"},
           {"mbarrier.expect_tx.shared.b64 [s], 0x100000;", "more bytes than it can count"},
           {"mbarrier.arrive.expect_tx.shared.b64 %rd0, [s], 16;"
            "again: mbarrier.try_wait.shared.b64 %p0, [s], %rd0; @!%p0 bra again;",
            "can never reach"}}) {
    const std::string message = message_of(fault, start + body, setup);
    CHECK_MESSAGE(message.ends_with(ending), message);
  }
  const std::string tensor = "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group";
  CHECK(message_of(fault, start + tensor + " [%array, {%r0}], [s];",
                   {.block = {1, 1, 1}, .words = 32})
            .ends_with("a tensor map that is not one for this instruction"));
  CHECK(message_of(fault,
                   start + ".local .align 64 .b8 own[128]; cvta.local.u64 %rd0, own;" + tensor +
                       " [%rd0, {%r0}], [s];",
                   setup)
            .ends_with("__grid_constant__"));
}

TEST_CASE("tensor cores need aligned rows, and whole warpgroups") {
  const std::string load = "wmma.load.c.sync.aligned.row.m16n16k16.f16 {%r0, %r1, %r2, %r3}, ";
  const Setup setup{.block = {32, 1, 1}, .words = 256};
  words_after(load + "[%array], 24;", setup);
  for (const char* place : {"[%array], 18;", "[%array+4], 16;"})
    CHECK(message_of(fault, load + place, setup).ends_with("misaligned"));
  CHECK(message_of(fault, "wgmma.wait_group.sync.aligned 0;", setup)
            .ends_with("fewer than four warps"));
}

TEST_CASE("a block may reach only its cluster's memory, and must keep to its barrier's rules") {
  const Setup setup{.grid = {4, 1, 1}, .cluster = Extent{2, 1, 1}};
  const std::string start = ".shared .align 16 .b8 s[64]; mov.u32 %r0, s; setp.eq.u32 %p0, %b, 0;";
  const auto read = [](const std::string& rank, const std::string& offset) {
    return "mapa.shared::cluster.u32 %r0, %r0, " + rank + "; ld.shared::cluster.u32 %r1, [%r0+" +
           offset + "];";
  };
  words_after(start + read("1", "60"), setup);
  for (const auto& [body, part] : std::map<std::string, std::string>{
           {read("1", "64"), "offset 64 of the shared memory (64 bytes) of rank 1"},
           {read("2", "0"), "of rank 2 in a cluster of 2: out of bounds"},
           {"barrier.cluster.wait;", "without having arrived"},
           {"mapa.shared::cluster.u32 %r0, %r0, 1; ld.shared.u32 %r1, [%r0];", "only its own"},
           {"setp.eq.and.u32 %p0, %t, 0, %p0; @%p0 bar.sync 0;"
            "barrier.cluster.arrive; barrier.cluster.wait;",
            "can never reach"}}) {
    const std::string message = message_of(fault, start + body, setup);
    CHECK_MESSAGE(message.find(part) != std::string::npos, message);
  }
}

TEST_CASE("a block that meets at its barrier for long is not taken for a deadlock") {
  const std::string body = R"(
    .shared .align 8 .b64 gate;
    setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 1;
    barrier.cluster.arrive; barrier.cluster.wait;
    setp.eq.u32 %p1, %b, 1; @%p1 bra wait;
    mov.u32 %r1, 0;
    work: bar.sync 0; add.u32 %r1, %r1, 1; setp.lt.u32 %p2, %r1, 20000; @%p2 bra work;
    mov.u32 %r0, gate; mapa.shared::cluster.u32 %r0, %r0, 1;
    @%p0 mbarrier.arrive.shared::cluster.b64 _, [%r0];
    exit;
    wait: mbarrier.try_wait.parity.shared.b64 %p2, [gate], 0; @!%p2 bra wait;
    st.global.u32 [%own], 1;)";
  CHECK(words_after(body, {.grid = {2, 1, 1}, .block = {1024, 1, 1}, .cluster = Extent{2, 1, 1}})
            .back() == 1);
}

TEST_CASE("a generic address does not wrap") {
  const std::string body =
      ".shared .u32 s; cvta.shared.u64 %rd0, s; add.u64 %rd0, %rd0, 0x100000000;"
      "ld.u32 %r0, [%rd0];";
  CHECK(message_of(fault, body).ends_with("out of bounds"));
}

TEST_CASE("a wait for a write that never comes is stopped, and one that gives up is not") {
  const auto wait = [](const std::string& count) {
    return "again: ld.volatile.global.u32 %r0, [%array+32];" + count +
           "setp.eq.and.u32 %p0, %r0, 0, !%p1; @%p0 bra again; st.global.u32 [%own], %r1;";
  };
  const Setup setup{.grid = {2, 1, 1}, .block = {1, 1, 1}, .words = 9};
  CHECK(message_of(fault, wait("add.u32 %r1, %r1, 1; rem.u32 %r1, %r1, 7;"), setup)
            .find("neither the device nor the host makes") != std::string::npos);
  CHECK(words_after(wait("add.u32 %r1, %r1, 1; setp.eq.u32 %p1, %r1, 100000;"), setup)[1] ==
        100000);
}

TEST_CASE("an endless wait for shared memory is stopped") {
  for (const std::string poll :
       {"ld.volatile.shared.u32 %r0, [s];", "atom.shared.cas.b32 %r0, [s], 1, 2;"}) {
    const std::string body =
        ".shared .u32 s; again:" + poll + "setp.eq.u32 %p0, %r0, 0; @%p0 bra again;";
    CHECK(message_of(fault, body, {.block = {1, 1, 1}}).ends_with("nor the host makes"));
  }
}

TEST_CASE("the stack may be filled to its last byte, by calls and by alloca") {
  const auto outcome = [](std::uint32_t limit, const std::string& allocated) {
    const std::string text = ".func f() { .reg .b64 %a; alloca.u64 %a, " + allocated + "; ret; }";
    Memory memory;
    Program program(memory, ptx::parse(module_of(text + kernel_of("call f; call f;")), "test.ptx"));
    const std::array<std::byte, 8> parameters{};
    const std::array<std::uint32_t, 2> frames{32, 160};
    const Launch launch{.parameters = parameters, .frame_bytes = frames, .stack_bytes = limit};
    return Processor(1).complete(memory, *program.find_kernel("test"), launch).kind;
  };
  CHECK(outcome(192, "0") == Outcome::Kind::done);
  CHECK(outcome(176, "0") == Outcome::Kind::stack_overflow);
  CHECK(outcome(1024, "832") == Outcome::Kind::done);
  CHECK(outcome(1024, "833") == Outcome::Kind::stack_overflow);
}

// Windows refuses an allocation that is larger than the machine's memory, even if it is not used.
TEST_CASE("addresses come round again, clean, past those that are still in use" *
          doctest::skip(!SAMEBROT_CAN_OVERCOMMIT)) {
  constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30;
  Memory memory;
  std::mt19937 random(5);
  std::vector<Address> kept;
  std::map<Address, unsigned> last_use;
  const auto claim = [&](std::uint64_t size) {
    const Address address = memory.allocate(size, Allocation::Kind::device);
    REQUIRE(address != 0);
    for (std::byte* end : {pointer_to(address), pointer_to(address + size - 1)}) {
      REQUIRE(std::exchange(*end, std::byte{1}) == std::byte{});
    }
    return address;
  };
  // The address space holds fewer than 2,100 of these.
  for (unsigned round = 0; round < 3000; ++round) {
    const Address large = claim(31 * gibibyte);
    REQUIRE(std::ranges::none_of(kept, [&](Address at) { return at - large < 31 * gibibyte; }));
    const auto [entry, is_new] = last_use.try_emplace(large, round);
    REQUIRE((is_new || round - std::exchange(entry->second, round) >= 100));
    const Address brief = claim(2 + random() % 5000);
    if (round % 50 == 0) kept.push_back(claim(2 + random() % 5000));
    REQUIRE((memory.release(large) && memory.release(brief)));
    REQUIRE(memory.describe(large + 8).ends_with("that was freed"));
  }
  for (const Address address : kept) CHECK(*pointer_to(address) == std::byte{1});
}

}  // namespace
}  // namespace samebrot::machine::test
