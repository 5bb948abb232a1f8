#include "machine/frame.hpp"

#include <algorithm>
#include <cstring>

namespace samebrot::machine {

void copy_stored(const Frame& frame, const Step& step, unsigned lane, std::uint32_t size,
                 std::byte* bytes, unsigned count) {
  const std::size_t parts = step.operands - 1U;
  const auto copy = [&]<class Part>(Part) {
    constexpr std::size_t held = std::max<std::size_t>(sizeof(Part), 4);
    for (std::size_t part = 0; part < parts; ++part) {
      const std::byte* const first =
          frame.registers() + operands_of(*frame.routine, step)[part] + lane * held;
      if (size == held && parts == 1 && count > 1)
        return static_cast<void>(std::memcpy(bytes, first, count * held));
      for (std::size_t each = 0; each < count; ++each)
        std::memcpy(bytes + each * size + part * sizeof(Part), first + each * held, sizeof(Part));
    }
  };
  const unsigned part_bytes = transfer_of(step).bytes;
  part_bytes == 4   ? copy(std::uint32_t{})
  : part_bytes == 8 ? copy(std::uint64_t{})
  : part_bytes == 2 ? copy(std::uint16_t{})
                    : copy(std::uint8_t{});
}

std::uint64_t FramePool::value_of(const Constant& constant) const {
  if (constant.kind == Constant::Kind::literal) return constant.bits;
  if (constant.kind == Constant::Kind::shared) return own_shared_ + constant.bits;
  if (constant.kind == Constant::Kind::dynamic_shared) {
    return own_shared_ + code_.dynamic_shared_start + constant.bits;
  }
  if (constant.kind == Constant::Kind::block_size) return launch_.block[constant.bits];
  if (constant.kind == Constant::Kind::grid_size) return launch_.grid[constant.bits];
  std::uint64_t bits = 0;
  std::memcpy(&bits, launch_.parameters.data() + constant.bits, width(constant.type) / 8);
  if (!is_signed(constant.type)) return bits;
  const unsigned unused = 64 - width(constant.type);
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
}

Frame& FramePool::make(const Routine& routine) {
  Frame& frame = frames_.emplace_back();
  frame.routine = &routine;
  frame.lines.resize(routine.frame_bytes / sizeof(Frame::Line));
  for (const Constant& constant : routine.constants) {
    std::byte* place = frame.registers() + constant.at;
    const std::uint64_t bits = value_of(constant);
    if (width(constant.type) == 1) {
      *reinterpret_cast<Mask*>(place) = bits != 0 ? all_lanes : 0;
    } else if (width(constant.type) <= 32) {
      std::fill_n(reinterpret_cast<std::uint32_t*>(place), warp_size,
                  static_cast<std::uint32_t>(bits));
    } else {
      std::fill_n(reinterpret_cast<std::uint64_t*>(place), warp_size, bits);
    }
  }
  return frame;
}

}  // namespace samebrot::machine
