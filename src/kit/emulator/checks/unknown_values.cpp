#include "checks/unknown_values.hpp"

#include <algorithm>

#include "checks/unknown_bits.hpp"
#include "machine/block.hpp"

namespace samebrot::checks {
namespace {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

// The operands of a shuffle, a vote and their kin.
enum : std::uint8_t {
  value_result,
  predicate_result,
  value_source,
  lane_source,
  range_source,
  mask_source
};

std::span<const std::int32_t> operands_at(const WarpEvent& event) {
  return machine::operands_of(*event.frame->routine, *event.step);
}

const ptx::Opcode& opcode_at(const WarpEvent& event) {
  return *machine::instruction_of(*event.frame, *event.step).opcode;
}

std::size_t filter_bit(const std::byte* place) {
  const auto word = reinterpret_cast<std::uintptr_t>(place) / 4;
  return (word / 32 + word % 32 * 37) % 1024;
}

}  // namespace

void UnknownValues::Register::set(unsigned lane, std::uint64_t unknown, Cause cause) {
  bits[lane] = unknown;
  causes[lane] = cause;
  lanes = unknown != 0 ? lanes | lane_bit(lane) : lanes & ~lane_bit(lane);
}

void UnknownValues::start_launch() {
  // The first stands for `is_known` and `never_written`.
  sources_.assign(1, {});
  causes_.clear();
}

void UnknownValues::start_block() {
  for (WarpValues& warp : warps_) {
    if (warp.registers.empty()) continue;
    warp.registers.clear();
    warp.filter.reset();
    warp.offered.lanes = 0;
  }
}

Cause UnknownValues::cause_of(const Source& source, Address variable) {
  if (const auto known = causes_.find({source.site, variable}); known != causes_.end())
    return known->second;
  if (sources_.size() <= UINT16_MAX / 2) sources_.push_back(source);
  return causes_[{source.site, variable}] = static_cast<Cause>(2 * (sources_.size() - 1));
}

Cause UnknownValues::cause_of_read(const AccessEvent& event, const Site& site, Address address) {
  Address variable = 0;
  if (event.space == Space::shared) {
    const Root* root = tally_.sites->shared_variable_at(address);
    variable = root == nullptr ? 1 : 2 + root->first;
  } else if (const auto buffer =
                 event.space == Space::global ? tally_.buffers->find(address) : nullptr) {
    variable = buffer->number == 0 && buffer->name.empty() ? UINT64_MAX : buffer->address;
  }
  return cause_of({&site, event.space, address}, variable);
}

UnknownValues::Register* UnknownValues::find(const WarpEvent& event, std::int32_t at, Mask lanes) {
  WarpValues& warp = warps_[event.warp];
  const std::byte* const place = event.frame->registers() + at;
  if (!warp.filter[filter_bit(place)]) return nullptr;
  const auto found = warp.registers.find(place);
  return found != warp.registers.end() && (found->second.lanes & lanes) != 0 ? &found->second
                                                                             : nullptr;
}

UnknownValues::Register& UnknownValues::hold(const WarpEvent& event, std::int32_t at) {
  WarpValues& warp = warps_[event.warp];
  const std::byte* const place = event.frame->registers() + at;
  event.state->is_traced = true;
  warp.filter.set(filter_bit(place));
  return warp.registers[place];
}

void UnknownValues::load(const AccessEvent& event, unsigned lane, std::span<const Cause> bytes) {
  const std::size_t each = bytes.size() / event.step->results;
  for (unsigned part = 0; part < event.step->results; ++part) {
    std::uint64_t bits = 0;
    Cause cause = is_known;
    for (std::size_t byte = 0; byte < each; ++byte) {
      if (bytes[part * each + byte] == is_known) continue;
      bits |= std::uint64_t{0xFF} << 8 * byte;
      if ((cause & computed_bit) == 0) cause = bytes[part * each + byte];
    }
    if (bits != 0) hold(event, operands_at(event)[part]).set(lane, bits, cause);
  }
}

// A texel with some bytes known has channels that may never be used.
void UnknownValues::sample(const AccessEvent& event, unsigned lane, std::span<const Cause> bytes) {
  const Cause cause = *std::ranges::find_if(bytes, [](Cause each) { return each != is_known; });
  if (std::ranges::count(bytes, is_known) != 0) return;
  for (const std::int32_t at : operands_at(event).first(event.step->results))
    hold(event, at).set(lane, all_bits, cause);
}

bool UnknownValues::stores_any(const AccessEvent& event) {
  return event.state->is_traced &&
         std::ranges::any_of(
             operands_at(event).first(event.step->operands - 1U),
             [&](std::int32_t at) { return find(event, at, event.lanes) != nullptr; });
}

// A byte with some bits known is a bit field, and counts as written.
void UnknownValues::stored(const AccessEvent& event, unsigned lane, std::span<Cause> bytes) {
  const unsigned parts = event.step->operands - 1U;
  const std::size_t each = bytes.size() / parts;
  for (unsigned part = 0; part < parts; ++part) {
    const Register* value = find(event, operands_at(event)[part], lane_bit(lane));
    for (std::size_t byte = 0; byte < each; ++byte) {
      const std::uint64_t bits = value == nullptr ? 0 : value->bits[lane] >> 8 * byte & 0xFF;
      const bool is_unknown =
          bits == 0xFF || (bits != 0 && (value->causes[lane] & computed_bit) != 0);
      bytes[part * each + byte] = is_unknown ? value->causes[lane] : is_known;
    }
  }
}

void UnknownValues::use(const WarpEvent& event, unsigned lane, Cause cause, const char* deed) {
  const Source& source = sources_[cause / 2];
  const Site& site = tally_.sites->at(event);
  const bool is_shuffled = source.space == Space::generic;
  tally_.note(
      {is_shuffled ? Hazard::mask : Hazard::unwritten, source.site, &site}, event.block, 1, [&] {
        const std::string thread = name_thread(event, event.warp * warp_size + lane, event.block);
        const std::string use = ", and " + thread + ' ' + deed + " at " + tally_.place(site);
        if (is_shuffled) {
          return Description{"shuffle from a lane that takes no part",
                             "the shuffle at " + tally_.place(*source.site) +
                                 " reads a lane that is outside its mask or has exited" + use,
                             "its value is undefined: let that lane take part, or drop the value"};
        }
        return Description{
            "use of unwritten " + tally_.name_memory(event, source.space, source.address),
            "the read at " + tally_.place(*source.site) + " finds bytes that nothing has written" +
                use,
            source.space == Space::global ? "write them first, for example with cudaMemset"
                                          : "write them first"};
      });
}

void UnknownValues::use_operand(const WarpEvent& event, std::int32_t at, const char* deed) {
  Register* const value = find(event, at, event.lanes);
  if (value == nullptr) return;
  for_each_lane(value->lanes & event.lanes,
                [&](unsigned lane) { use(event, lane, value->causes[lane], deed); });
  value->lanes &= ~event.lanes;
}

void UnknownValues::step(const WarpEvent& event) {
  const machine::Step& step = *event.step;
  use_operand(event, step.guard, "branches on the value");
  WarpEvent taken = event;
  taken.lanes &= *reinterpret_cast<const Mask*>(event.frame->registers() + step.guard) ^ step.flip;
  if (taken.lanes == 0) return;
  if (step.kind == machine::Step::Kind::compute) return compute(taken);
  if (const auto* product = machine::product_of(step)) return multiply(taken, *product);
  if (step.is_main != 0) act(taken);
  // What a load or a shuffle brings is set once it is heard of.
  for (const std::int32_t at : operands_at(event).first(step.results)) {
    if (Register* result = find(event, at, taken.lanes)) result->lanes &= ~taken.lanes;
  }
}

void UnknownValues::act(const WarpEvent& event) {
  using ptx::Op;
  constexpr const char* as_address = "uses the value in an address";
  const ptx::Opcode& opcode = opcode_at(event);
  const std::span sources = operands_at(event).subspan(event.step->results);
  if (event.step->is_transfer != 0) return use_operand(event, sources.back(), as_address);
  if (opcode.is(Op::shfl, Op::vote, Op::match, Op::redux, Op::elect, Op::bar_warp))
    return offer(event);
  if (opcode.is(Op::atom, Op::red)) {
    use_operand(event, sources.front(), as_address);
    return act_atomically(event);
  }
  for (const std::int32_t at : sources)
    use_operand(event, at, opcode.is(Op::bar) ? "gives the value to a barrier" : as_address);
}

// An atomic on a byte or a half is a loop that swaps the whole word, whatever the rest of it holds.
void UnknownValues::act_atomically(const WarpEvent& event) {
  const std::int32_t operand = operands_at(event)[event.step->results + 1U];
  if (!opcode_at(event).has(ptx::Modifier::cas, ptx::Modifier::exch))
    return use_operand(event, operand, "gives the value to an atomic");
  const Register* expected = find(event, operand, event.lanes);
  if (expected == nullptr) return;
  const Register copy = *expected;
  for (auto& [place, value] : warps_[event.warp].registers) {
    for_each_lane(value.lanes & copy.lanes & event.lanes, [&](unsigned lane) {
      if (value.causes[lane] / 2 == copy.causes[lane] / 2) value.lanes &= ~lane_bit(lane);
    });
  }
}

void UnknownValues::offer(const WarpEvent& event) {
  use_operand(event, event.step->at[mask_source], "uses the value as a mask");
  Register& offered = warps_[event.warp].offered;
  offered.lanes &= ~event.lanes;
  const Register* value = find(event, event.step->at[value_source], event.lanes);
  for_each_lane(value == nullptr ? 0 : value->lanes & event.lanes,
                [&](unsigned lane) { offered.set(lane, value->bits[lane], value->causes[lane]); });
}

void UnknownValues::exchange(const machine::BarrierEvent& event) {
  const Register& offered = warps_[event.warp].offered;
  const Mask unknown = event.state->is_traced ? offered.lanes & event.present : 0;
  Mask complete = event.present;
  for (unsigned lane = 0; event.sources != nullptr && lane < warp_size; ++lane)
    complete &= event.members[lane];
  if (unknown == 0 && (event.sources == nullptr || complete == all_lanes)) return;

  const auto give = [&](unsigned result, unsigned lane, std::uint64_t bits, Cause cause) {
    hold(event, event.step->at[result]).set(lane, bits, cause);
  };
  for_each_lane(event.lanes, [&](unsigned lane) {
    const Mask team = (event.members[lane] & event.present) | lane_bit(lane);
    const Mask read = event.sources != nullptr ? lane_bit(event.sources[lane]) : team;
    if ((read & team) == 0)
      return give(value_result, lane, all_bits,
                  cause_of({&tally_.sites->at(event)}, 0) | computed_bit);
    if ((read & unknown) == 0) return;
    const unsigned from = first_lane(read & unknown);
    if (event.sources != nullptr)
      return give(value_result, lane, offered.bits[from], offered.causes[from]);
    const Cause cause = offered.causes[from] | computed_bit;
    give(value_result, lane,
         opcode_at(event).has(ptx::Modifier::ballot) ? read & unknown : all_bits, cause);
    give(predicate_result, lane, 1, cause);
  });
}

// A sum is unknown if its own element of C is, or any in its row of A or its column of B.
void UnknownValues::multiply(const WarpEvent& event, const machine::FragmentProduct& product) {
  const std::span operands = operands_at(event);
  if (std::ranges::none_of(operands,
                           [&](std::int32_t at) { return find(event, at, all_lanes) != nullptr; }))
    return;
  std::array<Cause, warp_size> rows{}, columns{};
  std::array<Cause, isa::Matrices::most_sums> sums{};
  std::span sources = operands.subspan(event.step->results);
  const auto take = [&](const machine::Fragment& fragment, const auto& cause_at) {
    fragment.for_each([&](unsigned number, unsigned lane, unsigned shift, unsigned index) {
      const Register* value = find(event, sources[number], lane_bit(lane));
      if (value != nullptr && (value->bits[lane] >> shift & isa::low_bits(fragment.bits)) != 0)
        cause_at(index) = value->causes[lane] | (product.k != 0 ? computed_bit : 0);
    });
    sources = sources.subspan(fragment.registers);
  };
  take(product.of_a, [&](unsigned index) -> Cause& { return rows[index / product.k]; });
  take(product.of_b, [&](unsigned index) -> Cause& { return columns[index % product.n]; });
  take(product.of_c, [&](unsigned index) -> Cause& { return sums[index]; });
  for (const std::int32_t at : operands.first(event.step->results)) hold(event, at) = {};
  product.of_d.for_each([&](unsigned number, unsigned lane, unsigned shift, unsigned index) {
    const Cause cause =
        product.k == 0
            ? sums[index]
            : std::max({sums[index], rows[index / product.n], columns[index % product.n]});
    Register& result = hold(event, operands[number]);
    if (cause != is_known)
      result.set(lane, result.bits[lane] | isa::low_bits(product.of_d.bits) << shift, cause);
  });
}

void UnknownValues::compute(const WarpEvent& event) {
  const machine::Step& step = *event.step;
  std::array<const Register*, std::tuple_size_v<isa::Offsets>> sources{};
  Mask lanes = 0;
  for (unsigned index = step.results; index < step.operands; ++index) {
    sources[index] = find(event, step.at[index], event.lanes);
    if (sources[index] != nullptr) lanes |= sources[index]->lanes & event.lanes;
  }
  UnknownOperands operands;
  std::array<Cause, warp_size> causes;
  Mask computed = 0;
  if (lanes != 0) {
    for_each_lane(lanes, [&](unsigned lane) {
      for (unsigned index = step.operands; index-- > step.results;) {
        const bool is_unknown =
            sources[index] != nullptr && (sources[index]->lanes & lane_bit(lane)) != 0;
        operands[index][lane] = is_unknown ? sources[index]->bits[lane] : 0;
        if (is_unknown) causes[lane] = sources[index]->causes[lane];
      }
    });
    computed = find_unknown_results(*event.frame, step, lanes, operands);
  }
  for (unsigned index = 0; index < step.results; ++index) {
    Register* result =
        lanes != 0 ? &hold(event, step.at[index]) : find(event, step.at[index], event.lanes);
    if (result == nullptr) continue;
    result->lanes &= ~event.lanes;
    for_each_lane(lanes, [&](unsigned lane) {
      result->set(lane, operands[index][lane], causes[lane] | (computed >> lane & computed_bit));
    });
  }
}

}  // namespace samebrot::checks
