// The rewriting may change how results round, and nothing else. So on small whole numbers, where
// nothing rounds, random control flow and reuse of registers must give the same with it as without.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <string>

#include "machine/launch.hpp"
#include "ptx/parser.hpp"
#include "ptxas/rewrite.hpp"

namespace samebrot::ptxas {
namespace {

constexpr unsigned registers = 8, lanes = 32;

class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string kernel() {
    std::string text = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry test(.param .u64 array) {
  .reg .f32 %f<8>, %once<64>; .reg .b32 %t, %r, %turn<64>; .reg .b64 %own; .reg .pred %p;
  ld.param.u64 %own, [array]; mov.u32 %t, %tid.x; mad.wide.u32 %own, %t, 32, %own;
)";
    for (unsigned index = 0; index < registers; ++index) {
      text += "rem.u32 %r, %t, " + std::to_string(index + 2) + "; cvt.rn.f32.u32 %f" +
              std::to_string(index) + ", %r;\n";
    }
    text += statements(6, 2);
    for (unsigned index = 0; index < registers / 2; ++index) {
      text += "st.global.f32 [%own + " + std::to_string(4 * index) + "], %f" +
              std::to_string(index) + ";\n";
    }
    return text + "ret;\n}\n";
  }

 private:
  unsigned below(unsigned count) { return static_cast<unsigned>(random_() % count); }
  std::string any() { return "%f" + std::to_string(below(registers)); }
  std::string fresh(const char* prefix) { return prefix + std::to_string(names_++); }

  std::string test() {
    return "and.b32 %r, %t, " + std::to_string(1U << below(5)) + "; setp.eq.u32 %p, %r, 0;\n";
  }

  // Products are by 2 or by a number from -1 to 1, so that values stay small.
  std::string multiply(const std::string& result) {
    const std::string factor = any();
    if (below(2) == 0) return "mul.f32 " + result + ", " + factor + ", 0f40000000;\n";
    const std::string other = any();
    return "{ .reg .f32 k; min.f32 k, " + other + ", 0f3F800000; max.f32 k, k, 0fBF800000; " +
           "mul.f32 " + result + ", k, " + factor + "; }\n";
  }

  std::string instruction(const char* opcode, unsigned sources) {
    std::string text = opcode + (' ' + any());
    while (sources-- > 0) text += ", " + any();
    return text + ";\n";
  }

  std::string loop(const std::string& turn, const std::string& body) {
    const std::string label = fresh("L");
    return "mov.u32 " + turn + ", 0;\n" + label + ":\n" + body + "add.u32 " + turn + ", " + turn +
           ", 1; setp.lt.u32 %p, " + turn + ", 2; @%p bra " + label + ";\n";
  }

  // A register with one writer, which only the first turn reaches.
  std::string kept_from_first_turn() {
    const std::string turn = fresh("%turn"), product = fresh("%once"), kept = fresh("%once");
    const std::string label = fresh("L"), source = any(), sum = any();
    return loop(turn, "mul.f32 " + product + ", " + source + ", 0f40000000; add.f32 " + source +
                          ", " + source + ", 0f3F800000; setp.ne.u32 %p, " + turn +
                          ", 0; @%p bra " + label + "; mov.f32 " + kept + ", " + product + ";\n" +
                          label + ":\n") +
           "add.f32 " + sum + ", " + sum + ", " + kept + ";\n";
  }

  std::string multiply_and_add(unsigned depth) {
    std::string text = multiply("%f7");
    text += statement(depth);
    const std::string result = any();
    return text + "sub.f32 " + result + ", " + any() + ", %f7; mov.f32 %f7, 0f40400000;\n";
  }

  std::string statement(unsigned depth) {
    const unsigned kind = below(depth == 0 || names_ > 50 ? 10 : 13);
    if (kind == 0) return multiply(any());
    if (kind < 3) return multiply_and_add(depth);
    if (kind < 7) return instruction(kind < 5 ? "add.f32" : "sub.f32", 2);
    if (kind < 9) return instruction(kind == 7 ? "neg.f32" : "mov.f32", 1);
    if (kind == 12) return kept_from_first_turn();
    const std::string name = kind == 9 ? "" : fresh(kind == 10 ? "L" : "%turn");
    const std::string body = kind == 9 ? instruction("add.f32", 2) : statements(3, depth - 1);
    if (kind == 11) return loop(name, body);
    return test() + (kind == 9 ? "@%p " + body : "@%p bra " + name + ";\n" + body + name + ":\n");
  }

  std::string statements(unsigned count, unsigned depth) {
    std::string text;
    while (count-- > 0) text += statement(depth);
    return text;
  }

  std::mt19937 random_;
  unsigned names_ = 0;
};

using Results = std::array<float, std::size_t{registers} * lanes>;

Results results_of(std::vector<ptx::Module> modules) {
  machine::Memory memory;
  machine::Program program(memory, std::move(modules));
  Results results{};
  const machine::Address array = memory.allocate(sizeof results, machine::Allocation::Kind::device);
  machine::Launch launch;
  launch.block = {lanes, 1, 1};
  launch.parameters = std::as_bytes(std::span(&array, 1));
  const auto outcome = machine::Processor(1).complete(memory, *program.find_kernel("test"), launch);
  REQUIRE_MESSAGE(outcome.kind == machine::Outcome::Kind::done, outcome.message);
  std::memcpy(results.data(), machine::pointer_to(array), sizeof results);
  return results;
}

TEST_CASE("exact arithmetic gives the same after the rewriting") {
  constexpr unsigned kernels = 2000;
  unsigned fused = 0;
  for (unsigned seed = 0; seed < kernels; ++seed) {
    const std::string text = Writer(seed).kernel();
    const Results plain = results_of(ptx::parse(text, "test.ptx"));
    for (const Guess guess : {Guess::as_written, Guess::other_way}) {
      std::vector<ptx::Module> modules = ptx::parse(text, "test.ptx");
      ptx::Function& function = modules.front().functions.front();
      rewrite(function, {}, guess);
      fused += std::ranges::count(function.instructions, &ptx::opcode_of("fma.rn.f32"),
                                  &ptx::Instruction::opcode) > 0;
      REQUIRE_MESSAGE(results_of(std::move(modules)) == plain, text);
    }
  }
  CHECK(fused > kernels / 4);
}

TEST_CASE("x - 2 * x is -x, and other multiples are fused") {
  std::vector<ptx::Module> modules = ptx::parse(R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry test(.param .u64 array) {
  .reg .f32 %x, %two, %three; .reg .b64 %out;
  ld.param.u64 %out, [array]; st.global.f32 [%out], 0f7F800000; ld.global.f32 %x, [%out];
  mul.f32 %two, %x, 0f40000000; sub.f32 %two, %x, %two; st.global.f32 [%out + 4], %two;
  mul.f32 %three, %x, 0f40400000; sub.f32 %three, %x, %three; st.global.f32 [%out + 8], %three;
  ret;
})",
                                                "test.ptx");
  rewrite(modules.front().functions.front(), {}, Guess::as_written);
  const Results results = results_of(std::move(modules));
  CHECK(results[1] == -results[0]);
  CHECK(std::isnan(results[2]));
}

TEST_CASE("a counter's product with a constant is in doubt") {
  for (const Guess guess : {Guess::as_written, Guess::other_way}) {
    std::vector<ptx::Module> modules = ptx::parse(R"(.version 8.0
.target sm_90
.func test() {
  .reg .f32 %i, %product, %sum; .reg .pred %p;
  mov.f32 %i, 0f00000000; ld.global.f32 %sum, [0];
L: mul.f32 %product, %i, 0f3E99999A; sub.f32 %sum, %sum, %product; st.global.f32 [0], %sum;
  add.f32 %i, %i, 0f3F800000; setp.lt.f32 %p, %i, 0f41000000; @%p bra L;
})",
                                                  "test.ptx");
    ptx::Function& function = modules.front().functions.front();
    CHECK(rewrite(function, {}, guess).has_value());
    CHECK(std::ranges::count(function.instructions, &ptx::opcode_of("fma.rn.f32"),
                             &ptx::Instruction::opcode) == (guess == Guess::as_written ? 1 : 0));
  }
}

}  // namespace
}  // namespace samebrot::ptxas
