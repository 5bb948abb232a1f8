#include "machine/native.hpp"

#include <algorithm>
#include <cstring>

#include "machine/native_turn.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

using Checkpoint = NativeCode::Checkpoint;

const Checkpoint& checkpoint_at(const NativeCode& code, const Frame& frame, const Step* step) {
  return code.checkpoints[static_cast<std::size_t>(step - frame.routine->steps.data())];
}

template <class Word>
std::byte* base_at(Frame& frame, const PackedRegister& packed, unsigned index) {
  return reinterpret_cast<std::byte*>(&frame.packed[packed.slot]) + index * sizeof(Word);
}

template <class Word>
void unpack_words(Frame& frame, const PackedRegister& packed, unsigned width) {
  auto* const lanes = reinterpret_cast<Word*>(frame.registers() + packed.at);
  const auto stride = static_cast<Word>(packed.shape.stride);
  for (unsigned row = 0; row * width < warp_size; ++row) {
    Word base = 0;
    std::memcpy(&base, base_at<Word>(frame, packed, row % packed.shape.count), sizeof base);
    for (Word& value : std::span(lanes + row * width, width))
      value = std::exchange(base, base + stride);
  }
}

void unpack_at(Frame& frame, const Step* step) {
  const NativeCode& code = *frame.native;
  for (const PackedRegister& packed : checkpoint_at(code, frame, step).registers) {
    if (packed.bank == isa::Bank::predicate) {
      *reinterpret_cast<Mask*>(frame.registers() + packed.at) =
          frame.packed[packed.slot] % 2 != 0 ? all_lanes : 0;
    } else if (packed.bank == isa::Bank::narrow) {
      unpack_words<std::uint32_t>(frame, packed, code.width);
    } else {
      unpack_words<std::uint64_t>(frame, packed, code.width);
    }
  }
}

template <class Word>
bool pack_words(Frame& frame, const PackedRegister& packed, unsigned width, Mask lanes) {
  const auto* const values = reinterpret_cast<const Word*>(frame.registers() + packed.at);
  const auto stride = static_cast<Word>(packed.shape.stride);
  const auto base_of = [&](unsigned lane) -> Word {
    return values[lane] - stride * (lane & (width - 1));
  };
  const unsigned each = warp_size / packed.shape.count;
  Word differing = 0;
  for (unsigned index = 0; index < packed.shape.count; ++index) {
    const Mask row = all_lanes >> (warp_size - each) << index * each, some = lanes & row;
    const Word base = base_of(first_lane(some != 0 ? some : lanes));
    std::memcpy(base_at<Word>(frame, packed, index), &base, sizeof base);
    if (some == row && stride == 0) {
      for (const Word value : std::span(values + index * each, each)) differing |= value ^ base;
    } else {
      for_each_lane(some, [&](unsigned lane) { differing |= base_of(lane) ^ base; });
    }
  }
  return differing == 0;
}

bool pack_register(Frame& frame, const PackedRegister& packed, unsigned width, Mask lanes) {
  if (packed.bank == isa::Bank::narrow)
    return pack_words<std::uint32_t>(frame, packed, width, lanes);
  if (packed.bank == isa::Bank::wide) return pack_words<std::uint64_t>(frame, packed, width, lanes);
  const Mask trues = *reinterpret_cast<const Mask*>(frame.registers() + packed.at) & lanes;
  frame.packed[packed.slot] = trues != 0 ? 1 : 0;
  return trues == 0 || trues == lanes;
}

// False unless the lanes are where the code expects them, and their registers have its shapes.
bool pack(const Warp& warp, const Group& group, const NativeCode& code) {
  Frame& frame = *group.frame;
  const Checkpoint& here = checkpoint_at(code, frame, group.step);
  if (here.entry == NativeCode::no_entry || !frame.callees.empty()) return false;
  const auto is_expected = [&](const Group& other) {
    return other.frame != &frame ||
           (other.wait == Group::Wait::none &&
            std::ranges::count(here.meetings, other.step - frame.routine->steps.data()) != 0);
  };
  if (!std::ranges::all_of(warp.groups, is_expected)) return false;
  give_slots(frame, code);

  const auto for_each_register = [&](const auto& visit) {
    for (const PackedRegister& packed : here.registers) visit(packed, group.lanes);
    for (const Group& other : warp.groups) {
      if (other.frame != &frame) continue;
      for (const PackedRegister& packed : checkpoint_at(code, frame, other.step).registers)
        visit(packed, other.lanes);
    }
  };
  std::vector<Mask>& readers = warp.block->readers;
  if (readers.size() < code.slots) readers.resize(code.slots);
  bool fits = true;
  for_each_register(
      [&](const PackedRegister& packed, Mask lanes) { readers[packed.slot] |= lanes; });
  for_each_register([&](const PackedRegister& packed, Mask) {
    const Mask lanes = std::exchange(readers[packed.slot], 0);
    fits = fits && (lanes == 0 || pack_register(frame, packed, code.width, lanes));
  });
  if (fits) adopt(frame, code, group.step, here.entry, group.lanes);
  return fits;
}

// The interpreter takes turns among calls of one depth, each time that it picks lanes.
bool has_rival(const Warp& warp, const Frame& frame) {
  return frame.depth != 0 && std::ranges::any_of(warp.groups, [&](const Group& other) {
           return other.frame != &frame && other.frame->depth == frame.depth;
         });
}

void take_waiting_lanes(Warp& warp, Frame& frame) {
  std::erase_if(warp.groups, [&](const Group& other) {
    if (other.frame != &frame) return false;
    frame.packed[checkpoint_at(*frame.native, frame, other.step).slot] |= other.lanes;
    return true;
  });
}

// Of those that may be waiting while this step is taken, and at the next.
void give_back_waiting_lanes(Warp& warp, Frame& frame, const Step* step) {
  const NativeCode& code = *frame.native;
  for (const std::uint32_t meeting : checkpoint_at(code, frame, step).meetings) {
    if (const auto lanes = std::exchange(frame.packed[code.checkpoints[meeting].slot], 0))
      warp.groups.emplace_back(&frame, &frame.routine->steps[meeting], static_cast<Mask>(lanes));
  }
}

// A step's first turn in a launch tells nothing, since its window is not yet open.
bool is_telling(const NativeCode::Exit& exit, const Block& block) {
  if (exit.culprits.empty()) return false;
  return std::ranges::all_of(exit.culprits, [&](const Step* step) {
    return step->is_transfer == 0 || block.windows[transfer_of(*step).number].space_bit != 0;
  });
}

Attempt give_up(Warp& warp, Frame& frame, const NativeCode::Exit& exit, Mask active) {
  frame.packed_at = exit.step;
  frame.packed_lanes = 0;
  if (is_telling(exit, *warp.block))
    warp.block->tiers[frame.routine->index].note_giving_up(*(frame.last_failure = &exit),
                                                           warp.block->native_work);
  give_back_waiting_lanes(warp, frame, exit.step);
  warp.groups.emplace_back(&frame, exit.step, active);
  return Attempt::gave_up;
}

}  // namespace

void adopt(Frame& frame, const NativeCode& code, const Step* step, std::uint32_t entry,
           Mask lanes) {
  if (std::exchange(frame.is_new, false)) {
    for (const std::int32_t at : code.unwritten)
      std::memset(frame.registers() + at, 0, isa::bytes_of(frame.routine->bank_at(at)));
  }
  frame.native = &code;
  frame.packed_at = step;
  frame.packed_entry = entry;
  frame.packed_lanes = lanes;
  frame.last_failure = nullptr;
}

Attempt follow(Warp& warp, Frame& frame, Ending ending) {
  using enum NativeCode::Exit::Kind;
  for (;; ending = enter(warp, frame, *frame.native, ending.exit->entry, ending.active)) {
    const auto [exit, active] = ending;
    const Step& step = *exit->step;
    if (exit->kind == gives_up) [[unlikely]]
      return give_up(warp, frame, *exit, active);
    const Mask elsewhere = frame.lanes & ~active;
    Mask going_on = active;
    if (exit->kind == leaves) {
      tell_of_order(warp, frame, step, warp.link.leaving, &KernelListener::leaving);
      if (!warp.is_traced) continue;
    } else {
      const Mask lanes =
          active & (*reinterpret_cast<Mask*>(frame.registers() + step.guard) ^ step.flip);
      const bool goes_on = lanes == 0 || step.act(warp, step, lanes);
      if (goes_on && !warp.is_traced) continue;
      if (!goes_on) going_on &= ~lanes;
    }
    frame.packed_at = &step + 1;
    frame.packed_lanes = active;
    frame.packed_entry = exit->entry;
    if (elsewhere != 0) give_back_waiting_lanes(warp, frame, &step);
    if (going_on != 0) warp.groups.emplace_back(&frame, &step + 1, going_on);
    return Attempt::ran;
  }
}

Attempt run_natively(Warp& warp, const Group& group) {
  Frame& frame = *group.frame;
  Block& block = *warp.block;
  Tier& tier = block.tiers[frame.routine->index];
  const NativeCode* const code = tier.code(block, *frame.routine);
  if (code == nullptr || has_rival(warp, frame)) return Attempt::declined;
  if (!is_back(group, *code)) {
    if (frame.native != nullptr) unpack(warp, group);
    if (!pack(warp, group, *code)) {
      // A guess that has failed may leave a register out of shape for long.
      if (frame.last_failure != nullptr)
        tier.note_giving_up(*frame.last_failure, block.native_work);
      return Attempt::declined;
    }
  }
  if (!warp.groups.empty()) take_waiting_lanes(warp, frame);
  warp.frame = &frame;
  return follow(warp, frame, enter(warp, frame, *code, frame.packed_entry, group.lanes));
}

const Step* next_entry(Warp& warp, const Group& group) {
  const Routine& routine = *group.frame->routine;
  const NativeCode* const code = warp.block->tiers[routine.index].code(*warp.block, routine);
  if (code == nullptr || has_rival(warp, *group.frame)) return nullptr;
  return routine.steps.data() + checkpoint_at(*code, *group.frame, group.step).next_entry;
}

void unpack(Warp& warp, const Group& group) {
  Frame& frame = *group.frame;
  if (std::exchange(frame.is_new, false))
    std::memset(frame.registers(), 0, frame.routine->zeroed_bytes);
  if (frame.native == nullptr) return;
  unpack_at(frame, frame.packed_at);
  if (group.step != frame.packed_at) unpack_at(frame, group.step);
  for (const Group& other : warp.groups) {
    if (other.frame == &frame) unpack_at(frame, other.step);
  }
  frame.native = nullptr;
}

}  // namespace samebrot::machine
