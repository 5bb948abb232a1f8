#include "device/moves.hpp"

#include <algorithm>
#include <cstring>

#include "device/execution.hpp"
#include "machine/arithmetic_mode.hpp"
#include "machine/pages.hpp"

namespace samebrot::device {

void Mover::operator()(const Copy& copy) {
  if (!copy.to.is_pageable) require_allocated(copy.to, "a copy writes");
  const bool is_from_variable =
      !copy.from.is_pageable &&
      require_allocated(copy.from, "a copy reads").kind == machine::Allocation::Kind::variable;
  move_rows({occasion_, copy.to, copy.from, copy.size, is_from_variable},
            [](std::byte* to, const std::byte* from, std::size_t bytes, std::size_t) {
              std::memmove(to, from, bytes);
            });
}

void Mover::operator()(const Fill& fill) {
  require_allocated(fill.to, "a memset writes");
  move_rows({occasion_, fill.to, {}, fill.size},
            [&](std::byte* row, const std::byte*, std::size_t bytes, std::size_t) {
              if (fill.value_bytes == 1) {
                std::memset(row, static_cast<int>(fill.value), bytes);
                return;
              }
              std::memcpy(row, &fill.value, fill.value_bytes);
              for (std::size_t done = fill.value_bytes; done < bytes; done *= 2)
                std::memcpy(row + done, row, std::min(done, bytes - done));
            });
}

void Mover::operator()(const LibraryCall& call) {
  const machine::DefaultArithmetic arithmetic;
  call_ = &call;
  device_.announce(
      [&](Listener& listener) { listener.calling_library(occasion_, call.manner.c_str()); });
  call.work(*this);
}

void Mover::read(const Box& from, const Size& size, std::byte* to) {
  check_operand(from, size, false);
  move_rows({occasion_, {}, from, size, false, call_->name},
            [&](std::byte*, const std::byte* row, std::size_t bytes, std::size_t before) {
              std::memcpy(to + before, row, bytes);
            });
}

void Mover::write(const Box& to, const Size& size, const std::byte* from, bool is_hosts) {
  if (!is_hosts) check_operand(to, size, true);
  move_rows({occasion_, to, {}, size, false, call_->name},
            [&](std::byte* row, const std::byte*, std::size_t bytes, std::size_t before) {
              std::memcpy(row, from + before, bytes);
            });
}

// It was there when the command was made, but a graph may be launched much later.
machine::Allocation Mover::require_allocated(const Box& box, const std::string& deed) {
  if (const auto allocation = device_.memory.find(box.start)) return *allocation;
  stop_at(device_, {machine::Outcome::Kind::fault, "",
                    deed + " memory that is not allocated when its turn comes: " +
                        device_.memory.describe(box.start)});
}

void Mover::check_operand(const Box& box, const Size& size, bool writes) {
  const std::string deed = call_->name + std::string(writes ? " writes" : " reads");
  machine::Allocation allocation = require_allocated(box, deed);
  device_.virtual_memory.extend(allocation);
  const Context& context = *call_->context;
  const std::uint64_t span = span_of(box, size);
  const bool fits = span <= allocation.address + allocation.size - box.start;
  if (fits && allocation.reach.admits(context.gpu, context.peers, writes)) return;
  stop_at(device_, {machine::Outcome::Kind::fault, "",
                    deed + " an operand of " + std::to_string(span) + " bytes, " +
                        device_.memory.describe(box.start) + ": " +
                        (fits ? allocation.reach.explain(context.gpu) : "out of bounds")});
}

// Listeners hear of each mapping's part by itself.
void Mover::move_rows(const CopyEvent& event, const Move& move) {
  const auto room_at = [&](Address address) {
    const auto allocation =
        device_.virtual_memory.ranges.empty() ? std::nullopt : device_.memory.find(address);
    return allocation ? allocation->address + allocation->size - address : UINT64_MAX;
  };
  if (span_of(event.to, event.size) <= room_at(event.to.start) &&
      span_of(event.from, event.size) <= room_at(event.from.start))
    return move_within_allocations(event, 0, move);
  std::size_t before = 0;
  for_each_row(event.to, event.from, event.size, [&](Address to, Address from) {
    CopyEvent part = event;
    for (std::size_t done = 0; done < event.size.width; done += part.size.width) {
      part.to = {to == 0 ? 0 : to + done};
      part.from = {from == 0 ? 0 : from + done};
      part.size = {std::min<std::uint64_t>(
          {event.size.width - done, room_at(part.to.start), room_at(part.from.start)})};
      move_within_allocations(part, std::exchange(before, before + part.size.width), move);
    }
  });
}

void Mover::move_within_allocations(const CopyEvent& event, std::size_t before, const Move& move) {
  constexpr std::size_t large = 4 << 20;
  if (const auto target =
          event.size.width >= large ? device_.memory.find(event.to.start) : std::nullopt;
      target && target->kind == machine::Allocation::Kind::device)
    machine::pages::expect_dense_use(device_.memory.bytes_at(event.to.start), event.size.width);
  device_.announce([&](Listener& listener) { listener.copying(event); });
  {
    const Unlocked unlocked(device_);
    for_each_row(event.to, event.from, event.size, [&](Address to, Address from) {
      move(device_.memory.bytes_at(to), device_.memory.bytes_at(from), event.size.width, before);
      before += event.size.width;
    });
  }
  device_.announce_end([&](Listener& listener) { listener.copied(event); });
}

}  // namespace samebrot::device
