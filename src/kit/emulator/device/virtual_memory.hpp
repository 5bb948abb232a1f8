// Addresses that the program reserves, and the memory that it creates and maps to them. Each
// mapping is an allocation of its own.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "device/commands.hpp"

namespace samebrot::device {

class VirtualMemory {
 public:
  static constexpr std::uint64_t granule = 2U << 20U;

  struct Backing {
    Handle handle = Handle::none;
    std::uint64_t size = 0;
    unsigned gpu = 0;
    /// What the program has asked for, such as compression. It changes nothing.
    int handle_types = 0;
    std::array<unsigned char, 8> flags{};
    unsigned references = 1;
    bool is_mapped = false;
    /// While it is not mapped, if it has been.
    std::vector<std::byte> bytes{};
  };

  /// Right at `wish`, if that is the end of the latest range and there is room.
  Address reserve(Device& device, std::uint64_t size, std::uint64_t alignment, Address wish);
  void unreserve(Address first, std::uint64_t size);
  void map(Device& device, Address first, std::uint64_t size, Handle backing);
  void unmap(Device& device, Address first, std::uint64_t size);
  /// The starts of the mappings that make up just this range. Throws Failure if none do.
  [[nodiscard]] std::vector<Address> mappings_of(Address first, std::uint64_t size) const;
  /// Throws Failure if nothing is mapped there.
  [[nodiscard]] const std::shared_ptr<Backing>& backing_at(Address address) const;
  /// Takes in the mappings that follow this one without a gap.
  void extend(machine::Allocation& allocation) const;

  /// Those that the program has not released.
  std::map<Handle, std::shared_ptr<Backing>> backings;
  /// By their starts.
  std::map<Address, std::uint64_t> ranges;

 private:
  std::map<Address, std::shared_ptr<Backing>> mappings_;
  /// What is left of the addresses that were last set aside.
  Address next_ = 0, end_ = 0;
};

}  // namespace samebrot::device
