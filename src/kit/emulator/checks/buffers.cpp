#include "checks/buffers.hpp"

#include <mutex>

#include "device/host.hpp"
#include "ptx/line_table.hpp"
#include "ptx/symbol.hpp"
#include "ptx/toolchain_header.hpp"

namespace samebrot::checks {

Buffer::Buffer(Allocation allocation) : Allocation(std::move(allocation)) {
  if (!is_hosts()) written.emplace(size, kind == Kind::variable);
}

std::string Buffer::description(const std::string& role) const {
  const std::string memory = kind == Kind::managed ? "managed memory"
                             : is_hosts()          ? "pinned memory"
                                                   : "global memory";
  if (!name.empty()) return memory + " `" + ptx::readable_name(name) + "`";
  static auto& mutex = *new std::mutex;
  const std::scoped_lock lock(mutex);
  if (!maker) maker = place_of_calls(calls);
  return memory + " (" + (role.empty() ? "" : role + ": ") +
         (number == 0 ? "a kernel's allocation" : "allocation " + std::to_string(number) + ",") +
         " of " + with_commas(size) + (size == 1 ? " byte" : " bytes") +
         (maker->line == 0 ? "" : ", from " + maker->text) + ")";
}

Place place_of_calls(const std::vector<void*>& calls) {
  for (const device::Frame& frame : device::callers(calls)) {
    const std::optional<std::string> text = device::source_line(frame);
    if (!text) break;
    const std::size_t colon = text->rfind(':');
    const std::string file = text->substr(0, colon);
    if (!ptx::is_toolchain_header(file, file))
      return {*text, file, ptx::parse_number(text->substr(colon + 1)).value_or(0)};
  }
  return {};
}

void Buffers::add(machine::Address address, std::vector<void*> calls) {
  const auto allocation = memory_.find(address);
  if (!allocation) return;
  auto buffer = std::make_shared<Buffer>(*allocation);
  buffer->calls = std::move(calls);
  const std::unique_lock lock(mutex_);
  if (buffer->kind != Buffer::Kind::heap) buffer->number = ++allocations_;
  all_[address] = std::move(buffer);
}

void Buffers::remove(machine::Address address) {
  const std::unique_lock lock(mutex_);
  all_.erase(address);
}

void Buffers::forget_variables() {
  const std::unique_lock lock(mutex_);
  std::erase_if(all_, [](const auto& entry) {
    return entry.second->kind == Buffer::Kind::variable || !entry.second->name.empty();
  });
}

std::shared_ptr<Buffer> Buffers::find(machine::Address address) {
  {
    const std::shared_lock lock(mutex_);
    const auto after = all_.upper_bound(address);
    if (after != all_.begin() && std::prev(after)->second->holds(address))
      return std::prev(after)->second;
  }
  // No event tells of a variable.
  const auto allocation = memory_.find(address);
  if (!allocation || (allocation->name.empty() && allocation->kind != Buffer::Kind::variable))
    return nullptr;
  auto buffer = std::make_shared<Buffer>(*allocation);
  // One without a name is a launch's own, and ends with it.
  if (allocation->name.empty()) return buffer;
  const std::unique_lock lock(mutex_);
  return all_.emplace(allocation->address, std::move(buffer)).first->second;
}

}  // namespace samebrot::checks
