#include "compiler/registers.hpp"

namespace samebrot::compiler {

Shape Registers::shape_of(Place place) const {
  if (plan_.is_constant(place)) return uniform;
  return plan_.is_lasting(place) ? plan_.shape_at(place) : shapes_.at(place);
}

Element Registers::element_at(Place place) const {
  const isa::Bank bank = plan_.routine.bank_at(place);
  return bank == isa::Bank::predicate ? i1 : bank == isa::Bank::narrow ? i32 : i64;
}

std::uint32_t Registers::slot_of(Place place) {
  const auto [entry, is_new] = slot_of_.try_emplace(place);
  if (is_new) entry->second = take_slots(plan_.rows());
  return entry->second;
}

Term Registers::home_of(Place place) {
  return ir_.offset(ir_.named("%registers"), static_cast<std::uint64_t>(place));
}

Term Registers::load_lanes(Place place) {
  const Element element = element_at(place);
  return element == i1 ? ir_.load(i32, 1, home_of(place)).as(i1)
                       : ir_.load(element, warp_size, home_of(place));
}

void Registers::store_lanes(Place place, const Term& lanes) {
  ir_.store(lanes.element == i1 ? lanes.as(i32) : lanes, home_of(place));
}

Term Registers::first_lane(Place place) {
  const Element element = element_at(place);
  return ir_.load(element == i1 ? i32 : element, 1, home_of(place)).resized(element.bits);
}

Operand Registers::bases(Place place) {
  if (const auto found = held_.find(place); found != held_.end()) return found->second.bases;
  const Element element = element_at(place);
  const Shape shape = shape_of(place);
  Term bits;
  if (const auto literal = plan_.literal_at(place)) {
    bits = ir_.constant(element, element == i1 ? *literal != 0 : *literal);
  } else if (plan_.is_constant(place)) {
    bits = first_lane(place);
  } else if (shape.varies()) {
    bits = load_lanes(place);
  } else {
    bits = ir_.load(element == i1 ? i32 : element, shape.count, slot_address(slot_of(place)))
               .resized(element.bits);
  }
  return (held_[place] = {{bits}}).bases;
}

Operand Registers::widened(const Operand& bases, Shape from, Shape to) const {
  if (from == to) return bases;
  Term bits = bases.bits.spread(to.count);
  if (from.stride == to.stride) return {bits};
  std::vector<std::uint64_t> steps(warp_size);
  for (unsigned lane = 0; lane < warp_size; ++lane)
    steps[lane] = static_cast<std::uint64_t>(from.stride) * (lane % plan_.variant.width);
  return {bits + ir_.constants(bits.element, steps)};
}

void Registers::write(Place place, Shape shape, const Operand& bases) {
  shapes_[place] = shape;
  held_[place] = {bases, false};
}

void Registers::leave_to_frame(Place place) {
  shapes_[place] = varying;
  held_.erase(place);
}

void Registers::commit(std::span<const Place> live, std::size_t step, const Term& lanes) {
  for (const Place place : live) {
    const auto found = held_.find(place);
    if (found == held_.end() || std::exchange(found->second.is_stored, true)) continue;
    const Term& bits = found->second.bases.bits;
    if (!shape_of(place).varies()) {
      ir_.store(bits.element == i1 ? bits.resized(32) : bits, slot_address(slot_of(place)));
    } else if (plan_.is_needed_elsewhere(step, place)) {
      store_lanes(place, choose(lanes.as(i1), bits, load_lanes(place)));
    } else {
      store_lanes(place, bits);
    }
  }
}

void Registers::unpack(Place place) {
  if (plan_.is_constant(place) || shape_of(place).varies()) return;
  store_lanes(place, read(place, varying).bits);
}

void Registers::forget_vectors() {
  std::erase_if(held_, [&](const auto& entry) { return shape_of(entry.first).varies(); });
}

std::vector<machine::PackedRegister> Registers::packed_among(std::span<const Place> live) {
  std::vector<machine::PackedRegister> packed;
  for (const Place place : live) {
    if (const Shape shape = shape_of(place); !shape.varies())
      packed.push_back({place, slot_of(place), plan_.routine.bank_at(place), shape});
  }
  return packed;
}

}  // namespace samebrot::compiler
