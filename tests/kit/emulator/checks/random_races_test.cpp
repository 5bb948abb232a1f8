// Seeded programs of accesses, barriers and flags, judged by the checks and by a plain checker.
#include <doctest/doctest.h>

#include <algorithm>
#include <random>
#include <string>

#include "checks/launch_checks.hpp"
#include "plain_checker.hpp"
#include "ptx/parser.hpp"
#include "rig.hpp"

namespace samebrot::checks::test {
namespace {

using std::to_string;

constexpr unsigned data_bytes = 2048, most_flags = 16;

class RandomProgram {
 public:
  RandomProgram(std::uint32_t seed, bool is_cluster)
      : random_(seed), is_cluster_(is_cluster), is_shared_(below(2) == 0), size_(1U << below(5)) {
    text = ".shared .align 16 .b8 tile[" + to_string(data_bytes) +
           "]; mov.u64 %rd1, tile;\n"
           // No two threads store the same byte.
           "mad.lo.u32 %r1, %i, 0x01010101, 0x01010101;\n";
    const std::string meeting = "barrier.cluster.arrive; barrier.cluster.wait;";
    if (is_cluster) add(meeting);
    for (unsigned left = 2 + below(3); left != 0; --left) {
      add_access();
      for (unsigned meetings = below(3); meetings != 0; --meetings) add_meeting();
    }
    if (is_cluster) add(meeting);
  }

  std::string text;

 private:
  unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(static_cast<unsigned>(values.size()))];
  }
  unsigned some_thread() { return one_of({0U, 1U, 17U, 33U, 64U, 65U, 128U}); }

  void add(const std::string& line) {
    text += ".loc 1 " + to_string(++line_) + " 0\n" + line + '\n';
  }

  void add_access() {
    last_thread_ = below(3) == 0 ? some_thread() : last_thread_;
    add(one_of<std::string>(
            {"setp.eq.u32 %p0, %i, " + to_string(last_thread_), "setp.lt.u32 %p0, %i, 16",
             "setp.eq.u32 %p0, %i, " + to_string(last_thread_), "setp.lt.u32 %p0, %i, 64",
             "setp.eq.u32 %p0, %t, 0", "setp.eq.u32 %p0, %t, %t"}) +
        ';');
    const unsigned kind = below(5), size = kind == 4 ? 4 : below(4) == 0 ? 1U << below(4) : size_;
    add(one_of<std::string>({"mov.u32 %r0, %i", "mov.u32 %r0, %i",
                             "xor.b32 %r0, %i, " + to_string(1U << below(7)), "add.u32 %r0, %i, 1",
                             "mov.u32 %r0, 0", "shr.u32 %r0, %i, 3"}) +
        ';');
    add("mul.wide.u32 %rd0, %r0, " + to_string(size) + "; and.b64 %rd0, %rd0, " +
        to_string(data_bytes - 1) + "; add.u64 %rd0, %rd0, " + (is_shared_ ? "%rd1;" : "%array;"));
    const bool is_remote = is_cluster_ && is_shared_ && below(2) == 0;
    if (is_remote) {
      add(one_of<std::string>({"mov.u32 %r0, 1", "add.u32 %r0, %b, 1", "mov.u32 %r0, %t"}) +
          "; rem.u32 %r0, %r0, 3; mapa.shared::cluster.u64 %rd0, %rd0, %r0;");
    }
    const std::string space = is_remote ? ".shared::cluster" : is_shared_ ? ".shared" : ".global";
    const std::string type =
        size <= 4 ? ".u" + to_string(8 * size) : ".v" + to_string(size / 4) + ".u32";
    const auto registers = [&](const std::string& name) {
      return size <= 4   ? name
             : size == 8 ? '{' + name + ',' + name + '}'
                         : '{' + name + ',' + name + ',' + name + ',' + name + '}';
    };
    add(kind == 4  ? "@%p0 red.relaxed" + some_scope() + space + ".or.b32 [%rd0], 0;"
        : kind < 2 ? "@%p0 st" + space + type + " [%rd0], " + registers("%r1") + ';'
                   : "@%p0 ld" + space + type + ' ' + registers("%r2") + ", [%rd0];");
  }

  std::string some_scope() { return below(5) == 0 ? ".cta" : is_cluster_ ? ".cluster" : ".gpu"; }

  void add_meeting() {
    if (is_cluster_ && below(2) == 0) {
      add("barrier.cluster.arrive;");
      if (below(4) == 0) add_access();
      return add("barrier.cluster.wait;");
    }
    const unsigned kind = below(6);
    if (kind < 2) return add("bar.sync 0;");
    if (kind == 2) return add("bar.warp.sync -1;");
    if (kind == 3) return add("and.b32 %r3, %t, 16; shl.b32 %r3, 0xFFFF, %r3; bar.warp.sync %r3;");
    const unsigned from = std::exchange(last_thread_, some_thread());
    const std::string flag = "[%array+" + to_string(data_bytes + 4 * flags_++) + ']',
                      label = "L" + to_string(flags_);
    const auto fence = [&] { return below(6) == 0 ? "" : "fence.acq_rel" + some_scope() + ';'; };
    const std::string release = below(2) == 0 ? "st.release" : fence() + "st.relaxed";
    add("setp.ne.u32 %p1, %i, " + to_string(from) + "; @%p1 bra " + label + "a;");
    add(release + ".gpu.global.u32 " + flag + ", 1;");
    add(label + "a: setp.ne.u32 %p1, %i, " + to_string(last_thread_) + "; @%p1 bra " + label +
        "c;");
    const bool acquires = below(2) == 0;
    add(label + "b: ld" + (acquires ? ".acquire" : ".relaxed") + ".gpu.global.u32 %r4, " + flag +
        ';');
    add("setp.eq.u32 %p1, %r4, 0; @%p1 bra " + label + "b;");
    add((acquires ? "" : fence()) + label + "c:");
  }

  std::mt19937 random_;
  bool is_cluster_, is_shared_;
  unsigned size_, line_ = 0, flags_ = 0, last_thread_ = 0;
};

struct Verdicts {
  std::set<LinePair> of_checks, of_plain_checker;
};

class Judge {
 public:
  Verdicts judge(const std::string& body, bool is_cluster, bool has_plain_checker) {
    const std::string text =
        machine::test::module_of(machine::test::kernel_of(body)) + ".file 1 \"random.cu\"\n";
    machine::Program program(memory_, ptx::parse(text, "random.ptx"));
    const machine::Kernel& kernel = *program.find_kernel("test");
    const Address array =
        memory_.allocate(data_bytes + 4 * most_flags, machine::Allocation::Kind::managed);
    buffers_.add(array, {});
    const auto parameters = std::as_bytes(std::span(&array, 1));
    const device::Launch launch{{},
                                {PlainChecker::blocks, 1, 1},
                                {PlainChecker::threads_in_block, 1, 1},
                                0,
                                {parameters.begin(), parameters.end()}};
    checks_.start(std::make_shared<KernelSites>(kernel), launch, 1);
    PlainChecker plain(is_cluster);
    const std::array<machine::KernelListener*, 2> listeners{&checks_, &plain};
    machine::Launch settled{launch.grid, launch.block, 0, parameters};
    if (is_cluster) settled.cluster = launch.grid;
    settled.listeners = std::span(listeners).first(has_plain_checker ? 2 : 1);
    REQUIRE(processor_.complete(memory_, kernel, settled).message == "");
    Verdicts verdicts{{}, plain.races};
    for (const Finding& finding : checks_.take_findings()) {
      if (finding.hazard == Hazard::race)
        verdicts.of_checks.insert(std::minmax(finding.here.line, finding.there.line));
    }
    checks_.take_uses();
    checks_.end();
    buffers_.remove(array);
    memory_.release(array);
    return verdicts;
  }

 private:
  machine::Memory memory_;
  Buffers buffers_{memory_};
  LaunchChecks checks_{memory_, buffers_};
  machine::Processor processor_{3};
};

}  // namespace

TEST_CASE("the checks find a race where a plain checker does, and only at its lines") {
  constexpr std::uint32_t programs = 2200, without_clusters = 1500;
  Judge judge;
  std::uint32_t racy = 0;
  for (std::uint32_t seed = 0; seed < programs; ++seed) {
    const bool is_cluster = seed >= without_clusters;
    const RandomProgram program(seed, is_cluster);
    INFO("seed ", seed, ":\n", program.text);
    const auto [found, expected] = judge.judge(program.text, is_cluster, true);
    racy += expected.empty() ? 0 : 1;
    for (const std::set<LinePair>& each :
         {found, judge.judge(program.text, is_cluster, false).of_checks}) {
      CHECK(each.empty() == expected.empty());
      CHECK(std::ranges::includes(expected, each));
    }
  }
  CHECK(racy > programs / 4);
  CHECK(racy < programs * 3 / 4);
}

// CUDA 12.4 cannot compile it as a scenario.
TEST_CASE("a relaxed arrival at an mbarrier orders only what a fence has") {
  const auto races_with = [](const std::string& fence) {
    const std::string body = R"(
      .shared .align 8 .b64 gate, word;
      setp.eq.u32 %p0, %t, 0; @%p0 mbarrier.init.shared.b64 [gate], 1; bar.sync 0;
      @%p0 st.shared.u32 [word], 1;)" +
                             fence + R"(
      @%p0 mbarrier.arrive.relaxed.cta.shared.b64 _, [gate];
      wait: mbarrier.try_wait.parity.shared.b64 %p1, [gate], 0; @!%p1 bra wait;
      ld.shared.u32 %r0, [word];)";
    return !Judge().judge(body, false, false).of_checks.empty();
  };
  CHECK(races_with(""));
  CHECK_FALSE(races_with("fence.acq_rel.cta;"));
}

}  // namespace samebrot::checks::test
