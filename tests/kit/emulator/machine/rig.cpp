#include "rig.hpp"

#include <doctest/doctest.h>

#include <cstring>

#include "ptx/parser.hpp"

namespace samebrot::machine::test {

Result run(const std::string& body, const Setup& setup) {
  Memory memory;
  std::string text = module_of(setup.declarations + kernel_of(body));
  if (!setup.other_module.empty()) text += module_of(setup.other_module);
  Program program(memory, ptx::parse(text, "test.ptx"));

  Words words(setup.words != 0 ? setup.words : std::size_t{setup.grid[0]} * setup.block[0]);
  const std::size_t bytes = words.size() * sizeof words[0];
  const Address array = memory.allocate(bytes, Allocation::Kind::device);
  Heap heap(8U << 20U);
  const Launch launch{setup.grid, setup.block, setup.dynamic_shared_bytes,
                      std::as_bytes(std::span(&array, 1)), &heap};
  Outcome outcome = Processor(memory, setup.threads).run(*program.find_kernel("test"), launch);
  std::memcpy(words.data(), bytes_at(array), bytes);
  return {std::move(outcome), std::move(words)};
}

Words words_after(const std::string& body, const Setup& setup) {
  const Result result = run(body, setup);
  INFO(result.outcome.message);
  REQUIRE(result.outcome.kind == Outcome::Kind::done);
  return result.words;
}

std::string message_of(Outcome::Kind kind, const std::string& body, const Setup& setup) {
  const Result result = run(body, setup);
  INFO(result.outcome.message);
  REQUIRE(result.outcome.kind == kind);
  return result.outcome.message;
}

}  // namespace samebrot::machine::test
