#include "machine/reporter.hpp"

#include <algorithm>

namespace samebrot::machine {
namespace {

std::uint64_t read(const Warp& warp, const Step& step, unsigned place, Type type, unsigned lane) {
  if (width(type) == 1) return *warp.operand<Mask>(step, place) >> lane & 1;
  if (width(type) == 64) return warp.operand<std::uint64_t>(step, place)[lane];
  return warp.operand<std::uint32_t>(step, place)[lane] & ~std::uint32_t{0} >> (32 - width(type));
}

bool is_followed_by(KernelListener& listener, const Block& block) {
  return listener.follows(block.number - block.rank, block.grid.cluster_blocks);
}

}  // namespace

Wants Reporter::wants() const {
  Wants all{.only_global = true};
  for (const KernelListener* listener : listeners_) {
    const Wants& each = listener->wants;
    for (bool Wants::* wish :
         {&Wants::reads, &Wants::writes, &Wants::order, &Wants::computations, &Wants::early_stores,
          &Wants::counts, &Wants::one_thread, &Wants::lane_by_lane})
      all.*wish = all.*wish || each.*wish;
    all.only_global = all.only_global && (each.only_global || !(each.reads || each.writes));
  }
  return all;
}

void Reporter::give_listeners(Block& block, const Block& first) const {
  unsigned readers = 0;
  for (std::size_t index = 0; index < listeners_.size(); ++index) {
    KernelListener& listener =
        listeners_[index]->for_blocks(block.rank == 0 ? nullptr : first.listeners[index]);
    block.listeners.push_back(&listener);
    if (listener.wants.writes && !listener.wants.early_stores) block.has_late_listener = true;
    if (listener.wants.reads) {
      const bool is_first = readers++ == 0;
      block.reader = is_first && listener.wants.loads_together ? &listener : nullptr;
    }
  }
}

bool Reporter::follows(const Block& block) const {
  return std::ranges::any_of(listeners_, [&](KernelListener* listener) {
    return listener->wants.computations && is_followed_by(*listener, block);
  });
}

Site Reporter::site_of(const Frame& frame, const Step& step) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = sites_.try_emplace({&step, frame.call});
  auto& [number, position] = entry->second;
  if (is_new) {
    number = static_cast<std::uint32_t>(sites_.size() - 1);
    position = users_position(positions_, chain_of(frame, step));
  }
  return {number, instruction_of(frame, step).opcode->text.c_str(), position.file.c_str(),
          position.line};
}

bool Reporter::copy_stored(const Frame& frame, const Step& step, unsigned lane, std::uint32_t size,
                           std::byte* bytes) {
  if (step.is_transfer == 0 || step.results != 0) return false;
  machine::copy_stored(frame, step, lane, size, bytes);
  return true;
}

const std::optional<isa::Operation>& Reporter::operation_of(const Frame& frame, const Step& step) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = operations_.try_emplace(&step);
  const ptx::Opcode& opcode = *instruction_of(frame, step).opcode;
  if (!is_new || opcode.is(Op::mov)) return entry->second;
  auto operation = isa::find_operation(opcode, step.results, step.operands - step.results);
  if (!operation || operation->run != step.compute || operation->detail != step.detail ||
      operation->results.size() != 1 || operation->results.front() == predicate) {
    return entry->second;
  }
  return entry->second = std::move(operation);
}

void Reporter::compute(const Warp& warp, const Step& step, Mask lanes) {
  const auto& operation = operation_of(*warp.frame, step);
  ComputeEvent event{event_at(warp, *warp.frame, step, lanes)};
  const std::size_t sources = operation ? std::min<std::size_t>(operation->sources.size(), 3) : 0;
  for (unsigned source = 0; source < sources; ++source) {
    for_each_lane(lanes, [&](unsigned lane) {
      event.sources[lane][source] =
          read(warp, step, step.results + source, operation->sources[source], lane);
    });
  }
  step.compute(warp.frame->registers(), step.at, lanes, step.detail);
  if (!operation) return;
  const Type type = operation->results.front();
  event.float_bits = is_one_of(type, Type::f16, Type::f32, Type::f64) ? width(type) : 0;
  for_each_lane(lanes,
                [&](unsigned lane) { event.results[lane] = read(warp, step, 0, type, lane); });
  tell(*warp.block, &Wants::computations, [&](KernelListener& listener) {
    if (is_followed_by(listener, *warp.block)) listener.computed(event);
  });
}

}  // namespace samebrot::machine
