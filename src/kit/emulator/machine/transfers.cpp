// Loads, stores and copies, and addresses in and out of the generic space.
#include <array>
#include <cstring>
#include <type_traits>

#include "machine/access.hpp"
#include "machine/families.hpp"

namespace samebrot::machine {
namespace {

template <class Element>
using RegisterFor = std::conditional_t<sizeof(Element) == 8, std::uint64_t, std::uint32_t>;

template <class Element, unsigned count, class Pointer>
bool load(Warp& warp, const Step& step, Mask lanes) {
  std::array<RegisterFor<Element>*, count> results{};
  for (unsigned part = 0; part < count; ++part) {
    results[part] = warp.operand<RegisterFor<Element>>(step, part);
  }
  for_each_place<count * sizeof(Element)>(
      warp, step, lanes, warp.operand<Pointer>(step, count), static_cast<Space>(step.detail), false,
      [results](unsigned lane, const std::byte* bytes) {
        for (unsigned part = 0; part < count; ++part) {
          Element element;
          std::memcpy(&element, bytes + part * sizeof element, sizeof element);
          // NOLINTNEXTLINE(bugprone-signed-char-misuse): ld.s8 extends the sign.
          results[part][lane] = static_cast<RegisterFor<Element>>(element);
        }
      });
  return true;
}

template <class Element, unsigned count, class Pointer>
bool store(Warp& warp, const Step& step, Mask lanes) {
  std::array<const RegisterFor<Element>*, count> sources{};
  for (unsigned part = 0; part < count; ++part) {
    sources[part] = warp.operand<RegisterFor<Element>>(step, part);
  }
  const Space space = for_each_place<count * sizeof(Element)>(
      warp, step, lanes, warp.operand<Pointer>(step, count), static_cast<Space>(step.detail), true,
      [sources](unsigned lane, std::byte* bytes) {
        for (unsigned part = 0; part < count; ++part) {
          const auto element = static_cast<Element>(sources[part][lane]);
          std::memcpy(bytes + part * sizeof element, &element, sizeof element);
        }
      });
  warp.block->note_store(warp, space);
  return true;
}

template <class Element, class Pointer>
Action transfer_of(bool loads, std::size_t count) {
  using Stored = std::make_unsigned_t<Element>;
  if (count == 1) return loads ? load<Element, 1, Pointer> : store<Stored, 1, Pointer>;
  if (count == 2) return loads ? load<Element, 2, Pointer> : store<Stored, 2, Pointer>;
  return loads ? load<Element, 4, Pointer> : store<Stored, 4, Pointer>;
}

template <class Pointer>
Action transfer_of(bool loads, std::size_t count, Type type) {
  const bool extends = type.kind == Type::Kind::signed_integer;
  if (type.bits == 8) {
    return extends ? transfer_of<std::int8_t, Pointer>(loads, count)
                   : transfer_of<std::uint8_t, Pointer>(loads, count);
  }
  if (type.bits == 16) {
    return extends ? transfer_of<std::int16_t, Pointer>(loads, count)
                   : transfer_of<std::uint16_t, Pointer>(loads, count);
  }
  return type.bits == 32 ? transfer_of<std::uint32_t, Pointer>(loads, count)
                         : transfer_of<std::uint64_t, Pointer>(loads, count);
}

// A kernel's parameters are the same for all its threads, so they are read once, as constants.
bool load_parameters(Builder& builder, const ptx::Operand& address, const Values& results,
                     Type type) {
  const ptx::Variable* variable = builder.names.variable(builder.instruction().scope, address.name);
  if (variable == nullptr || !builder.names.is_kernel_parameter(*variable)) return false;
  const Slice slice = builder.names.slice_of(*variable);
  if (address.bits > slice.size || slice.size - address.bits < results.size() * type.bits / 8) {
    return false;
  }
  std::uint64_t offset = slice.offset + address.bits;
  for (const ValueIndex result : results) {
    builder.compute(type.bits == 64 ? "mov.b64" : "mov.b32", {result},
                    {builder.constant({Constant::Kind::parameter, type, offset})});
    offset += type.bits / 8;
  }
  return true;
}

void decode_load_or_store(Builder& builder, const Opcode& opcode) {
  const bool loads = opcode.name() != "st";
  auto type = parse_type(opcode.type_name());
  if (!type || type->bits == 1 || opcode.has_any({"async", "bulk"})) throw Unsupported{};
  if (type->bits == 128) type = b64;
  const ptx::Operand& address = builder.operand(loads ? 1 : 0);
  Values values;
  for (const ptx::Operand& part : builder.parts_of(builder.operand(loads ? 0 : 1))) {
    const Type extended{std::max<std::uint8_t>(type->bits, 32), type->kind};
    values.push_back(loads ? builder.result(part, extended) : builder.source(part, *type));
  }
  if (!std::has_single_bit(values.size()) || values.size() > 8)
    builder.fail("a vector's length is wrong");
  if (loads && load_parameters(builder, address, values, *type)) return;

  const Place place = builder.place(address, space_named(opcode));
  if (place.space == Space::local &&
      builder.instruction().opcode.find("param::entry") != std::string::npos)
    throw Unsupported{};
  if (opcode.has_any({"volatile", "relaxed", "acquire", "release", "mmio", "cv"})) {
    await_turn(builder, place, loads);
    if (place.space == Space::global || place.space == Space::generic) {
      builder.layout.code.order_matters = true;
    }
  }
  const std::size_t count = std::min<std::size_t>(values.size(), 4);
  const Action action = place.wide ? transfer_of<std::uint64_t>(loads, count, *type)
                                   : transfer_of<std::uint32_t>(loads, count, *type);
  for (std::size_t first = 0; first < values.size(); first += count) {
    const Values data(values.data() + first, values.data() + first + count);
    Values sources = loads ? Values{} : data;
    sources.push_back(place.base);
    builder.act(action, loads ? data : Values{}, sources, static_cast<std::uint32_t>(place.space))
        .displacement = place.displacement + static_cast<std::int64_t>(first * type->bits / 8);
  }
}

// The copy is done at once, so there is never anything to wait for.
bool copy_to_shared(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    std::byte* to = find_bytes(warp, step, lane, warp.operand<Address>(step, 0)[lane],
                               {Space::shared, step.detail, true});
    std::memset(to, 0, step.detail);
    const Address from = warp.operand<Address>(step, 1)[lane];
    const std::uint32_t size = std::min(warp.operand<std::uint32_t>(step, 2)[lane], step.detail);
    if (size == 0) return;
    find_bytes(warp, step, lane, from + size - 1, {Space::global});
    const Access whole{Space::global, size == step.detail ? size : 1};
    std::memcpy(to, find_bytes(warp, step, lane, from, whole), size);
    note_access(warp, step, lane, from, {Space::global, size});
  });
  warp.block->note_store(warp, Space::shared);
  return true;
}

void decode_copy(Builder& builder, const Opcode& opcode) {
  if (opcode.has("bulk")) throw Unsupported{};
  if (opcode.has_any({"commit_group", "wait_group", "wait_all"})) return;
  const std::uint64_t size = builder.operand(2).bits;
  if (size != 4 && size != 8 && size != 16) builder.fail("its size is not 4, 8 or 16");
  ValueIndex read = builder.constant(b32, size);
  const bool has_policy = builder.instruction().opcode.find("cache_hint") != std::string::npos;
  if (builder.operand_count() > (has_policy ? 4 : 3)) {
    const ptx::Operand& limit = builder.operand(3);
    const ptx::Variable* variable = builder.names.variable(builder.instruction().scope, limit.name);
    if (variable != nullptr && variable->type == "pred") {
      const Values sources{builder.constant(b32, 0), read, builder.source(limit, predicate)};
      read = builder.temporary(b32);
      builder.compute("selp.b32", {read}, sources);
    } else {
      read = builder.source(limit, b32);
    }
  }
  builder.act(copy_to_shared, {},
              {builder.address(builder.place(builder.operand(0), ptx::Space::shared)),
               builder.address(builder.place(builder.operand(1), ptx::Space::global)), read},
              static_cast<std::uint32_t>(size));
}

Address window_for(const Builder& builder, const Opcode& opcode) {
  const auto space = space_named(opcode);
  if (space == ptx::Space::shared) return shared_window;
  if (space == ptx::Space::param && builder.routine.function->is_kernel) return parameter_window;
  return space == ptx::Space::local || space == ptx::Space::param ? local_window : 0;
}

void decode_conversion(Builder& builder, const Opcode& opcode) {
  if (opcode.type_name() != "u64") throw Unsupported{};
  const Address window = window_for(builder, opcode);
  ValueIndex address = builder.source(builder.operand(1), b64);
  // ptxas 13 converts only the low 32 bits of a shared address.
  if (window == shared_window) {
    const ValueIndex low = builder.temporary(b64);
    builder.compute("and.b64", {low}, {address, builder.constant(b64, window_bytes - 1)});
    address = low;
  }
  const Address shift = !opcode.has("to") ? window : window == shared_window ? 0 : 0 - window;
  builder.compute("add.u64", {builder.result(builder.operand(0), b64)},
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
  Mask inside = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Address address = warp.operand<Address>(step, 1)[lane];
    if (is_in(warp.block->code, static_cast<Space>(step.detail), address)) inside |= lane_bit(lane);
  });
  set_lanes(*warp.operand<Mask>(step, 0), lanes, inside);
  return true;
}

// It has nothing to order, since blocks that talk to each other take turns. But in a loop it may be
// all that tells a wait from other loads, as in CUB's GridBarrier.
bool fence(Warp& warp, const Step&, Mask) {
  constexpr std::uint32_t polls_without_a_store = 32;
  warp.note_poll();
  if (warp.idle_polls > polls_without_a_store) warp.block->note_global_poll();
  return true;
}

}  // namespace

bool decode_transfer(Builder& builder, const Opcode& opcode) {
  const std::string_view name = opcode.name();
  if (name == "ld" || name == "ldu" || name == "st") {
    decode_load_or_store(builder, opcode);
  } else if (name == "cvta") {
    decode_conversion(builder, opcode);
  } else if (name == "cp" && !opcode.has("mbarrier")) {
    decode_copy(builder, opcode);
  } else if (name == "isspacep") {
    const Space space = opcode.has("const")   ? Space::constant
                        : opcode.has("param") ? Space::parameter
                                              : space_at(window_for(builder, opcode));
    builder.act(is_in_space, {builder.result(builder.operand(0), predicate)},
                {builder.source(builder.operand(1), b64)}, static_cast<std::uint32_t>(space));
  } else if (name == "createpolicy") {
    builder.compute("mov.b64", {builder.result(builder.operand(0), b64)},
                    {builder.constant(b64, 0)});
  } else if (name == "membar" || name == "fence") {
    builder.act(fence, {}, {});
  } else {
    // Hints for the cache.
    return name == "prefetch" || name == "prefetchu" || name == "applypriority" ||
           name == "discard";
  }
  return true;
}

}  // namespace samebrot::machine
