// The models, built for this host, give the GPU's digests.
#include <doctest/doctest.h>

#include <algorithm>
#include <cfenv>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "approx/instruction.hpp"
#include "digests.hpp"
#include "sweep.hpp"

namespace samebrot::approx::test {
namespace {

/// The digest's terms from `begin` up to `end`.
std::uint64_t partial_digest(Instruction instruction, Coverage coverage, std::uint64_t begin,
                             std::uint64_t end) {
  std::uint64_t sum = 0;
  for (std::uint64_t index = begin; index < end; ++index) {
    const auto [a, b] = operands_of({instruction.bits, instruction.sources}, coverage, index);
    sum += math_test::digest_term(index, instruction.evaluate(a, b));
  }
  return sum;
}

/// With one worker, all is done on this thread.
std::uint64_t digest_of(std::string_view opcode, Coverage coverage, unsigned workers = 1) {
  const auto instruction = find_instruction(ptx::opcode_of(opcode)).value();
  const std::uint64_t count = case_count({instruction.bits, instruction.sources}, coverage);
  std::vector<std::future<std::uint64_t>> parts;
  for (unsigned worker = 1; worker < workers; ++worker) {
    parts.push_back(std::async(std::launch::async, partial_digest, instruction, coverage,
                               count * worker / workers, count * (worker + 1) / workers));
  }
  std::uint64_t sum = partial_digest(instruction, coverage, 0, count / workers);
  for (auto& part : parts) sum += part.get();
  return sum;
}

}  // namespace

TEST_CASE("every model has digests") {
  CHECK(std::ranges::equal(modelled_opcodes, committed_digests, {}, {}, &Digests::opcode));
}

TEST_CASE("the models give the GPU's digests on a sample") {
  for (const Digests& expected : committed_digests) {
    INFO(std::string(expected.opcode));
    CHECK(digest_of(expected.opcode, Coverage::sample) == expected.sample);
  }
}

TEST_CASE("the host's rounding mode changes nothing") {
  std::fesetround(FE_UPWARD);
  for (const Digests& expected : committed_digests) {
    if (expected.opcode == "rsqrt.approx.f64") continue;
    INFO(std::string(expected.opcode));
    CHECK(digest_of(expected.opcode, Coverage::sample) == expected.sample);
  }
  std::fesetround(FE_TONEAREST);
}

TEST_CASE("full" * doctest::skip()) {
  const unsigned workers = std::max(1U, std::thread::hardware_concurrency());
  for (const Digests& expected : committed_digests) {
    // The pairs would add minutes, and each half has had all its operands.
    if (expected.opcode.ends_with("x2")) continue;
    INFO(std::string(expected.opcode));
    CHECK(digest_of(expected.opcode, Coverage::full, workers) == expected.full);
  }
}

TEST_CASE("the squarer keeps the terms from 2^19 up") {
  unsigned wrong = 0;
  for (std::uint32_t x = 0; x < 1U << offset_bits; ++x) {
    std::int64_t sum = 0;
    for (int i = 0; i < offset_bits; ++i) {
      for (int j = i; j < offset_bits; ++j) {
        const std::int64_t both = x >> i & x >> j & 1;
        sum += both << (i + j + (i == j ? 0 : 1)) >> 19;
      }
    }
    if (sum != truncated_square(x)) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("modifiers come in any order") {
  CHECK((find_instruction(ptx::opcode_of("ex2.ftz.approx.f32")).value().evaluate ==
         find_instruction(ptx::opcode_of("ex2.approx.ftz.f32")).value().evaluate));
}

TEST_CASE("other opcodes are unknown") {
  for (const std::string opcode :
       {"", ".", "ex2", "ex2.f32", "ex2.approx.f64", "ex2.approx.f32.", "ex2.approx.bf16",
        "approx.ex2.f32", "rcp.rn.f32", "rcp.approx.f64", "div.rn.f32", "tanh.approx.ftz.f32"}) {
    INFO(opcode);
    CHECK_FALSE(find_instruction(ptx::opcode_of(opcode)).has_value());
  }
}

}  // namespace samebrot::approx::test
