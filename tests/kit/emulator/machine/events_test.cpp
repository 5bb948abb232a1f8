// What listeners hear of a launch, and launches that pause.
#include <doctest/doctest.h>

#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include "ptx/parser.hpp"
#include "rig.hpp"

namespace samebrot::machine::test {
namespace {

using Lines = std::vector<std::string>;

/// Keeps a line for each event, by the block.
struct Diary final : KernelListener {
  explicit Diary(Wants given) { wants = given; }

  void note(std::uint64_t block, const std::string& line) {
    const std::scoped_lock lock(mutex);
    blocks[block].push_back(line);
  }

  void note(const WarpEvent& event, const std::string& deed) {
    note(event.block, "warp " + std::to_string(event.warp) + ", " +
                          std::to_string(std::popcount(event.lanes)) + " lanes: " + deed);
  }

  void block_starts(std::uint64_t block, Extent /*index*/) override { note(block, "starts"); }
  void block_ends(std::uint64_t block) override { note(block, "ends"); }

  void counted(std::uint64_t block, std::uint64_t count) override {
    note(block, std::to_string(count) + " instructions");
  }

  void accessed(const AccessEvent& event) override {
    constexpr std::array kinds{"load", "store", "atomic"};
    constexpr std::array spaces{"generic", "global", "shared", "local", "parameter", "constant"};
    const Address last = event.addresses[31 - std::countl_zero(event.lanes)];
    note(event, std::string(kinds.at(static_cast<std::size_t>(event.kind))) + " " +
                    std::to_string(event.size) + " " +
                    spaces.at(static_cast<std::size_t>(event.space)) + " to " +
                    std::to_string(event.space == Space::global ? last % 512 : last) +
                    order_of(event));
  }

  void fenced(const WarpEvent& event) override {
    note(event, event.site().opcode + order_of(event));
  }

  void met_barrier(const BarrierEvent& event) override {
    constexpr std::array deeds{"initialises ", "arrives at ", "completes ", "passes "};
    const int lane = std::countr_zero(event.lanes);
    note(event,
         deeds.at(static_cast<std::size_t>(event.deed)) +
             (event.kind == BarrierEvent::Kind::block ? "barrier " + std::to_string(event.number)
              : event.kind == BarrierEvent::Kind::warp
                  ? "mask " + std::to_string(event.members[lane])
                  : "mbarrier " + std::to_string(event.addresses[lane])));
  }

  void barrier_opens(std::uint32_t number, std::uint32_t warps, bool all) override {
    note(0, "barrier " + std::to_string(number) + " opens for " + (all ? "all " : "") +
                std::to_string(std::popcount(warps)) + " warps");
  }

  void allocated(const WarpEvent& event, Address /*first*/, std::uint64_t size) override {
    note(event, "malloc " + std::to_string(size));
  }
  void freeing(const WarpEvent& event, Address /*first*/) override { note(event, "free"); }

  bool follows(std::uint64_t first, unsigned count) override { return 1 - first < count; }
  void computed(const ComputeEvent& event) override {
    if (event.float_bits != 0)
      note(event, event.site().opcode + (" " + std::to_string(event.results[0])));
  }

  static std::string order_of(const WarpEvent& event) {
    if (event.ordering == ptx::Ordering::release && event.scope == ptx::ThreadScope::gpu)
      return ", released to the GPU";
    return event.ordering == ptx::Ordering::sc && event.scope == ptx::ThreadScope::cta
               ? ", in the block"
               : "";
  }

  std::mutex mutex;
  std::map<std::uint64_t, Lines> blocks;
};

Lines heard(const std::string& body, Wants wants, Setup setup = {}) {
  Diary diary(wants);
  setup.listeners = {&diary};
  words_after(body, setup);
  return diary.blocks[0];
}

}  // namespace

TEST_CASE("accesses are heard a warp at a time, in their own space") {
  const std::string body = R"(
    .shared .align 4 .b8 tile[128]; .local .align 8 .b8 own[8];
    st.local.u64 [own], %own; ld.local.u64 %rd1, [own];
    ld.global.u64 %rd1, [%array+8];
    cvta.shared.u64 %rd0, tile; setp.lt.u32 %p0, %t, 8; selp.u64 %rd0, %rd0, %own, %p0;
    st.u16 [%rd0+2], 1;
    atom.release.gpu.global.add.u32 %r0, [%array], 1;
    cp.async.ca.shared.global [tile+4], [%array+12], 4;)";
  Lines lines = heard(body, {.reads = true, .writes = true});
  CHECK(lines.size() == 6 + 2 * 32);
  lines.resize(8);
  CHECK(lines ==
        Lines{"warp 0, 32 lanes: store 8 local to 64", "warp 0, 32 lanes: load 8 local to 64",
              "warp 0, 32 lanes: load 8 global to 8", "warp 0, 8 lanes: store 2 shared to 1026",
              "warp 0, 24 lanes: store 2 global to 126",
              "warp 0, 32 lanes: atomic 4 global to 0, released to the GPU",
              "warp 0, 1 lanes: load 4 global to 12", "warp 0, 1 lanes: store 4 shared to 1028"});
  CHECK(heard(body, {.writes = true, .only_global = true}).size() == 2);
  CHECK(heard(body, {.writes = true, .only_global = true, .lane_by_lane = true}).size() == 24 + 32);
  CHECK(heard(body, {}).empty());
}

TEST_CASE("a bulk copy is heard in aligned pieces, before it arrives at its barrier") {
  const std::string body = R"(.shared .align 16 .b8 tile[48];
    mbarrier.init.shared.b64 [tile+32], 1; mbarrier.expect_tx.shared.b64 [tile+32], 32;
    cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [tile], [%array+16], 32, [tile+32];
    cp.async.bulk.global.shared::cta.bulk_group [%array], [tile+16], 16;)";
  const std::string lane = "warp 0, 1 lanes: ";
  CHECK(heard(body, {.reads = true, .writes = true, .order = true},
              {.block = {1, 1, 1}, .words = 128}) ==
        Lines{"starts", lane + "initialises mbarrier 1056", lane + "load 16 global to 16",
              lane + "store 16 shared to 1024", lane + "load 16 global to 32",
              lane + "store 16 shared to 1040", lane + "arrives at mbarrier 1056",
              lane + "load 16 shared to 1040", lane + "store 16 global to 0", "ends"});
}

TEST_CASE("a load that overwrites its address is heard at that address") {
  CHECK(heard("add.u64 %rd0, %array, 16; ld.global.u64 %rd0, [%rd0];", {.reads = true}) ==
        Lines{"warp 0, 32 lanes: load 8 global to 16"});
}

TEST_CASE("an instruction counts once for each warp that reaches it") {
  const auto count = [](int turns, std::uint32_t threads) {
    const std::string loop = "again: add.u32 %r0, %r0, 1; bar.sync 0; setp.lt.u32 %p0, %r0, " +
                             std::to_string(turns) + "; @%p0 bra again;";
    return std::stoi(heard(loop, {.counts = true}, {.block = {threads, 1, 1}}).at(0));
  };
  CHECK(count(30, 1) - count(20, 1) == 40);
  CHECK(count(30, 32) == count(30, 1));
  CHECK(count(30, 33) == 2 * count(30, 1));
}

TEST_CASE("no warp passes a barrier before all have arrived") {
  CHECK(heard("fence.sc.cta; bar.sync 3;", {.order = true}, {.block = {40, 1, 1}}) ==
        Lines{"starts", "warp 0, 32 lanes: fence.sc.cta, in the block",
              "warp 0, 32 lanes: arrives at barrier 3",
              "warp 1, 8 lanes: fence.sc.cta, in the block",
              "warp 1, 8 lanes: arrives at barrier 3", "barrier 3 opens for all 2 warps", "ends"});
  const std::string apart = R"(setp.eq.u32 %p0, %t, 0; @%p0 bra other;
    bar.warp.sync 7; ret;
    other: bar.warp.sync 7;)";
  CHECK(
      heard(apart, {.order = true}, {.block = {3, 1, 1}}) ==
      Lines{"starts", "warp 0, 1 lanes: passes mask 7", "warp 0, 2 lanes: passes mask 7", "ends"});
  const std::string in_memory = R"(.shared .b64 meeting;
    mbarrier.init.shared.b64 [meeting], 1; mbarrier.test_wait.parity.shared.b64 %p0, [meeting], 0;
    mbarrier.arrive.shared.b64 %rd0, [meeting]; mbarrier.test_wait.shared.b64 %p0, [meeting], %rd0;)";
  CHECK(heard(in_memory, {.order = true}, {.block = {1, 1, 1}}) ==
        Lines{"starts", "warp 0, 1 lanes: initialises mbarrier 1024",
              "warp 0, 1 lanes: arrives at mbarrier 1024",
              "warp 0, 1 lanes: completes mbarrier 1024", "warp 0, 1 lanes: passes mbarrier 1024",
              "ends"});
}

TEST_CASE("a kernel's malloc and free are heard") {
  const Setup setup{.block = {1, 1, 1},
                    .declarations =
                        ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func "
                        "free(.param .b64 p);"};
  const std::string body = R"(.param .b64 word; st.param.b64 [word], 24;
    call (word), malloc, (word); call free, (word);)";
  CHECK(heard(body, {.order = true}, setup) ==
        Lines{"starts", "warp 0, 1 lanes: malloc 24", "warp 0, 1 lanes: free", "ends"});
}

TEST_CASE("a block is followed together with its cluster") {
  Diary values({.computations = true});
  words_after("cvt.rn.f32.u32 %f0, %b;",
              {.grid = {6, 1, 1}, .listeners = {&values}, .cluster = Extent{3, 1, 1}});
  CHECK(values.blocks.size() == 3);
  CHECK(values.blocks[2].size() == 1);
}

TEST_CASE("each of several listeners hears what it wants, alike on any number of threads") {
  const std::string body = R"(cvt.rn.f32.u32 %f0, %b; st.global.f32 [%own], %f0; bar.sync 0;
    atom.global.exch.b32 %r0, [%array], %i;)";
  const auto hear_on = [&](unsigned threads) {
    Diary stores({.writes = true}), order({.order = true}), values({.computations = true});
    words_after(body, {.grid = {200, 1, 1},
                       .block = {64, 1, 1},
                       .threads = threads,
                       .listeners = {&stores, &order, &values}});
    CHECK(stores.blocks.size() == 200);
    CHECK(stores.blocks[199].size() == 4);
    CHECK(order.blocks[199].size() == 4);
    // Those of all blocks' barriers come in any order.
    CHECK(std::erase(order.blocks[0], "barrier 0 opens for all 2 warps") == 200);
    CHECK(values.blocks.size() == 1);
    CHECK(values.blocks[1].back() == "warp 1, 32 lanes: cvt.rn.f32.u32 1065353216");
    return std::array{stores.blocks, order.blocks};
  };
  CHECK(hear_on(1) == hear_on(4));
}

TEST_CASE("a launch that fills the card and waits pauses, and then goes on in its order") {
  constexpr std::uint32_t blocks = 300;
  const std::string body =
      R"(again: ld.volatile.global.u32 %r0, [%array]; setp.eq.u32 %p0, %r0, 0; @%p0 bra again;
    atom.global.add.u32 %r0, [%array+4], 1; st.global.u32 [%own+8], %r0;)";
  for (const unsigned threads : {1U, 4U}) {
    Memory memory;
    Program program(memory, ptx::parse(module_of(kernel_of(body)), "test.ptx"));
    const Address array =
        memory.allocate(sizeof(std::uint32_t) * (blocks + 2), Allocation::Kind::pinned);
    Launch launch{{blocks, 1, 1}, {1, 1, 1}, 0, std::as_bytes(std::span(&array, 1))};
    launch.blocks_per_multiprocessor = [] { return 1; };
    Processor processor(threads);
    Run run(memory, *program.find_kernel("test"), launch);
    CHECK(processor.resume(run) == Pause::waiting);
    Pause pause = Pause::polling;
    while (pause == Pause::polling) pause = processor.resume(run);
    CHECK(pause == Pause::stuck);
    *pointer_to(array) = std::byte{1};
    while (pause != Pause::ended) pause = processor.resume(run);
    CHECK(run.finish().kind == Outcome::Kind::done);
    Words turns(blocks);
    std::memcpy(turns.data(), pointer_to(array + 8), 4 * turns.size());
    // The first block makes room for those that have not started, and the others then follow.
    CHECK(turns == table_of(blocks, [](unsigned block) {
            return block == 0 ? 0 : block < 132 ? block + blocks - 132 : block - 131;
          }));
  }
}

}  // namespace samebrot::machine::test
