#include "rig.hpp"

#include <cstring>

#include "ptx/parser.hpp"

namespace samebrot::machine::test {

Result run(const std::string& body, const Setup& setup) {
  Memory memory;
  std::string text = module_of(setup.declarations + kernel_of(body));
  if (!setup.other_module.empty()) text += module_of(setup.other_module);
  std::vector<ptx::Module> modules = ptx::parse(text, "test.ptx");
  if (setup.edit != nullptr) setup.edit(modules.front().functions.back());
  Program program(memory, std::move(modules));

  Words words(setup.words != 0 ? setup.words : std::size_t{setup.grid[0]} * setup.block[0]);
  if (!setup.initial.empty()) words = setup.initial;
  const std::size_t bytes = words.size() * sizeof words[0];
  const Address array = memory.allocate(bytes, Allocation::Kind::device);
  std::memcpy(pointer_to(array), words.data(), bytes);
  Heap heap(8U << 20U);
  Launch launch{setup.grid, setup.block, setup.dynamic_shared_bytes,
                std::as_bytes(std::span(&array, 1)), &heap};
  launch.listeners = setup.listeners;
  launch.compiler = setup.compiler;
  launch.cluster = setup.cluster;
  Outcome outcome = Processor(setup.threads).complete(memory, *program.find_kernel("test"), launch);
  std::memcpy(words.data(), pointer_to(array), bytes);
  return {std::move(outcome), std::move(words)};
}

}  // namespace samebrot::machine::test
