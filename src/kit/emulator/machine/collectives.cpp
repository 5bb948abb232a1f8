// What the lanes of a warp do together: shuffles, votes, matches and reductions. The lanes of one
// mask may come to them at different times, and even at different steps.
#include <algorithm>
#include <array>

#include "machine/families.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

enum class Collective : std::uint8_t {
  shuffle_up,
  shuffle_down,
  shuffle_butterfly,
  shuffle_index,
  vote_all,
  vote_any,
  vote_uniform,
  ballot,
  match_any,
  match_all,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  signed_min,
  signed_max,
  elect,
  synchronise,
};

// Every such step has all these operands.
enum Operand : std::uint8_t { value_result, predicate_result, first, second, third, members };

using Lanes = std::array<std::uint32_t, warp_size>;

constexpr Lanes lane_bits = [] {
  Lanes bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

struct Inputs {
  const std::uint32_t *first = nullptr, *second = nullptr, *third = nullptr, *members = nullptr;
};

struct Outputs {
  Lanes values;
  Mask predicates = 0;
  /// Of a shuffle.
  std::array<std::uint8_t, warp_size> sources{};
};

// It works out every lane, which the compiler can do side by side.
template <Collective kind>
void shuffle(const Inputs& in, Mask present, Outputs& out) {
  Lanes sources;
  Mask found = 0;
  for (int lane = 0; lane < static_cast<int>(warp_size); ++lane) {
    const auto distance = static_cast<int>(in.second[lane] & 31);
    const auto segment = static_cast<int>(in.third[lane] >> 8 & 31);
    const int limit = (lane & segment) | (static_cast<int>(in.third[lane] & 31) & ~segment);
    const int from = kind == Collective::shuffle_up     ? lane - distance
                     : kind == Collective::shuffle_down ? lane + distance
                     : kind == Collective::shuffle_butterfly
                         ? lane ^ distance
                         : (lane & segment) | (distance & ~segment);
    const bool in_range = kind == Collective::shuffle_up ? from >= limit : from <= limit;
    sources[lane] = static_cast<std::uint32_t>(in_range ? from : lane);
    found |= in_range ? lane_bits[lane] : 0;
  }
  out.predicates = found;
  std::ranges::transform(sources, out.sources.begin(),
                         [](std::uint32_t lane) { return static_cast<std::uint8_t>(lane); });
  for (unsigned lane = 0; lane < warp_size; ++lane) out.values[lane] = in.first[sources[lane]];
  // PTX leaves open what an absent lane gives.
  for (unsigned lane = 0; present != all_lanes && lane < warp_size; ++lane) {
    if ((present & lane_bit(sources[lane])) == 0) out.values[lane] = 0;
  }
}

std::uint32_t reduce(Collective kind, std::uint32_t a, std::uint32_t b) {
  const bool signed_less = static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
  switch (kind) {
    case Collective::add:
      return a + b;
    case Collective::min:
      return std::min(a, b);
    case Collective::max:
      return std::max(a, b);
    case Collective::bit_and:
      return a & b;
    case Collective::bit_or:
      return a | b;
    case Collective::bit_xor:
      return a ^ b;
    case Collective::signed_min:
      return signed_less ? a : b;
    default:
      return signed_less ? b : a;
  }
}

struct Answer {
  std::uint32_t value = 0;
  bool holds = false;
};

// What `lane` gets from the lanes of its team.
Answer answer(Collective kind, const Inputs& in, unsigned lane, Mask team) {
  Mask chosen = 0;
  if (kind <= Collective::ballot) {
    for (unsigned other = 0; other < warp_size; ++other)
      chosen |= (0 - in.first[other] % 2) & lane_bits[other];
    chosen &= team;
    if (kind == Collective::vote_any) return {chosen, chosen != 0};
    return {chosen, chosen == team || (kind == Collective::vote_uniform && chosen == 0)};
  }
  if (kind <= Collective::match_all) {
    for_each_lane(team, [&](unsigned other) {
      if (in.first[other] == in.first[lane] && in.second[other] == in.second[lane]) {
        chosen |= lane_bit(other);
      }
    });
    return {kind == Collective::match_any || chosen == team ? chosen : 0, chosen == team};
  }
  if (kind == Collective::elect) return {first_lane(team), lane == first_lane(team)};
  std::uint32_t total = in.first[first_lane(team)];
  for_each_lane(team & (team - 1),
                [&](unsigned other) { total = reduce(kind, total, in.first[other]); });
  return {total};
}

Outputs perform(Collective kind, const Inputs& in, Mask present) {
  Outputs out{};
  if (kind <= Collective::shuffle_index) {
    using enum Collective;
    constexpr std::array shuffles{shuffle<shuffle_up>, shuffle<shuffle_down>,
                                  shuffle<shuffle_butterfly>, shuffle<shuffle_index>};
    shuffles[static_cast<std::size_t>(kind)](in, present, out);
  } else if (kind != Collective::synchronise) {
    const bool one_for_all = kind != Collective::match_any && kind != Collective::elect;
    Mask left_out = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane)
      left_out |= (present & lane_bits[lane]) != 0 ? ~in.members[lane] : 0;
    if (one_for_all && (left_out & present) == 0) {
      const Answer common = answer(kind, in, first_lane(present), present);
      out.values.fill(common.value);
      out.predicates = common.holds ? present : 0;
      return out;
    }
    Mask last_team = 0;
    Answer last;
    for_each_lane(present, [&](unsigned lane) {
      const Mask team = (in.members[lane] & present) | lane_bit(lane);
      if (team != last_team || !one_for_all) last = answer(kind, in, lane, team);
      last_team = team;
      out.values[lane] = last.value;
      if (last.holds) out.predicates |= lane_bit(lane);
    });
  }
  return out;
}

// `present` are all the lanes that go on, at whatever step.
void deliver(const Warp& warp, const Group& group, Mask present, const Inputs& in,
             const Outputs& out) {
  const Step& step = *group.step;
  const bool shuffles = static_cast<Collective>(step.detail) <= Collective::shuffle_index;
  tell_of_order(warp, *group.frame, step, group.lanes, &KernelListener::met_barrier,
                BarrierEvent::Kind::warp, BarrierEvent::Deed::passes, 0U, in.members, nullptr,
                present, shuffles ? out.sources.data() : nullptr);
  auto* values = operand_in<std::uint32_t>(*group.frame, step, value_result);
  const Mask lanes = group.lanes;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const std::uint32_t kept = (lanes & lane_bits[lane]) == 0 ? UINT32_MAX : 0;
    values[lane] = (values[lane] & kept) | (out.values[lane] & ~kept);
  }
  set_lanes(*operand_in<Mask>(*group.frame, step, predicate_result), group.lanes, out.predicates);
}

bool arrive(Warp& warp, const Step& step, Mask lanes) {
  const auto operand = [&](Operand index) { return warp.operand<std::uint32_t>(step, index); };
  const Inputs in{operand(first), operand(second), operand(third), operand(members)};
  Mask awaited = 0;
  if (lanes != warp.alive)
    for_each_lane(lanes, [&](unsigned lane) { awaited |= in.members[lane]; });
  if ((awaited & warp.alive & ~lanes) == 0) {
    deliver(warp, {warp.frame, &step, lanes}, lanes, in,
            perform(static_cast<Collective>(step.detail), in, lanes));
    return true;
  }
  warp.groups.emplace_back(warp.frame, &step, lanes, Group::Wait::lanes);
  warp.waiting_for_lanes |= lanes;
  settle_collectives(warp);
  return false;
}

// Lets those lanes go on whose teams all wait for this kind.
void settle(Warp& warp, isa::Detail kind) {
  const auto waits = [&](const Group& group) {
    return group.wait == Group::Wait::lanes && group.step->detail == kind;
  };
  std::array<Lanes, 4> gathered{};
  Mask ready = 0;
  for (const Group& group : warp.groups) {
    if (!waits(group)) continue;
    ready |= group.lanes;
    for (unsigned index = first; index <= members; ++index) {
      const auto* values = operand_in<std::uint32_t>(*group.frame, *group.step, index);
      for_each_lane(group.lanes,
                    [&](unsigned lane) { gathered[index - first][lane] = values[lane]; });
    }
  }
  const Inputs in{gathered[0].data(), gathered[1].data(), gathered[2].data(), gathered[3].data()};
  for (Mask before = 0; before != ready;) {
    before = ready;
    for_each_lane(before, [&](unsigned lane) {
      if ((in.members[lane] & warp.alive & ~before) != 0) ready &= ~lane_bit(lane);
    });
  }
  if (ready == 0) return;

  const Outputs out = perform(static_cast<Collective>(kind), in, ready);
  warp.waiting_for_lanes &= ~ready;
  for (std::size_t index = warp.groups.size(); index-- > 0;) {
    const Group group = warp.groups[index];
    if (!waits(group) || (group.lanes & ready) == 0) continue;
    deliver(warp, {group.frame, group.step, group.lanes & ready}, ready, in, out);
    warp.groups[index] = {group.frame, group.step + 1, group.lanes & ready};
    if ((group.lanes & ~ready) != 0) warp.groups.emplace_back(group).lanes &= ~ready;
  }
}

bool arrive_unless_whole(Warp& warp, const Step& step, Mask lanes) {
  return lanes == all_lanes || arrive(warp, step, lanes);
}

bool require_whole_warp(Warp& warp, const Step& step, Mask lanes) {
  if (lanes == all_lanes) return true;
  warp.stop(Outcome::Kind::fault, step, first_lane(lanes),
            "reaches an instruction for a whole warp with only " +
                std::to_string(std::popcount(lanes)) + " of its 32 lanes");
}

bool read_active_lanes(Warp& warp, const Step& step, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) { warp.operand<Mask>(step, 0)[lane] = lanes; });
  return true;
}

std::optional<Collective> collective_of(const ptx::Opcode& opcode) {
  using enum Modifier;
  const auto among = [&](Collective base, std::initializer_list<Modifier> modes) {
    return static_cast<Collective>(static_cast<unsigned>(base) + opcode.which(modes).value());
  };
  if (opcode.is(Op::shfl)) return among(Collective::shuffle_up, {up, down, bfly, idx});
  if (opcode.is(Op::vote)) return among(Collective::vote_all, {all, any, uni, ballot});
  if (opcode.is(Op::match)) return among(Collective::match_any, {any, all});
  if (opcode.is(Op::elect)) return Collective::elect;
  if (opcode.is(Op::bar_warp)) return Collective::synchronise;
  if (!opcode.is(Op::redux)) return std::nullopt;
  if (is_signed(opcode.type()) && opcode.has(min, max))
    return among(Collective::signed_min, {min, max});
  return among(Collective::add, {add, min, max, and_, or_, xor_});
}

Values sources_of(Builder& builder, const ptx::Opcode& opcode) {
  Values sources{0, builder.source_or("b", b32, 0), builder.source_or("c", b32, 0), 0};
  if (opcode.is(Op::vote)) {
    sources[0] = builder.temporary(b32);
    builder.compute({Op::selp, {b32}}, {sources[0]},
                    {builder.constant(b32, 1), builder.constant(b32, 0), builder.value("a")});
  } else if (opcode.type() == b64) {
    sources[0] = builder.temporary(b32);
    sources[1] = builder.temporary(b32);
    builder.compute({Op::mov, {b64}}, {sources[0], sources[1]}, {builder.value("a")});
  } else {
    sources[0] = builder.source_or("a", b32, 0);
  }
  if (builder.has("members")) {
    sources[3] = builder.value("members");
  } else {
    sources[3] = builder.temporary(b32);
    builder.act(read_active_lanes, {sources[3]}, {});
  }
  return sources;
}

}  // namespace

void settle_collectives(Warp& warp) {
  std::uint32_t settled = 0;
  for (std::size_t index = 0; warp.waiting_for_lanes != 0 && index < warp.groups.size(); ++index) {
    const Group group = warp.groups[index];
    if (group.wait != Group::Wait::lanes || (settled >> group.step->detail & 1) != 0) continue;
    settled |= 1U << group.step->detail;
    settle(warp, group.step->detail);
  }
}

void gather_warp(Builder& builder, bool orders_memory) {
  const ValueIndex zero = builder.constant(b32, 0);
  builder.act(orders_memory ? arrive : arrive_unless_whole,
              {builder.temporary(b32), builder.temporary(predicate)},
              {zero, zero, zero, builder.constant(b32, all_lanes)},
              static_cast<isa::Detail>(Collective::synchronise));
  builder.act(require_whole_warp, {}, {});
}

bool decode_collective(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::activemask)) {
    builder.act(read_active_lanes, {builder.value("d")}, {});
    return true;
  }
  const auto kind = collective_of(opcode);
  if (!kind) return false;
  const Values results{builder.result_if_any("d", b32), builder.result_if_any("p", predicate)};
  builder.act_in_order(arrive, results, sources_of(builder, opcode),
                       static_cast<isa::Detail>(*kind));
  return true;
}

}  // namespace samebrot::machine
