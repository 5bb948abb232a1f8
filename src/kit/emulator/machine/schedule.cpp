#include "machine/schedule.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace samebrot::machine {
namespace {

// Once a launch has paused, other work takes turns with it.
constexpr std::uint32_t polls_of_a_later_turn = 4 * polls_of_a_stall;

std::uint32_t weight_of_stall(const Block& block) {
  if (block.stalled_busily) return block.polls_of_a_busy_stall;
  // One that writes and soon stalls again is most likely at a barrier of the whole grid.
  return block.wrote_global ? 4 : polls_of_a_stall;
}

}  // namespace

Schedule::Schedule(const Grid& grid, unsigned threads) : grid_(grid) {
  const Extent& size = grid.launch.grid;
  blocks_ = std::uint64_t{size[0]} * size[1] * size[2];
  running_.assign(std::min<std::uint64_t>(threads, blocks_), no_block);
  if (!grid.kernel.code->order_matters) {
    batch_ = std::clamp<std::uint64_t>(blocks_ / threads / 64, 1, 32);
  }
}

Pause Schedule::resume(const std::function<void()>& work_on_all_threads) {
  for (const std::unique_ptr<Block>& block : stalled_) {
    // Its memory may have been freed meanwhile.
    block->recent = {};
    block->polls_of_a_busy_stall = polls_of_a_later_turn;
  }
  while (true) {
    if (!is_full_ && (next_ < blocks_ || !left_.empty())) work_on_all_threads();
    if (const auto pause = run_stalled(is_full_ ? stalled_.size() - 1 : 0)) {
      polls_left_ = polls_of_a_later_turn;
      has_moved_ = false;
      return *pause;
    }
    if (!std::exchange(is_full_, false)) return Pause::ended;
  }
}

std::optional<Schedule::Share> Schedule::take(unsigned thread) {
  const std::lock_guard lock(mutex_);
  std::optional<Share> share;
  if (!is_full_ && !left_.empty()) {
    share = std::move(left_.extract(left_.begin()).mapped());
  } else if (!is_full_ && next_ < blocks_ && first_failed_ == no_block) {
    share = {next_, next_};
    next_ += batch_;
  }
  running_[thread] = share ? share->first : no_block;
  turn_moved_.notify_all();
  return share;
}

void Schedule::work(unsigned thread) {
  std::unique_ptr<Block> block;
  while (auto share = take(thread)) {
    const std::uint64_t end = std::min(share->first + batch_, blocks_);
    for (std::uint64_t& number = share->next; number < end && number < first_failed_; ++number) {
      try {
        if (share->started) {
          block = std::move(share->started);
        } else {
          if (!block) block = std::make_unique<Block>(grid_);
          block->start(number);
        }
        if (run(block)) continue;
        const std::lock_guard lock(mutex_);
        left_[share->first] = {share->first, number, std::exchange(block, nullptr)};
        break;
      } catch (const std::bad_alloc&) {
        fail(number,
             {Outcome::Kind::unsupported, "the host has too little memory for this kernel"});
      }
    }
  }
}

bool Schedule::run(std::unique_ptr<Block>& block) {
  Block::Round round = block->wants_turn ? Block::Round::needs_turn : Block::Round::went_on;
  for (; block->number < first_failed_; round = run_round(*block)) {
    if (round == Block::Round::finished) break;
    if (round == Block::Round::stalled) {
      set_aside(std::move(block));
      break;
    }
    if (round != Block::Round::needs_turn) continue;
    std::unique_lock lock(mutex_);
    turn_moved_.wait(
        lock, [&] { return is_full_ || block->number - std::ranges::min(running_) < batch_; });
    if (is_full_) return false;
    block->give_turn();
  }
  return true;
}

void Schedule::set_aside(std::unique_ptr<Block> block) {
  const bool is_last = block->number + 1 == blocks_;
  stalled_.push_back(std::move(block));
  if (is_last || stalled_.size() < multiprocessors) return;
  const auto each = static_cast<std::size_t>(grid_.launch.blocks_per_multiprocessor());
  const std::lock_guard lock(mutex_);
  is_full_ = stalled_.size() >= multiprocessors * each;
}

std::optional<Pause> Schedule::run_stalled(std::size_t most) {
  while (stalled_.size() > most && first_failed_ == no_block) {
    if (polls_left_ <= 0) return Pause::polling;
    std::unique_ptr<Block> block = std::move(stalled_.front());
    stalled_.pop_front();
    block->wrote_global = false;
    Block::Round round = Block::Round::went_on;
    while (round == Block::Round::went_on) round = run_round(*block);
    if (round == Block::Round::finished || block->wrote_global) {
      standstill_ = {};
      has_moved_ = true;
    } else {
      standstill_.note(*block);
    }
    if (round == Block::Round::finished) continue;
    polls_left_ -= weight_of_stall(*block);
    stalled_.push_back(std::move(block));
    if (standstill_.circling() < stalled_.size()) continue;
    standstill_ = {};
    return has_moved_ ? Pause::waiting : Pause::stuck;
  }
  return std::nullopt;
}

void Schedule::report_standstill() {
  Block& block = **std::ranges::min_element(
      stalled_, {}, [](const std::unique_ptr<Block>& other) { return other->number; });
  try {
    block.stop_polling(Outcome::Kind::fault,
                       is_full_ ? "waits for a block that cannot start: an H100 holds " +
                                      std::to_string(stalled_.size()) + " of these " +
                                      std::to_string(blocks_) + " blocks at once, and they all wait"
                                : "waits for a write that neither the device nor the host makes");
  } catch (Stop& stop) {
    fail(block.number, std::move(stop));
  }
}

Block::Round Schedule::run_round(Block& block) {
  Block::Round round = Block::Round::finished;
  try {
    round = block.run_round();
  } catch (Stop& stop) {
    fail(block.number, std::move(stop));
  }
  if (!block.printed.empty()) {
    const std::lock_guard lock(mutex_);
    printed_[block.number] += block.printed;
    block.printed.clear();
  }
  return round;
}

void Schedule::fail(std::uint64_t block, Stop stop) {
  const std::lock_guard lock(mutex_);
  if (block >= first_failed_) return;
  first_failed_ = block;
  failure_ = std::move(stop);
}

Outcome Schedule::finish() {
  if (!stalled_.empty() && first_failed_ == no_block) report_standstill();
  Outcome outcome;
  for (const auto& [block, text] : printed_) {
    if (block <= first_failed_) outcome.printed += text;
  }
  if (first_failed_ != no_block) {
    outcome.kind = failure_.kind;
    outcome.message = failure_.message;
  }
  return outcome;
}

}  // namespace samebrot::machine
