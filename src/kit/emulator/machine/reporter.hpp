// Tells an Observer what a launch does, in terms of instructions and source lines.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "machine/observer.hpp"
#include "machine/position.hpp"

namespace samebrot::machine {

class Reporter {
 public:
  explicit Reporter(Observer& observer) : observer_(observer) {}

  [[nodiscard]] bool follows(std::uint64_t block) const { return observer_.follows(block); }
  void touched(const Warp& warp, const Step& step, unsigned lane, Address address,
               std::uint32_t size, bool writes);
  /// Takes the step, and reports its operands and result.
  void compute(const Warp& warp, const Step& step, Mask lanes);

 private:
  Site site_of(const Frame& frame, const Step& step);
  /// Nothing for a step that only moves a value, or that the decoder added.
  const std::optional<isa::Operation>& operation_of(const Frame& frame, const Step& step);

  Observer& observer_;
  /// An instruction that a compiler has moved or merged has no line, and its neighbour is innocent.
  Positions positions_{false};
  /// By the step and the call that led to it.
  std::map<std::pair<const Step*, const Step*>, Site> sites_;
  std::unordered_map<const Step*, std::optional<isa::Operation>> operations_;
};

}  // namespace samebrot::machine
