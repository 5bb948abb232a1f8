#include "checks/tally.hpp"

#include <cstring>

#include "machine/block.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::checks {
namespace {

// As in "argument 2", for the first that points into it.
std::string role_of(const Buffer& buffer, const machine::Grid& grid) {
  const std::vector<machine::Parameter>& parameters = grid.kernel.parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const auto [offset, size] = parameters[index];
    Address pointer = 0;
    for (std::uint32_t at = 0; at + sizeof pointer <= size; at += sizeof pointer) {
      std::memcpy(&pointer, &grid.launch.parameters[offset + at], sizeof pointer);
      if (buffer.holds(pointer)) return "argument " + std::to_string(index + 1);
    }
  }
  return "";
}

}  // namespace

std::string Tally::name_memory(const WarpEvent& event, Space space, Address address) const {
  if (space == Space::local) return "local memory";
  if (space == Space::shared) {
    const Root* variable = sites->shared_variable_at(address);
    return "shared memory" + (variable == nullptr ? "" : ' ' + name_variable(*variable));
  }
  const std::shared_ptr<Buffer> buffer = buffers->find(address);
  return buffer ? buffer->description(role_of(*buffer, event.state->block->grid)) : "global memory";
}

std::string name_thread(const WarpEvent& event, unsigned thread) {
  return machine::name_thread(event.state->block->warps[thread / warp_size], thread % warp_size);
}

std::string name_thread(const WarpEvent& event, unsigned thread, std::uint64_t block) {
  const machine::Grid& grid = event.state->block->grid;
  if (grid.launch.grid == machine::Extent{1, 1, 1}) return name_thread(event, thread);
  return name_thread(event, thread) + " of block " +
         machine::extent_text(machine::index_of_block(grid, block));
}

// A kernel's own variable has the kernel's whole signature before its name.
std::string name_variable(const Root& variable) {
  if (variable.has_aliases) return "`extern __shared__`";
  const std::string symbol = variable.name.substr(0, variable.name.find("_$_"));
  std::string name = ptx::demangle(ptx::without_file_mark(symbol)).value_or(symbol);
  if (!symbol.starts_with("_Z")) name = symbol;
  const std::size_t scope = name.rfind("::");
  return '`' + (scope == name.npos ? name : name.substr(scope + 2)) + '`';
}

}  // namespace samebrot::checks
