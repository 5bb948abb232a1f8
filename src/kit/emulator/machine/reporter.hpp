// Turns what a launch's warps do into events, for those of its listeners that want them.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "machine/block.hpp"
#include "machine/position.hpp"

namespace samebrot::machine {

class Reporter final : public Inspector {
 public:
  explicit Reporter(std::span<KernelListener* const> listeners) : listeners_(listeners) {}

  /// What any of them wants.
  [[nodiscard]] Wants wants() const;

  /// `first` has rank 0 in its cluster, and gets its listeners before the others.
  void give_listeners(Block& block, const Block& first) const;

  WarpEvent event_at(const Warp& warp, const Frame& frame, const Step& step, Mask lanes) {
    return {warp.block->number,
            warp.index,
            lanes,
            step.ordering,
            step.scope,
            this,
            &frame,
            &step,
            &warp};
  }

  [[nodiscard]] bool follows(const Block& block) const;
  /// Takes the step, and reports its operands and result.
  void compute(const Warp& warp, const Step& step, Mask lanes);

 private:
  Site site_of(const Frame& frame, const Step& step) override;
  bool copy_stored(const Frame& frame, const Step& step, unsigned lane, std::uint32_t size,
                   std::byte* bytes) override;
  /// Nothing for a step that only moves a value, or that the decoder added.
  const std::optional<isa::Operation>& operation_of(const Frame& frame, const Step& step);

  std::span<KernelListener* const> listeners_;
  std::mutex mutex_;
  /// An instruction that a compiler has moved or merged has no line, and its neighbour is innocent.
  Positions positions_{false};
  /// By the step and the call that led to it.
  std::map<std::pair<const Step*, const Step*>, std::pair<std::uint32_t, ptx::SourcePosition>>
      sites_;
  std::unordered_map<const Step*, std::optional<isa::Operation>> operations_;
};

/// Calls hear(listener) for each of the block's that has this wish.
template <class Hear>
void tell(const Block& block, bool Wants::* wish, const Hear& hear) {
  for (KernelListener* listener : block.listeners) {
    if (listener->wants.*wish) hear(*listener);
  }
}

/// Calls a function of those that want to hear of fences, barriers and the like. `details` complete
/// its event.
template <class Event, class... Details>
void tell_of_order(const Warp& warp, const Frame& frame, const Step& step, Mask lanes,
                   void (KernelListener::*hear)(const Event&), Details... details) {
  const Grid& grid = warp.block->grid;
  if (!grid.wants.order) return;
  const Event event{grid.reporter->event_at(warp, frame, step, lanes), details...};
  tell(*warp.block, &Wants::order, [&](KernelListener& listener) { (listener.*hear)(event); });
}

}  // namespace samebrot::machine
