// The program's allocations and variables, as the checks know them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <vector>

#include "checks/findings.hpp"
#include "checks/written_bytes.hpp"
#include "machine/memory.hpp"

namespace samebrot::checks {

struct Buffer : machine::Allocation {
  explicit Buffer(Allocation allocation);

  [[nodiscard]] bool holds(machine::Address byte) const { return byte - address < size; }
  /// Whether the host may touch it.
  [[nodiscard]] bool is_hosts() const {
    return kind == Kind::managed || kind == Kind::pinned || kind == Kind::registered;
  }
  /// As in "global memory (allocation 2, of 400 bytes, from main.cu:12)". `role` may add to that.
  [[nodiscard]] std::string description(const std::string& role = "") const;

  /// From 1, in the order of the program's calls; 0 for a variable or a kernel's own.
  std::uint64_t number = 0;
  /// The calls that made it, and their line once it has been asked for.
  std::vector<void*> calls;
  mutable std::optional<Place> maker;
  /// Nothing where the host may write unseen.
  std::optional<WrittenBytes> written;
};

/// The user's line among these calls of the host's, if the program has line tables for host code.
Place place_of_calls(const std::vector<void*>& calls);

/// Any thread may call any function.
class Buffers {
 public:
  explicit Buffers(const machine::Memory& memory) : memory_(memory) {}

  /// Of the allocation that starts there.
  void add(machine::Address address, std::vector<void*> calls);
  void remove(machine::Address address);
  void forget_variables();
  /// The one that holds this byte, or null.
  std::shared_ptr<Buffer> find(machine::Address address);

 private:
  const machine::Memory& memory_;
  std::shared_mutex mutex_;
  std::map<machine::Address, std::shared_ptr<Buffer>> all_;
  std::uint64_t allocations_ = 0;
};

}  // namespace samebrot::checks
