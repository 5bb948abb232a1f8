// Memory that the program asks for and gives back, and the pools that it may come from.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "device/advice.hpp"
#include "device/context.hpp"

namespace samebrot::device {

/// Pools and graphs take the card's memory in pieces of this size.
inline constexpr std::uint64_t reserve_granule = 32U << 20U;

constexpr Handle default_pool(unsigned gpu) { return Handle{3 + gpu}; }

/// It only keeps accounts: no address is used again, so that a stale pointer is caught.
struct Pool {
  /// Gives back what is not in use, down to about `bytes`.
  void shrink_to(std::uint64_t bytes);

  /// 0 for no limit.
  std::uint64_t limit = 0;
  machine::Reach reach{};
  bool is_between_processes = false;
  std::array<int, 3> reuse_policies{1, 1, 1};
  std::uint64_t release_threshold = 0, used = 0, most_used = 0, reserved = 0, most_reserved = 0;
};

/// What is known of an allocation that the program made, beyond what Memory does.
struct Holding {
  unsigned host_flags = 0;
  Handle pool = Handle::none;
  const Context* context = nullptr;
};

class Allocations {
 public:
  using Kind = machine::Allocation::Kind;

  Allocations();

  /// 0 for no bytes.
  Address allocate(Device& device, std::uint64_t size, Kind kind, Holding holding);
  /// Of the program's own memory.
  void adopt(Device& device, Address address, std::uint64_t size, Holding holding);
  /// The program gives up an allocation of one of these kinds. It is there until the command runs.
  Free give_up(Device& device, Address address, std::initializer_list<Kind> kinds);
  void release(Device& device, const Free& free, Occasion occasion = {});
  /// Both, for memory that no command needs.
  void free_now(Device& device, Address address, std::initializer_list<Kind> kinds);
  /// As after each wait.
  void shrink_pools();
  /// Frees all of its own but what is from a pool.
  void reset(Device& device, const Context& context);

  std::map<Address, Holding> holdings;
  std::map<Handle, Pool> pools;
  /// These two are by GPU. The second is what has been given up, and is not yet released.
  std::array<Handle, most_gpus> current_pools{};
  std::array<std::uint64_t, most_gpus> promised_bytes{};
  /// By the start of a managed allocation or variable.
  std::map<Address, Advice> advice;
};

std::uint64_t free_bytes(const Device& device, unsigned gpu);
/// Also finds a graph's memory that a command has yet to allocate. Mappings that follow one another
/// count as one.
std::optional<machine::Allocation> find_allocation(const Device& device, Address address);
bool is_managed(const Device& device, const machine::Allocation& allocation);

/// Tells the listeners of the allocation at that address.
void announce_memory(Device& device, void (Listener::*event)(const MemoryEvent&), Address address,
                     Occasion occasion = {});

}  // namespace samebrot::device
