#include "machine/stack.hpp"

#include <algorithm>
#include <bit>

#include "machine/block.hpp"
#include "machine/families.hpp"

namespace samebrot::machine {
namespace {

// The most local memory that a GPU gives a thread.
constexpr std::uint32_t largest_stack = 512 * 1024;
// A frame here may be this many times the size of the card's.
constexpr std::uint32_t inflation = 16;
constexpr std::uint32_t stack_alignment = 16;

// Where a lane's next alloca starts.
std::uint32_t top_of(const Frame& frame, unsigned lane) {
  const std::uint64_t fixed_end = frame.local_start + frame.routine->local_bytes;
  return static_cast<std::uint32_t>(round_up(fixed_end, stack_alignment)) + frame.allocated[lane];
}

void check_limit(Warp& warp, const Step& step, unsigned lane, const Frame& frame) {
  std::uint64_t used = frame.stack_bytes;
  for (const Frame* part = &frame; warp.block->code.allocates && part != nullptr;
       part = part->caller) {
    used += part->allocated[lane];
  }
  const std::uint32_t limit = warp.block->grid.launch.stack_bytes;
  if (used <= limit) return;
  warp.stop(Outcome::Kind::stack_overflow, step, lane,
            "overflows its stack of " + std::to_string(limit) +
                " bytes. Raise it with cudaDeviceSetLimit(cudaLimitStackSize, ...)");
}

void extend_frame(Warp& warp, const Step& step, Mask lanes, Frame& frame, std::uint64_t end) {
  const bool counted = !warp.block->grid.launch.frame_bytes.empty();
  if (counted) {
    const Mask differing = warp.block->code.allocates ? lanes : lane_bit(first_lane(lanes));
    for_each_lane(differing, [&](unsigned lane) { check_limit(warp, step, lane, frame); });
  }
  if (end > std::uint64_t{largest_stack} * (counted ? inflation : 1)) {
    warp.stop(Outcome::Kind::fault, step, first_lane(lanes), "overflows its stack of 512 KiB");
  }
  frame.local_end = static_cast<std::uint32_t>(end);
  warp.local.extend_to(frame.local_end);
}

// The lanes share the running frame, so it ends where the greediest's part does.
void fit_frame(Warp& warp, const Step& step, Mask lanes) {
  std::uint32_t end = 0;
  for_each_lane(warp.frame->lanes,
                [&](unsigned lane) { end = std::max(end, top_of(*warp.frame, lane)); });
  extend_frame(warp, step, lanes, *warp.frame, end);
}

bool allocate(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint64_t size = std::min<std::uint64_t>(warp.operand<Address>(step, 1)[lane],
                                                       std::uint64_t{inflation} * largest_stack);
    const std::uint32_t top = top_of(*warp.frame, lane);
    const std::uint64_t start = round_up(top, step.detail);
    warp.operand<Address>(step, 0)[lane] = start;
    warp.frame->allocated[lane] +=
        static_cast<std::uint32_t>(round_up(start + size, stack_alignment) - top);
  });
  fit_frame(warp, step, lanes);
  return true;
}

bool save(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    warp.operand<std::uint32_t>(step, 0)[lane] = top_of(*warp.frame, lane);
  });
  return true;
}

bool restore(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    const std::uint32_t freed =
        top_of(*warp.frame, lane) - warp.operand<std::uint32_t>(step, 0)[lane];
    if (freed > warp.frame->allocated[lane]) {
      warp.stop(Outcome::Kind::fault, step, lane, "restores a stack that it has not saved");
    }
    warp.frame->allocated[lane] -= freed;
  });
  fit_frame(warp, step, lanes);
  return true;
}

// Nothing if a routine can reach itself.
std::optional<std::uint64_t> deepest_from(
    const Routine& routine, const KernelCode& code, std::span<const std::uint32_t> frame_bytes,
    std::map<const Routine*, std::optional<std::uint64_t>>& known) {
  const auto [entry, is_new] = known.try_emplace(&routine);
  if (!is_new) return entry->second;
  std::vector<const Routine*> callees;
  for (const Call& call : routine.calls) {
    if (call.callee != nullptr) callees.push_back(call.callee);
  }
  if (routine.calls_pointers) {
    for (const auto& [address, callee] : code.by_address) callees.push_back(callee);
  }
  std::uint64_t below = 0;
  for (const Routine* callee : callees) {
    const auto depth = deepest_from(*callee, code, frame_bytes, known);
    if (!depth) return std::nullopt;
    below = std::max(below, *depth);
  }
  return entry->second = below + frame_bytes[routine.index];
}

}  // namespace

std::optional<std::uint64_t> deepest_stack(const Kernel& kernel,
                                           std::span<const std::uint32_t> frame_bytes) {
  std::map<const Routine*, std::optional<std::uint64_t>> known;
  return deepest_from(kernel.code->routines.front(), *kernel.code, frame_bytes, known);
}

void grow_stack(Warp& warp, const Step& step, Mask lanes, Frame& frame) {
  const std::span<const std::uint32_t> frame_bytes = warp.block->grid.launch.frame_bytes;
  if (!frame_bytes.empty()) {
    frame.stack_bytes = frame_bytes[frame.routine->index];
    if (frame.caller != nullptr) frame.stack_bytes += frame.caller->stack_bytes;
  }
  if (warp.block->code.allocates) {
    for_each_lane(lanes, [&](unsigned lane) { frame.allocated[lane] = 0; });
  }
  const std::uint64_t fixed_end = std::uint64_t{frame.local_start} + frame.routine->local_bytes;
  extend_frame(warp, step, lanes, frame, frame.lanes != 0 ? frame.local_end : fixed_end);
  frame.lanes |= lanes;
}

bool decode_stack(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::stacksave)) {
    builder.act(save, {builder.value("d", b32)}, {});
  } else if (opcode.is(Op::stackrestore)) {
    builder.act(restore, {}, {builder.value("a", b32)});
  } else if (opcode.is(Op::alloca)) {
    const std::uint64_t alignment =
        builder.has("alignment") ? builder.operand("alignment").bits : 1;
    if (!std::has_single_bit(alignment) || alignment > largest_stack) throw Unsupported{};
    const ValueIndex address = builder.temporary(b64);
    builder.act(allocate, {address}, {builder.value("size", b64)}, alignment);
    builder.compute({Op::cvt, {opcode.type(), Type::u64}}, {builder.value("d")}, {address});
  } else {
    return false;
  }
  builder.layout.code.allocates = true;
  return true;
}

}  // namespace samebrot::machine
