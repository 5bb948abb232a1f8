// Loads, stores and copies, and addresses in and out of the generic space.
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

#include "machine/access.hpp"
#include "machine/families.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

template <class Element>
using RegisterFor = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;

template <std::uint32_t size>
void keep_open(Block& block, const Step& step, const Window& window) {
  if (block.windows.empty()) return;
  const std::uint64_t skipped = round_up(window.first, size) - window.first;
  block.windows[transfer_of(step).number] = {
      window.first + skipped, window.is_fleeting ? 0 : (window.size - skipped) / size,
      window.bytes + skipped, 1U << static_cast<unsigned>(window.space),
      window.owner,           window.told + skipped};
}

template <class Element, unsigned count, class Pointer>
bool load(Warp& warp, const Step& step, Mask lanes) {
  const Pointer* bases = warp.operand<Pointer, are_long(count + 1)>(step, count);
  const Space space = transfer_of(step).space;
  if (warp.block->reports_loads) [[unlikely]]
    return take_and_report(warp, step, lanes, bases, {space, count * sizeof(Element), false});
  std::array<RegisterFor<Element>*, count> results{};
  for (unsigned part = 0; part < count; ++part) {
    results[part] = warp.operand<RegisterFor<Element>, are_long(count + 1)>(step, part);
  }
  const Window last = for_each_place<count * sizeof(Element)>(
      warp, step, lanes, bases, space, false, [results](unsigned lane, const std::byte* bytes) {
        for (unsigned part = 0; part < count; ++part) {
          Element element;
          std::memcpy(&element, bytes + part * sizeof element, sizeof element);
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): ld.s8 extends the sign.
          results[part][lane] = static_cast<RegisterFor<Element>>(element);
        }
      });
  keep_open<count * sizeof(Element)>(*warp.block, step, last);
  return true;
}

template <class Element, unsigned count, class Pointer>
bool store(Warp& warp, const Step& step, Mask lanes) {
  const Pointer* bases = warp.operand<Pointer, are_long(count + 1)>(step, count);
  const Space space = transfer_of(step).space;
  if (warp.block->reports_stores) [[unlikely]]
    return take_and_report(warp, step, lanes, bases, {space, count * sizeof(Element), true});
  std::array<const RegisterFor<Element>*, count> sources{};
  for (unsigned part = 0; part < count; ++part) {
    sources[part] = warp.operand<RegisterFor<Element>, are_long(count + 1)>(step, part);
  }
  const Window last = for_each_place<count * sizeof(Element)>(
      warp, step, lanes, bases, space, true, [sources](unsigned lane, std::byte* bytes) {
        for (unsigned part = 0; part < count; ++part) {
          const auto element = static_cast<Element>(sources[part][lane]);
          std::memcpy(bytes + part * sizeof element, &element, sizeof element);
        }
      });
  keep_open<count * sizeof(Element)>(*warp.block, step, last);
  warp.block->cluster.note_store(warp, last.space);
  return true;
}

template <class Element, class Pointer>
Action action_for(bool loads, std::size_t count) {
  using Stored = std::make_unsigned_t<Element>;
  if (count == 1) return loads ? load<Element, 1, Pointer> : store<Stored, 1, Pointer>;
  if (count == 2) return loads ? load<Element, 2, Pointer> : store<Stored, 2, Pointer>;
  if (count == 4) return loads ? load<Element, 4, Pointer> : store<Stored, 4, Pointer>;
  if constexpr (sizeof(Element) == 4) {
    if (count == 8) return loads ? load<Element, 8, Pointer> : store<Stored, 8, Pointer>;
  }
  throw Unsupported{};
}

template <class Pointer>
Action action_for(bool loads, std::size_t count, Type type) {
  const bool extends = is_signed(type);
  if (width(type) == 8) {
    return extends ? action_for<std::int8_t, Pointer>(loads, count)
                   : action_for<std::uint8_t, Pointer>(loads, count);
  }
  if (width(type) == 16) {
    return extends ? action_for<std::int16_t, Pointer>(loads, count)
                   : action_for<std::uint16_t, Pointer>(loads, count);
  }
  return width(type) == 32 ? action_for<std::uint32_t, Pointer>(loads, count)
                           : action_for<std::uint64_t, Pointer>(loads, count);
}

// A kernel's parameters are the same for all its threads, so they are read once, as constants.
bool load_parameters(Builder& builder, const ptx::Operand& address, const Values& results,
                     Type type) {
  const ptx::Variable* variable = builder.names.variable(builder.instruction().scope, address.name);
  if (variable == nullptr || !builder.names.is_kernel_parameter(*variable)) return false;
  const Slice slice = builder.names.slice_of(*variable);
  if (address.bits > slice.size || slice.size - address.bits < results.size() * width(type) / 8) {
    return false;
  }
  std::uint64_t offset = slice.offset + address.bits;
  for (const ValueIndex result : results) {
    builder.compute({Op::mov, {width(type) == 64 ? b64 : b32}}, {result},
                    {builder.constant({Constant::Kind::parameter, type, offset})});
    offset += width(type) / 8;
  }
  return true;
}

void decode_load_or_store(Builder& builder, const ptx::Opcode& opcode) {
  const bool loads = opcode.is(Op::ld);
  const Type type = opcode.type() == Type::b128 ? b64 : opcode.type();
  // A load extends a narrow value to its whole bank.
  const Type extended = width(type) >= 32 ? type : is_signed(type) ? Type::s32 : b32;
  const Values results = builder.values("d", extended);
  if (loads && load_parameters(builder, builder.operand("a"), results, type)) return;
  const Values sources = builder.values("b");
  const Place place = builder.place("a");
  if (place.space == Space::local && opcode.has(Modifier::param_entry)) throw Unsupported{};
  if (opcode.ordering != ptx::Ordering::weak || opcode.has(Modifier::cv)) {
    await_turn(builder, place, loads);
    if (place.space == Space::global || place.space == Space::generic) {
      builder.layout.code.order_matters = true;
    }
  }
  add_transfer(builder, results, sources, place, type);
  deliver_stored_bytes(builder, opcode);
}

template <std::uint32_t size>
void copy_whole_pieces(Warp& warp, const Step& step, Mask lanes) {
  std::array<std::byte*, warp_size> targets;
  for_each_place<size>(warp, step, lanes, warp.operand<Address>(step, 0), Space::shared, true,
                       [&](unsigned lane, std::byte* bytes) { targets[lane] = bytes; });
  for_each_place<size>(
      warp, step, lanes, warp.operand<Address>(step, 1), Space::global, false,
      [&](unsigned lane, const std::byte* bytes) { std::memcpy(targets[lane], bytes, size); });
}

// The copy is done at once, so there is never anything to wait for.
bool copy_to_shared(Warp& warp, const Step& step, Mask lanes) {
  const auto room = static_cast<std::uint32_t>(step.detail);
  // Listeners hear of each lane's load and store in turn.
  bool are_whole = !is_heard(warp, {Space::global}) && !is_heard(warp, {Space::shared, room, true});
  for_each_lane(are_whole ? lanes : 0, [&](unsigned lane) {
    are_whole = are_whole && warp.operand<std::uint32_t>(step, 2)[lane] >= room;
  });
  if (are_whole) {
    const auto copy = room == 4   ? copy_whole_pieces<4>
                      : room == 8 ? copy_whole_pieces<8>
                                  : copy_whole_pieces<16>;
    copy(warp, step, std::exchange(lanes, 0));
  }
  for_each_lane(lanes, [&](unsigned lane) {
    const Address target = warp.operand<Address>(step, 0)[lane];
    std::byte* to = find_bytes(warp, step, lane, target, {Space::shared, room, true});
    std::array<std::byte, 16> bytes{};
    const Address from = warp.operand<Address>(step, 1)[lane];
    const std::uint32_t size = std::min(warp.operand<std::uint32_t>(step, 2)[lane], room);
    if (size != 0) {
      find_bytes(warp, step, lane, from + size - 1, {Space::global});
      // A part must be aligned as the whole would be.
      const Access whole{Space::global, size == room || from % room != 0 ? room : 1};
      std::memcpy(bytes.data(), find_bytes(warp, step, lane, from, whole), size);
      note_access(warp, step, lane, from, {Space::global, size});
    }
    const bool is_unchanged = std::memcmp(to, bytes.data(), room) == 0;
    std::memcpy(to, bytes.data(), room);
    note_access(warp, step, lane, target, {Space::shared, room, true}, is_unchanged);
  });
  warp.block->cluster.note_store(warp, Space::shared);
  return true;
}

void decode_copy(Builder& builder) {
  const std::uint64_t size = builder.operand("size").bits;
  if (size != 4 && size != 8 && size != 16) builder.fail("its size is not 4, 8 or 16");
  ValueIndex read = builder.constant(b32, size);
  if (builder.has("limit")) {
    const ptx::Variable* variable =
        builder.names.variable(builder.instruction().scope, builder.operand("limit").name);
    if (variable != nullptr && variable->type == "pred") {
      const Values sources{builder.constant(b32, 0), read, builder.value("limit", predicate)};
      read = builder.temporary(b32);
      builder.compute({Op::selp, {b32}}, {read}, sources);
    } else {
      read = builder.value("limit");
    }
  }
  builder.act_in_order(copy_to_shared, {},
                       {builder.address(builder.place("to")),
                        builder.address(builder.place("from", ptx::Space::global)), read},
                       size);
}

// `detail` holds the deed, and above that the kind. `displacement` is the groups that a wait
// leaves.
bool mind_copies(Warp& warp, const Step& step, Mask lanes) {
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::minded_copies,
                static_cast<AsyncEvent::Deed>(step.detail & 0xFF),
                static_cast<AsyncEvent::Kind>(step.detail >> 8),
                static_cast<std::uint32_t>(step.displacement));
  return true;
}

Address window_for(const Builder& builder, const ptx::Opcode& opcode) {
  const auto space = opcode.space;
  if (space == ptx::Space::shared) return shared_window;
  if (space == ptx::Space::param && builder.routine.function->is_kernel) return parameter_window;
  return space == ptx::Space::local || space == ptx::Space::param ? local_window : 0;
}

void decode_conversion(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.type() != Type::u64) throw Unsupported{};
  const Address window = window_for(builder, opcode);
  ValueIndex address = builder.value("a");
  // ptxas 13 converts only the low 32 bits of a shared address.
  if (window == shared_window) {
    const ValueIndex low = builder.temporary(b64);
    builder.compute({Op::bit_and, {b64}}, {low},
                    {address, builder.constant(b64, window_bytes - 1)});
    address = low;
  }
  const Address shift = !opcode.has(Modifier::to) ? window
                        : window == shared_window ? 0
                                                  : 0 - window;
  builder.compute({Op::add, {Type::u64}}, {builder.value("d")},
                  {address, builder.constant(b64, shift)});
}

bool is_in(const KernelCode& code, Space space, Address address) {
  const auto after = code.constant_variables.upper_bound(address);
  if (after != code.constant_variables.begin()) {
    const auto& [first, variable] = *std::prev(after);
    // A pointer just past its end belongs to it too.
    if (address - first <= variable.size) return space == Space::constant;
  }
  // A kernel's parameters lie within global memory.
  return space_at(address) == space ||
         (space == Space::global && space_at(address) == Space::parameter);
}

bool is_in_space(Warp& warp, const Step& step, Mask lanes) {
  const auto space = static_cast<Space>(step.detail);
  const bool is_of_block = space == Space::shared &&
                           !instruction_of(*warp.frame, step).opcode->has(Modifier::shared_cluster);
  Mask inside = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Address address = warp.operand<Address>(step, 1)[lane];
    const bool is_others = is_of_block && rank_at(address) != warp.block->rank;
    if (is_in(warp.block->code, space, address) && !is_others) inside |= lane_bit(lane);
  });
  set_lanes(*warp.operand<Mask>(step, 0), lanes, inside);
  return true;
}

// It has nothing to order, since blocks that talk to each other take turns. But in a loop it may be
// all that tells a wait from other loads, as in CUB's GridBarrier.
bool fence(Warp& warp, const Step& step, Mask lanes) {
  constexpr std::uint32_t polls_without_a_store = 32;
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::fenced);
  warp.note_poll();
  if (warp.idle_polls > polls_without_a_store) warp.block->cluster.note_global_poll();
  return true;
}

}  // namespace

void add_transfer(Builder& builder, const Values& results, Values sources, const Place& place,
                  Type type) {
  const std::size_t count = results.size() + sources.size();
  const Action action = place.wide ? action_for<std::uint64_t>(!results.empty(), count, type)
                                   : action_for<std::uint32_t>(!results.empty(), count, type);
  sources.push_back(place.base);
  const Transfer transfer{place.space, static_cast<std::uint8_t>(width(type) / 8), is_signed(type),
                          place.wide, builder.layout.code.transfers++};
  Step& step = builder.act_in_order(action, results, sources, std::bit_cast<isa::Detail>(transfer));
  step.displacement = place.displacement;
  step.is_transfer = 1;
}

void add_group_steps(Builder& builder, AsyncEvent::Kind kind, bool commits) {
  const auto deed = commits ? AsyncEvent::Deed::commits : AsyncEvent::Deed::waits;
  builder
      .act(mind_copies, {}, {},
           static_cast<isa::Detail>(deed) | static_cast<isa::Detail>(kind) << 8)
      .displacement = builder.has("a") ? static_cast<std::int64_t>(builder.operand("a").bits) : 0;
}

bool decode_transfer(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::ld, Op::st)) {
    decode_load_or_store(builder, opcode);
  } else if (opcode.is(Op::cvta)) {
    decode_conversion(builder, opcode);
  } else if (opcode.is(Op::cp_async)) {
    decode_copy(builder);
  } else if (opcode.is(Op::isspacep)) {
    const Space space = opcode.space == ptx::Space::constant ? Space::constant
                        : opcode.space == ptx::Space::param ? Space::parameter
                                                            : space_at(window_for(builder, opcode));
    builder.act(is_in_space, {builder.value("p")}, {builder.value("a")},
                static_cast<isa::Detail>(space));
  } else if (opcode.is(Op::createpolicy)) {
    builder.compute({Op::mov, {b64}}, {builder.value("d")}, {builder.constant(b64, 0)});
  } else if (opcode.is(Op::fence, Op::partial_fence)) {
    builder.act_in_order(fence, {}, {});
  } else if (opcode.is(Op::cp_async_commit, Op::cp_async_wait)) {
    // To wait for all is to commit, and then leave no group.
    const auto kind = opcode.has(Modifier::bulk) ? AsyncEvent::Kind::bulk : AsyncEvent::Kind::plain;
    if (!builder.has("a")) add_group_steps(builder, kind, true);
    if (opcode.is(Op::cp_async_wait)) add_group_steps(builder, kind, false);
  } else {
    return opcode.is(Op::cache_hint);
  }
  return true;
}

}  // namespace samebrot::machine
