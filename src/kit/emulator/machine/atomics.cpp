// atom, red and the other reductions, and the turn that puts blocks in order where their order
// would show.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "machine/access.hpp"
#include "machine/families.hpp"

namespace samebrot::machine {
namespace {

using Rule = Atomic::Rule;
constexpr std::uint32_t polls_flag = 0x100;

bool gate(Warp& warp, const Step& step, Mask lanes) {
  const auto space = static_cast<Space>(step.detail % polls_flag);
  bool global = space == Space::global;
  if (space == Space::generic) {
    for_each_lane(lanes, [&](unsigned lane) {
      global = global || space_at(warp.operand<Address>(step, 0)[lane]) == Space::global;
    });
  }
  if (global && !take_turn(warp, step, lanes)) return false;
  if ((step.detail & polls_flag) != 0) {
    warp.note_poll();
    warp.block->cluster.note_poll(global);
  }
  return true;
}

bool refuse_in_shared_memory(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    if (static_cast<Space>(step.detail) == Space::generic &&
        space_at(warp.operand<Address>(step, 0)[lane]) != Space::shared)
      return;
    warp.stop(Outcome::Kind::unsupported, step, lane,
              "atomically adds to shared memory a pair of halves that was cut from a 64-bit value. "
              "ptxas miscompiles that, so a GPU's sum is wrong: load the pair by itself, or add "
              "each half");
  });
  return true;
}

template <class Word>
Word combine_floats(const isa::Operation& operation, Word first, Word second) {
  using Register = std::conditional_t<sizeof(Word) == 8, std::uint64_t, std::uint32_t>;
  alignas(64) std::array<std::array<Register, warp_size>, 2> registers{};
  registers[0][0] = first;
  registers[1][0] = second;
  operation.run(reinterpret_cast<std::byte*>(&registers), {0, 0, sizeof registers[0]}, 1,
                operation.detail);
  return static_cast<Word>(registers[0][0]);
}

template <class Word>
Word combine(const Atomic& atomic, Space space, Word old, Word operand, Word replacement) {
  using Signed = std::make_signed_t<Word>;
  const bool is_less = is_signed(atomic.type)
                           ? static_cast<Signed>(operand) < static_cast<Signed>(old)
                           : operand < old;
  switch (atomic.rule) {
    case Rule::add:
      return static_cast<Word>(old + operand);
    case Rule::min:
      return is_less ? operand : old;
    case Rule::max:
      return is_less ? old : operand;
    case Rule::bit_and:
      return old & operand;
    case Rule::bit_or:
      return old | operand;
    case Rule::bit_xor:
      return old ^ operand;
    case Rule::inc:
      return static_cast<Word>(old >= operand ? 0 : old + 1);
    case Rule::dec:
      return static_cast<Word>(old == 0 || old > operand ? operand : old - 1);
    case Rule::exchange:
      return operand;
    case Rule::compare_and_swap:
      return old == operand ? replacement : old;
    default:
      // In global memory a double's NaN passes as it is, the operand's first. In shared memory the
      // old value's comes first, as a sum's second source does.
      if constexpr (sizeof(Word) == sizeof(double)) {
        for (const Word word : {operand, old}) {
          if (space == Space::global && std::isnan(std::bit_cast<double>(word))) return word;
        }
      }
      return space == Space::global ? combine_floats(atomic.in_global, old, operand)
                                    : combine_floats(atomic.in_shared, operand, old);
  }
}

// A sum of ordinary floats is the host's.
template <class Word>
std::optional<Word> ordinary_sum(Word first, Word second) {
  if constexpr (sizeof(Word) >= sizeof(float)) {
    using Real = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
    const Real a = std::bit_cast<Real>(first), b = std::bit_cast<Real>(second);
    const auto is_ordinary = [](Real value) {
      return std::isnormal(value) || std::bit_cast<Word>(value) == 0;
    };
    if (is_ordinary(a) && is_ordinary(b) && is_ordinary(a + b)) return std::bit_cast<Word>(a + b);
  }
  return std::nullopt;
}

// Lanes in a row that update one word do so in one go. Returns those that have changed it.
template <class Word, class Register, class Update>
Mask update_words(const std::array<Word*, warp_size>& targets, Mask lanes, Register* results,
                  Space space, const Update& update) {
  Mask changed = 0;
  while (lanes != 0) {
    Word* const target = targets[first_lane(lanes)];
    const std::atomic_ref<Word> word(*target);
    Word before = word.load(std::memory_order_relaxed), after = 0;
    Mask left = 0, changing = 0;
    // Only in global memory can another host thread, or the program's own, be at work.
    do {
      after = before;
      changing = 0;
      for (left = lanes; left != 0 && targets[first_lane(left)] == target; left &= left - 1) {
        const unsigned lane = first_lane(left);
        const Word old = std::exchange(after, update(after, lane));
        results[lane] = old;
        changing |= Mask{after != old} << lane;
      }
    } while (space == Space::global && after != before &&
             !word.compare_exchange_weak(before, after));
    if (space != Space::global) word.store(after, std::memory_order_relaxed);
    changed |= changing;
    lanes = left;
  }
  return changed;
}

// For lanes whose addresses are all in one space. The operands are the result, the address, the
// operand and the replacement.
template <class Word>
Mask apply_in(Space space, Warp& warp, const Step& step, Mask lanes) {
  using Register = std::conditional_t<sizeof(Word) == 8, std::uint64_t, std::uint32_t>;
  const Atomic& atomic = warp.frame->routine->atomics[step.detail];
  std::array<Word*, warp_size> targets;
  for_each_place<sizeof(Word)>(
      warp, step, lanes, warp.operand<Address>(step, 1), atomic.space, true,
      [&](unsigned lane, std::byte* bytes) { targets[lane] = reinterpret_cast<Word*>(bytes); });
  // A result may overwrite them before the last try.
  std::array<Register, warp_size> operands, replacements;
  std::copy_n(warp.operand<Register>(step, 2), warp_size, operands.begin());
  std::copy_n(warp.operand<Register>(step, 3), warp_size, replacements.begin());
  Register* const results = warp.operand<Register>(step, 0);
  if (atomic.rule == Rule::add) {
    return update_words(targets, lanes, results, space, [&](Word old, unsigned lane) {
      return static_cast<Word>(old + operands[lane]);
    });
  }
  return update_words(targets, lanes, results, space, [&](Word old, unsigned lane) {
    const auto operand = static_cast<Word>(operands[lane]);
    if (const auto sum = atomic.adds_reals ? ordinary_sum(old, operand) : std::nullopt) return *sum;
    return combine(atomic, space, old, operand, static_cast<Word>(replacements[lane]));
  });
}

template <class Word>
bool apply(Warp& warp, const Step& step, Mask lanes) {
  const Atomic& atomic = warp.frame->routine->atomics[step.detail];
  const Address* addresses = warp.operand<Address>(step, 1);
  const Access access{atomic.space, sizeof(Word), true};
  const bool heard = is_heard(warp, access);
  const bool lane_by_lane = heard && warp.block->grid.wants.lane_by_lane;
  // A result may overwrite its own address.
  std::array<Address, warp_size> places;
  for (unsigned lane = 0; heard && lane < warp_size; ++lane)
    places[lane] = addresses[lane] + static_cast<Address>(step.displacement);
  const Order& order = warp.block->grid.order;
  const bool is_generic = atomic.space == Space::generic;
  Space space = is_generic ? space_at(addresses[first_lane(lanes)]) : atomic.space;
  bool are_together = order.is_own() && !lane_by_lane;
  if (is_generic)
    for_each_lane(lanes, [&](unsigned lane) {
      are_together = are_together && space_at(addresses[lane]) == space;
    });

  Mask changed = are_together ? apply_in<Word>(space, warp, step, lanes) : 0;
  for (unsigned turn = 0; !are_together && turn < warp_size; ++turn) {
    const Mask one = lanes & lane_bit(static_cast<unsigned>(order.at(turn, warp_size)));
    if (one == 0) continue;
    if (is_generic) space = space_at(addresses[first_lane(one)]);
    changed |= apply_in<Word>(space, warp, step, one);
    if (lane_by_lane) report_access(warp, step, one, places, access, ~changed);
  }
  if (heard && !lane_by_lane) report_access(warp, step, lanes, places, access, ~changed);
  if (changed != 0) {
    warp.block->cluster.note_store(warp, space);
  } else if (atomic.result_is_read) {
    warp.note_poll(true);
    warp.block->cluster.note_poll(space == Space::global);
  }
  return true;
}

// Blocks take turns at these, so no other host thread is at work. The operands are pairs of halves.
bool swap_wide(Warp& warp, const Step& step, Mask lanes) {
  using Pair = std::array<std::uint64_t, 2>;
  const Atomic& atomic = warp.frame->routine->atomics[step.detail];
  const Access access{atomic.space, sizeof(Pair), true};
  for_each_lane(lanes, [&](unsigned lane) {
    const auto operand = [&](unsigned index) -> auto& {
      return warp.operand<std::uint64_t, true>(step, index)[lane];
    };
    const Address address = operand(2);
    std::byte* const bytes = find_bytes(warp, step, lane, address, access);
    Pair old{};
    std::memcpy(&old, bytes, sizeof old);
    const bool swaps = atomic.rule == Rule::exchange || old == Pair{operand(3), operand(4)};
    const Pair updated = swaps ? Pair{operand(5), operand(6)} : old;
    if (updated != old) std::memcpy(bytes, &updated, sizeof updated);
    std::tie(operand(0), operand(1)) = std::tie(old[0], old[1]);
    note_access(warp, step, lane, address, access, updated == old);
    const Space space = atomic.space == Space::generic ? space_at(address) : atomic.space;
    if (updated != old) return warp.block->cluster.note_store(warp, space);
    warp.note_poll(true);
    warp.block->cluster.note_poll(space == Space::global);
  });
  return true;
}

template <class Word>
void reduce_words(const Atomic& atomic, Space space, std::byte* bytes,
                  std::span<const std::byte> operands) {
  for (std::size_t at = 0; at < operands.size(); at += sizeof(Word)) {
    Word operand = 0;
    std::memcpy(&operand, &operands[at], sizeof operand);
    const std::atomic_ref<Word> word(*reinterpret_cast<Word*>(bytes + at));
    for (Word old = word.load();
         !word.compare_exchange_weak(old, combine(atomic, space, old, operand, operand));)
      continue;
  }
}

}  // namespace

Atomic describe_atomic(const ptx::Opcode& opcode, Type type) {
  using enum Modifier;
  Atomic atomic;
  atomic.rule = static_cast<Rule>(
      opcode.which({add, min, max, and_, or_, xor_, inc, dec, exch, cas}).value());
  atomic.type = type;
  if (!is_float(atomic.type)) return atomic;

  const auto find = [&](bool flushes) {
    ptx::Mnemonic mnemonic{opcode.has(add)   ? Op::add
                           : opcode.has(min) ? Op::min
                                             : Op::max,
                           {atomic.type}};
    mnemonic.modifiers.set(ftz, flushes);
    return isa::find_operation(ptx::opcode_of(mnemonic), 1, 2).value();
  };
  atomic.in_shared = find(false);
  atomic.in_global = find(atomic.type == Type::f32 && !opcode.has(noftz, reduce));
  atomic.adds_reals = opcode.has(add) && is_one_of(atomic.type, Type::f32, Type::f64);
  atomic.rule = Rule::floating;
  return atomic;
}

void reduce_bytes(const Atomic& atomic, Space space, std::byte* bytes,
                  std::span<const std::byte> operands) {
  const unsigned bits = width(atomic.type);
  (bits == 8    ? reduce_words<std::uint8_t>
   : bits == 16 ? reduce_words<std::uint16_t>
   : bits == 32 ? reduce_words<std::uint32_t>
                : reduce_words<std::uint64_t>)(atomic, space, bytes, operands);
}

bool take_turn(Warp& warp, const Step& step, Mask lanes) {
  Block& block = *warp.block;
  if (block.cluster.has_turn || !block.code.order_matters) return true;
  // The whole warp is held, so that its lanes stay together.
  block.cluster.wants_turn = true;
  warp.groups.emplace_back(warp.frame, &step, lanes);
  warp.give_way();
  return false;
}

void await_turn(Builder& builder, const Place& place, bool polls) {
  const Values address = place.space == Space::generic ? Values{builder.address(place)} : Values{};
  builder.act(gate, {}, address,
              static_cast<std::uint32_t>(place.space) | (polls ? polls_flag : 0));
}

void add_atomic(Builder& builder, const ptx::Opcode& opcode, const Place& place) {
  Atomic atomic = describe_atomic(opcode, opcode.type());
  const unsigned bits = width(atomic.type);
  atomic.space = place.space;
  atomic.instruction = &builder.instruction();
  if (builder.instruction().is_miscompiled) {
    builder.act(refuse_in_shared_memory, {}, {builder.address(place)},
                static_cast<std::uint32_t>(place.space));
  }
  if (place.space != Space::shared) await_turn(builder, place, false);

  const Action action = bits == 16   ? apply<std::uint16_t>
                        : bits == 32 ? apply<std::uint32_t>
                                     : apply<std::uint64_t>;
  const ValueIndex address = builder.address(place);
  const Values operands = builder.values("b");
  const Values results = builder.values("d");
  if (bits == 128) {
    const Values given = builder.has("c") ? builder.values("c") : operands;
    builder.routine.atomics.push_back(atomic);
    builder.watch_atomic_result(results[0]);
    builder.act_in_order(swap_wide, results,
                         {address, operands[0], operands[1], given[0], given[1]},
                         builder.routine.atomics.size() - 1);
    return;
  }
  for (std::size_t part = 0; part < operands.size(); ++part) {
    const ValueIndex result = results.empty() ? builder.temporary(atomic.type) : results[part];
    const ValueIndex replacement = builder.has("c") ? builder.value("c") : operands[part];
    const std::size_t index = builder.routine.atomics.size();
    builder.routine.atomics.push_back(atomic);
    builder.watch_atomic_result(result);
    builder.act_in_order(action, {result}, {address, operands[part], replacement}, index)
        .displacement = static_cast<std::int64_t>(part * bits / 8);
  }
}

bool decode_atomic(Builder& builder, const ptx::Opcode& opcode) {
  if (!opcode.is(Op::atom, Op::red)) return false;
  add_atomic(builder, opcode, builder.place("a"));
  deliver_stored_bytes(builder, opcode);
  return true;
}

}  // namespace samebrot::machine
