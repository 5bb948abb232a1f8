// The commands that move bytes with no kernel: copies, memsets, and the routines of libraries.
#pragma once

#include <functional>
#include <string>

#include "device/device.hpp"

namespace samebrot::device {

/// It unlocks the device while it works.
class Mover final : private Operands {
 public:
  Mover(Device& device, const Occasion& occasion) : device_(device), occasion_(occasion) {}

  void operator()(const Copy& copy);
  void operator()(const Fill& fill);
  void operator()(const LibraryCall& call);

 private:
  /// Is given a part of a row, and how many bytes of all the rows come before it.
  using Move = std::function<void(std::byte* to, const std::byte* from, std::size_t bytes,
                                  std::size_t before)>;

  void read(const Box& from, const Size& size, std::byte* to) override;
  void write(const Box& to, const Size& size, const std::byte* from, bool is_hosts) override;

  machine::Allocation require_allocated(const Box& box, const std::string& deed);
  void check_operand(const Box& box, const Size& size, bool writes);
  void move_rows(const CopyEvent& event, const Move& move);
  void move_within_allocations(const CopyEvent& event, std::size_t before, const Move& move);

  Device& device_;
  Occasion occasion_;
  const LibraryCall* call_ = nullptr;
};

}  // namespace samebrot::device
