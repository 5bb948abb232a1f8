#include "machine/schedule.hpp"

#include <algorithm>
#include <chrono>
#include <new>

#include "machine/standstill.hpp"

namespace samebrot::machine {
namespace {

// How long another thread of the program gets, to end a wait through memory that it can write.
constexpr std::chrono::seconds patience{10};

bool host_can_write(const Memory& memory) {
  using enum Allocation::Kind;
  return memory.bytes_in_use(managed) != 0 || memory.bytes_in_use(pinned) != 0 ||
         memory.bytes_in_use(registered) != 0;
}

}  // namespace

Schedule::Schedule(const Grid& grid, unsigned threads) : grid_(grid), running_(threads, no_block) {
  const Extent& size = grid.launch.grid;
  blocks_ = std::uint64_t{size[0]} * size[1] * size[2];
  if (!grid.kernel.code->order_matters) {
    batch_ = std::clamp<std::uint64_t>(blocks_ / threads / 64, 1, 32);
  }
}

std::optional<std::uint64_t> Schedule::take(unsigned thread) {
  const std::lock_guard lock(mutex_);
  const bool any_left = next_ < blocks_ && first_failed_ == no_block;
  running_[thread] = any_left ? next_ : no_block;
  turn_moved_.notify_all();
  if (!any_left) return std::nullopt;
  next_ += batch_;
  return running_[thread];
}

void Schedule::work(unsigned thread) {
  std::unique_ptr<Block> block;
  while (const auto first = take(thread)) {
    const std::uint64_t end = std::min(*first + batch_, blocks_);
    for (std::uint64_t number = *first; number < end && number < first_failed_; ++number) {
      try {
        if (!block) block = std::make_unique<Block>(grid_);
        block->start(number);
        run(block);
      } catch (const std::bad_alloc&) {
        fail(number,
             {Outcome::Kind::unsupported, "the host has too little memory for this kernel"});
      }
    }
  }
}

void Schedule::run(std::unique_ptr<Block>& block) {
  while (block->number < first_failed_) {
    const Block::Round round = run_round(*block);
    if (round == Block::Round::finished) return;
    if (round == Block::Round::needs_turn) {
      std::unique_lock lock(mutex_);
      turn_moved_.wait(lock, [&] { return block->number - std::ranges::min(running_) < batch_; });
      block->give_turn();
    } else if (round == Block::Round::stalled) {
      const bool is_last = block->number + 1 == blocks_;
      stalled_.push_back(std::move(block));
      if (is_last || stalled_.size() < multiprocessors) return;
      const int each = grid_.launch.blocks_per_multiprocessor();
      return run_stalled(std::size_t{multiprocessors} * static_cast<std::size_t>(each) - 1);
    }
  }
}

void Schedule::run_stalled(std::size_t most) {
  Standstill standstill;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (stalled_.size() > most && first_failed_ == no_block) {
    std::unique_ptr<Block> block = std::move(stalled_.front());
    stalled_.pop_front();
    block->wrote_global = false;
    Block::Round round = Block::Round::went_on;
    while (round == Block::Round::went_on) round = run_round(*block);
    if (round == Block::Round::finished || block->wrote_global) {
      standstill = {};
      deadline.reset();
    } else {
      standstill.note(*block);
    }
    if (round == Block::Round::finished) continue;
    stalled_.push_back(std::move(block));
    if (standstill.circling() < stalled_.size()) continue;
    const auto now = std::chrono::steady_clock::now();
    if (!deadline) deadline = host_can_write(grid_.memory) ? now + patience : now;
    if (now >= *deadline) report_standstill(most != 0);
  }
}

void Schedule::report_standstill(bool card_is_full) {
  Block& block = **std::ranges::min_element(
      stalled_, {}, [](const std::unique_ptr<Block>& other) { return other->number; });
  try {
    if (card_is_full) {
      block.stop_polling(Outcome::Kind::fault,
                         "waits for a block that cannot start: an H100 holds " +
                             std::to_string(stalled_.size()) + " of these " +
                             std::to_string(blocks_) + " blocks at once, and they all wait");
    }
    block.stop_polling(Outcome::Kind::unsupported,
                       "waits for a write that no thread of its launch will make. A kernel that "
                       "waits for the host, or for a later launch, is not emulated");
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
  run_stalled(0);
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
