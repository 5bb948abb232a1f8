#include "machine/tiers.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "machine/arithmetic_mode.hpp"
#include "machine/block.hpp"

namespace samebrot::machine {
namespace {

constexpr std::uint64_t steps_between_reviews = 4096;
// To give up costs as much as so many stretches of the host's code, or steps of the interpreter.
constexpr std::uint64_t cost_of_failure = 16, steps_of_failure = 64;
constexpr std::size_t failures_of_a_habit = 64;

Variant variant_of(const Block& block) {
  const Extent& size = block.grid.launch.block;
  const Wants& wants = block.grid.wants;
  const auto hearing = [&](bool is_wanted, bool can_be_native) {
    return !is_wanted                             ? Hearing::none
           : can_be_native && !wants.lane_by_lane ? Hearing::natively
                                                  : Hearing::by_the_interpreter;
  };
  Variant variant{.of_loads = hearing(wants.reads, block.reader != nullptr),
                  .of_stores = hearing(wants.writes, !block.has_late_listener),
                  .tells_of_order = wants.order};
  if (size[0] % warp_size == 0 || size[1] * size[2] == 1) return variant;
  variant.has_rows = size[0] == 8 || size[0] == 16;
  if (variant.has_rows) variant.width = size[0];
  return variant;
}

// As the steps that the interpreter takes in that time.
std::uint64_t cost_of_compiling(const Routine& routine, const Career& career) {
  constexpr std::uint64_t at_least = 2'000'000, for_each_step = 30'000;
  return (at_least + for_each_step * routine.steps.size()) << career.codes.size();
}

void build(Compiler* compiler, const std::shared_ptr<Careers>& owner, Career* career,
           std::unique_ptr<NativeCode> code) {
  const DefaultArithmetic arithmetic;
  if (code) compiler->build(*code);
  const std::scoped_lock lock(owner->mutex);
  career->is_being_compiled = false;
  career->has_failed = !code || code->run == nullptr;
  career->steps = 0;
  if (!career->has_failed) career->codes.push_back(std::move(code));
}

// Those that have failed far less often than the worst keep their guesses.
bool find_uncommon(Career& career) {
  const std::uint32_t worst = std::ranges::max(career.blame);
  for (std::size_t step = 0; step < career.blame.size(); ++step) {
    if (std::exchange(career.blame[step], 0) > worst / 16) career.uncommon[step] = true;
  }
  return worst != 0;
}

}  // namespace

void Tier::note_giving_up(const NativeCode::Exit& exit, std::uint64_t work) {
  const std::uint64_t forgiven = (work - std::exchange(work_, work)) / cost_of_failure;
  failures_.resize(failures_.size() - std::min<std::size_t>(forgiven, failures_.size()));
  failures_.push_back(&exit);
  steps_ += steps_of_failure;
  if (failures_.size() >= failures_of_a_habit) due_ = 0;
}

void Tier::add_to_career(const Routine& routine) {
  career_->steps += steps_;
  steps_in_launch_ += std::exchange(steps_, 0);
  if (failures_.size() < failures_of_a_habit) return;
  for (const NativeCode::Exit* exit : failures_) {
    for (const Step* culprit : exit->culprits)
      career_->blame[static_cast<std::size_t>(culprit - routine.steps.data())] +=
          code_ == career_->codes.back().get();
  }
  failures_.clear();
}

void Tier::hand_in(const Routine& routine) {
  if (career_ == nullptr) return;
  const std::scoped_lock lock(routine.careers->mutex);
  add_to_career(routine);
}

void Tier::review(Block& block, const Routine& routine) {
  const Grid& grid = block.grid;
  Compiler* const compiler = grid.launch.compiler;
  due_ = compiler != nullptr ? steps_between_reviews : UINT64_MAX;
  if (compiler == nullptr) return;
  std::unique_lock lock(routine.careers->mutex);
  if (career_ == nullptr) {
    std::deque<Career>& all = routine.careers->of_variants;
    const Variant variant = variant_of(block);
    const auto found = std::ranges::find(all, variant, &Career::variant);
    career_ = found != all.end() ? &*found : &all.emplace_back(Career{variant});
  }
  Career& career = *career_;
  add_to_career(routine);

  // The blocks to come are likely to be like those so far, once those have shown a fair part.
  const std::uint64_t cost = cost_of_compiling(routine, career);
  const std::uint64_t blocks_left = grid.clusters() * grid.cluster_blocks - block.number - 1;
  const double foreseen = static_cast<double>(steps_in_launch_) /
                          static_cast<double>(block.starts) * static_cast<double>(blocks_left);
  const bool pays = compiler->is_eager || career.steps >= cost ||
                    (career.steps >= cost / 64 && foreseen >= static_cast<double>(cost));
  if (pays && !career.is_being_compiled && !career.has_failed &&
      (career.codes.empty() || find_uncommon(career))) {
    career.blame.resize(routine.steps.size());
    career.uncommon.resize(routine.steps.size());
    career.is_being_compiled = true;
    lock.unlock();
    std::unique_ptr<NativeCode> code = compiler->write(routine, career.variant, career.uncommon);
    // A launch on several threads would otherwise end with all of them waiting for this one.
    if (grid.threads > 1 && !compiler->is_eager) {
      std::thread(build, compiler, routine.careers, &career, std::move(code)).detach();
    } else {
      build(compiler, routine.careers, &career, std::move(code));
    }
    lock.lock();
  }
  if (career.codes.empty() || code_ == career.codes.back().get()) return;
  code_ = career.codes.back().get();
  steps_in_launch_ = 0;
  failures_.clear();
  block.make_room_for(*code_);
}

}  // namespace samebrot::machine
