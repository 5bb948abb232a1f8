// The memory of graphs' allocation nodes. Its address is fixed when the node is made, and its bytes
// are there from that node's run until they are freed.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "device/commands.hpp"

namespace samebrot::device {

/// The addresses, which later nodes of one graph may use again.
struct Reservation {
  Reservation(Device& of, std::uint64_t bytes);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  Device& device;
  Address address;
  std::uint64_t size;
  Handle graph = Handle::none;
};

/// The accounts are those of the commands that have been queued, whether or not they have run.
class GraphMemory {
 public:
  std::shared_ptr<Reservation> reserve(Device& device, std::uint64_t size);
  /// The one that holds this byte, or null.
  [[nodiscard]] std::shared_ptr<Reservation> find(Address address) const;

  [[nodiscard]] bool is_allocated(Address address) const { return allocated_.contains(address); }
  void note_allocation(const Allocate& allocate);
  /// Throws Failure unless it is allocated.
  void note_free(Address address);
  /// Gives back what is not allocated.
  void trim();
  void reset(Device& device);

  /// What the card has set aside for graphs.
  std::uint64_t kept = 0, most_used = 0, most_kept = 0;

 private:
  friend Reservation;

  std::map<Address, std::weak_ptr<Reservation>> reservations_;
  std::map<Address, Allocate> allocated_;
  std::uint64_t allocated_bytes_ = 0;
};

}  // namespace samebrot::device
