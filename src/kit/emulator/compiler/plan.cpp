#include "compiler/plan.hpp"

#include <algorithm>
#include <set>

#include "compiler/arithmetic.hpp"
#include "compiler/strides.hpp"

namespace samebrot::compiler {
namespace {

using machine::Hearing, machine::Space;

bool is_jump(const Step& step) {
  return step.kind == Step::Kind::branch || step.kind == Step::Kind::repeat;
}

template <class Number>
void insert_in_order(std::vector<Number>& set, Number number) {
  const auto place = std::ranges::lower_bound(set, number);
  if (place == set.end() || *place != number) set.insert(place, number);
}

// The narrowest that takes in both.
Shape either(Shape a, Shape b) {
  return a.stride == b.stride ? Shape{std::max(a.count, b.count), a.stride} : varying;
}

}  // namespace

std::optional<isa::Form> form_of(const Routine& routine, const Step& step) {
  const ptx::Opcode& opcode =
      *routine.computations[static_cast<std::size_t>(step.displacement)].opcode;
  if (!isa::has_form(opcode)) return std::nullopt;
  return std::bit_cast<isa::Form>(step.detail);
}

unsigned size_of_transfer(const Step& step) {
  return transfer_of(step).bytes * (step.operands - 1U);
}

Plan::Plan(const Routine& of, const machine::Variant& for_variant,
           const std::vector<bool>& uncommon, Target on)
    : routine(of),
      variant(for_variant),
      target(on),
      steps(of.steps.size() + 1),
      uncommon_(uncommon) {
  for (const machine::Constant& constant : routine.constants) constants_[constant.at] = &constant;
  for (std::size_t index = 0; index < routine.steps.size(); ++index) {
    if (is_jump(routine.steps[index])) steps[target_of(index)].is_target = true;
  }
  find_live_registers();
  find_makers_of_addresses();
  for (const Place place : steps.front().live) shapes_[place] = varying;
  while (follow_shapes()) continue;
}

std::optional<std::uint64_t> Plan::literal_at(Place place) const {
  const auto found = constants_.find(place);
  if (found == constants_.end() || found->second->kind != machine::Constant::Kind::literal)
    return std::nullopt;
  return found->second->bits;
}

bool Plan::is_certain(const Step& step) const {
  return step.flip == 0 && literal_at(step.guard).value_or(0) != 0;
}

bool Plan::is_adjacent(std::size_t transfer) const {
  const Step& step = routine.steps[transfer];
  return steps[transfer].operands.back().stride == size_of_transfer(step) &&
         has_masks(target, transfer_of(step).bytes);
}

// Lanes that have yet to make a call share its frame, and expect zeros there.
bool Plan::is_needed_elsewhere(std::size_t step, Place place) const {
  const auto is_read_from = [&](std::uint32_t other) {
    return std::ranges::binary_search(steps[other].live, place);
  };
  return is_read_from(0) || std::ranges::any_of(steps[step].meetings, is_read_from);
}

void Plan::find_live_registers() {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t index = routine.steps.size(); index-- > 0;) {
      const Step& step = routine.steps[index];
      std::vector<Place> live;
      if (!is_certain(step) || !(step.ends_flow || is_jump(step))) live = steps[index + 1].live;
      if (is_jump(step)) {
        for (const Place place : steps[target_of(index)].live) insert_in_order(live, place);
      }
      const bool overwrites = is_certain(step) && writes_all_lanes(step);
      for (const Place place : operands(index).first(step.results)) {
        if (overwrites || !is_lasting(place)) std::erase(live, place);
      }
      for (const Place place : operands(index).subspan(step.results)) {
        if (!is_constant(place)) insert_in_order(live, place);
      }
      if (!is_constant(step.guard)) insert_in_order(live, step.guard);
      has_grown = has_grown || (steps[index].is_target && live.size() != steps[index].live.size());
      steps[index].live = std::move(live);
    }
  }
}

void Plan::find_makers_of_addresses() {
  std::set<Place> wanted;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (std::size_t index = routine.steps.size(); index-- > 0;) {
      const Step& step = routine.steps[index];
      bool is_wanted = false;
      for (const Place place : operands(index).first(step.results))
        is_wanted =
            (is_lasting(place) ? wanted.count(place) : wanted.erase(place)) != 0 || is_wanted;
      if (step.is_transfer != 0) wanted.insert(operands(index).back());
      if (!is_wanted || step.kind != Step::Kind::compute) continue;
      has_grown = !std::exchange(steps[index].makes_address, true) || has_grown;
      for (const Place place : operands(index).subspan(step.results)) {
        if (routine.bank_at(place) != isa::Bank::predicate) wanted.insert(place);
      }
    }
  }
}

Shape Plan::shape_at(Place place) const {
  const auto found = shapes_.find(place);
  return found != shapes_.end() ? found->second : uniform;
}

// Its lanes wait until the others have left every loop that ends before the target.
bool Plan::part_at(std::size_t branch) {
  if (std::exchange(steps[branch].parts, true)) return false;
  const std::size_t meeting = target_of(branch);
  steps[meeting].is_meeting = true;
  std::size_t first = branch + 1;
  for (std::size_t index = meeting; index-- > first;) {
    insert_in_order(steps[index].meetings, static_cast<std::uint32_t>(meeting));
    if (routine.steps[index].kind == Step::Kind::repeat) first = std::min(first, target_of(index));
  }
  return true;
}

bool Plan::follow_shapes() {
  bool has_news = false;
  for (std::size_t index = 0; index < routine.steps.size(); ++index) {
    const Step& step = routine.steps[index];
    Planned& planned = steps[index];
    planned.operands.clear();
    for (const Place place : operands(index)) planned.operands.push_back(shape_at(place));
    choose_method(index);
    const bool has_uniform_guard = shape_at(step.guard) == uniform;
    if (step.kind == Step::Kind::branch &&
        (!has_uniform_guard || tells_of_leaving(step) ||
         (!planned.meetings.empty() && planned.meetings.front() < target_of(index)))) {
      has_news = part_at(index) || has_news;
    }
    for (unsigned result = 0; result < step.results; ++result) {
      const Place place = operands(index)[result];
      Shape shape = planned.shape;
      if (is_lasting(place)) {
        if (!has_uniform_guard || is_needed_elsewhere(index, place)) shape = varying;
        const auto known = shapes_.find(place);
        if (known != shapes_.end()) shape = either(shape, known->second);
        has_news = has_news || known == shapes_.end() || known->second != shape;
      }
      planned.operands[result] = shapes_[place] = shape;
    }
  }
  return has_news;
}

void Plan::choose_method(std::size_t index) {
  const Step& step = routine.steps[index];
  Planned& planned = steps[index];
  planned.method = is_jump(step) ? Method::jump : Method::action;
  planned.shape = varying;
  if (step.kind == Step::Kind::compute) {
    choose_computation(index);
  } else if (step.is_transfer != 0) {
    choose_transfer(index);
  } else if (index_read_by(step)) {
    planned.method = Method::index;
    planned.shape = shape_of_index(step);
  }
}

void Plan::choose_computation(std::size_t index) {
  const Step& step = routine.steps[index];
  Planned& planned = steps[index];
  std::vector<Strided> sources;
  unsigned count = 1;
  for (unsigned source = step.results; source < step.operands; ++source) {
    sources.push_back({planned.operands[source].stride, literal_at(operands(index)[source])});
    count = std::max(count, planned.operands[source].count);
  }
  const std::optional<isa::Form> form = form_of(routine, step);
  if (!form || translation_of(*form) == nullptr || (uncommon_[index] && may_doubt(*form))) {
    planned.method = Method::kernel;
    const auto from = planned.operands.begin() + step.results;
    if (step.results == 1 && is_certain(step) &&
        std::count(from, planned.operands.end(), uniform) == std::ssize(sources))
      planned.shape = uniform;
    return;
  }
  planned.method = Method::arithmetic;
  // Truths are kept for the warp or for each lane.
  if (routine.bank_at(operands(index).front()) == isa::Bank::predicate && count != 1) return;
  const auto rule = count < warp_size ? stride_after(*form, sources, variant.width) : std::nullopt;
  // These guesses often fail, as in a loop's count, and pay only in an address.
  const bool is_rash =
      ptx::is_one_of(form->op, ptx::Op::min, ptx::Op::max, ptx::Op::div, ptx::Op::rem) &&
      !planned.makes_address;
  if (!rule || (rule->is_guess && (uncommon_[index] || is_rash))) return;
  planned.shape = {count, rule->stride};
  if (rule->is_guess) planned.method = Method::guess;
}

void Plan::choose_transfer(std::size_t index) {
  const Step& step = routine.steps[index];
  const machine::Transfer transfer = transfer_of(step);
  Planned& planned = steps[index];
  const Hearing hearing = step.results != 0 ? variant.of_loads : variant.of_stores;
  const bool is_told_apart = hearing == Hearing::by_the_interpreter ||
                             (hearing == Hearing::natively && step.ordering != ptx::Ordering::weak);
  if (is_told_apart || uncommon_[index] || transfer.space == Space::local) return;
  const Shape address = planned.operands.back();
  if (step.results != 0) {
    planned.method = Method::load;
    if (address.stride == 0) planned.shape = address;
  } else if (is_adjacent(index) || can_scatter(target, transfer.bytes)) {
    planned.method = Method::store;
  }
}

Shape Plan::shape_of_index(const Step& step) const {
  const machine::IndexRegister index = *index_read_by(step);
  if (index == machine::IndexRegister::block) return uniform;
  if (index == machine::IndexRegister::lane) return {rows(), 1};
  if (!variant.has_rows) return varying;
  return step.detail == 0 ? Shape{1, 1} : Shape{rows()};
}

}  // namespace samebrot::compiler
