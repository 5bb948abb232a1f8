#include "machine/schedule.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace samebrot::machine {
namespace {

// Once a launch has paused, other work takes turns with it.
constexpr std::uint32_t polls_of_a_later_turn = 4 * polls_of_a_stall;

std::uint32_t weight_of_stall(const Cluster& cluster) {
  if (cluster.stalled_busily) return cluster.polls_of_a_busy_stall;
  // One that writes and soon stalls again is most likely at a barrier of the whole grid.
  return cluster.wrote_global ? 4 : polls_of_a_stall;
}

}  // namespace

Schedule::Schedule(const Grid& grid, unsigned threads) : grid_(grid) {
  clusters_ = grid.clusters();
  running_.assign(std::min<std::uint64_t>(threads, clusters_), no_cluster);
  if (!grid.kernel.code->order_matters) {
    batch_ = std::clamp<std::uint64_t>(clusters_ / threads / 64, 1, 32);
  }
}

Pause Schedule::resume(const std::function<void()>& work_on_all_threads) {
  for (const std::unique_ptr<Cluster>& cluster : stalled_) {
    // Its memory may have been freed meanwhile.
    for (Block& block : cluster->blocks) block.forget_windows();
    cluster->polls_of_a_busy_stall = polls_of_a_later_turn;
  }
  while (true) {
    if (!is_full_ && (next_ < clusters_ || !left_.empty())) work_on_all_threads();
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
  } else if (!is_full_ && next_ < clusters_ && first_failed_ == no_cluster) {
    share = {next_, next_};
    next_ += batch_;
  }
  running_[thread] = share ? share->first : no_cluster;
  turn_moved_.notify_all();
  return share;
}

void Schedule::work(unsigned thread) {
  std::unique_ptr<Cluster> cluster;
  while (auto share = take(thread)) {
    const std::uint64_t end = std::min(share->first + batch_, clusters_);
    for (std::uint64_t& number = share->next; number < end && number < first_failed_; ++number) {
      try {
        if (share->started) {
          cluster = std::move(share->started);
        } else {
          if (!cluster) cluster = std::make_unique<Cluster>(grid_);
          cluster->start(number);
        }
        if (run(cluster)) continue;
        const std::lock_guard lock(mutex_);
        left_[share->first] = {share->first, number, std::exchange(cluster, nullptr)};
        break;
      } catch (const std::bad_alloc&) {
        fail(number,
             {Outcome::Kind::unsupported, "the host has too little memory for this kernel"});
      }
    }
  }
}

bool Schedule::run(std::unique_ptr<Cluster>& cluster) {
  Cluster::Round round = cluster->wants_turn ? Cluster::Round::needs_turn : Cluster::Round::went_on;
  for (; cluster->number < first_failed_; round = run_round(*cluster)) {
    if (round == Cluster::Round::finished) break;
    if (round == Cluster::Round::stalled) {
      set_aside(std::move(cluster));
      break;
    }
    if (round != Cluster::Round::needs_turn) continue;
    std::unique_lock lock(mutex_);
    turn_moved_.wait(
        lock, [&] { return is_full_ || cluster->number - std::ranges::min(running_) < batch_; });
    if (is_full_) return false;
    cluster->give_turn();
  }
  return true;
}

void Schedule::set_aside(std::unique_ptr<Cluster> cluster) {
  const bool is_last = cluster->number + 1 == clusters_;
  stalled_.push_back(std::move(cluster));
  const std::size_t with_next = (stalled_.size() + 1) * grid_.cluster_blocks;
  if (is_last || with_next <= multiprocessors) return;
  const auto each = static_cast<std::size_t>(grid_.launch.blocks_per_multiprocessor());
  const std::lock_guard lock(mutex_);
  is_full_ = with_next > multiprocessors * each;
}

std::optional<Pause> Schedule::run_stalled(std::size_t most) {
  while (stalled_.size() > most && first_failed_ == no_cluster) {
    if (polls_left_ <= 0) return Pause::polling;
    std::unique_ptr<Cluster> cluster = std::move(stalled_.front());
    stalled_.pop_front();
    cluster->wrote_global = false;
    Cluster::Round round = Cluster::Round::went_on;
    while (round == Cluster::Round::went_on) round = run_round(*cluster);
    if (round == Cluster::Round::finished || cluster->wrote_global) {
      standstill_ = {};
      has_moved_ = true;
    } else {
      standstill_.note(*cluster);
    }
    if (round == Cluster::Round::finished) continue;
    polls_left_ -= weight_of_stall(*cluster);
    stalled_.push_back(std::move(cluster));
    if (standstill_.circling() < stalled_.size()) continue;
    standstill_ = {};
    return has_moved_ ? Pause::waiting : Pause::stuck;
  }
  return std::nullopt;
}

void Schedule::report_standstill() {
  Cluster& cluster = **std::ranges::min_element(
      stalled_, {}, [](const std::unique_ptr<Cluster>& other) { return other->number; });
  const unsigned each = grid_.cluster_blocks;
  try {
    cluster.stop_polling(Outcome::Kind::fault,
                         is_full_ ? "waits for a block that cannot start: an H100 holds " +
                                        std::to_string(stalled_.size() * each) + " of these " +
                                        std::to_string(clusters_ * each) +
                                        " blocks at once, and they all wait"
                                  : "waits for a write that neither the device nor the host makes");
  } catch (Stop& stop) {
    fail(cluster.number, std::move(stop));
  }
}

Cluster::Round Schedule::run_round(Cluster& cluster) {
  Cluster::Round round = Cluster::Round::finished;
  try {
    round = cluster.run_round();
  } catch (Stop& stop) {
    fail(cluster.number, std::move(stop));
  }
  if (!cluster.printed.empty()) {
    const std::lock_guard lock(mutex_);
    printed_[cluster.number] += cluster.printed;
    cluster.printed.clear();
  }
  return round;
}

void Schedule::fail(std::uint64_t cluster, Stop stop) {
  const std::lock_guard lock(mutex_);
  if (cluster >= first_failed_) return;
  first_failed_ = cluster;
  failure_ = std::move(stop);
}

Outcome Schedule::finish() {
  if (!stalled_.empty() && first_failed_ == no_cluster) report_standstill();
  Outcome outcome;
  for (const auto& [cluster, text] : printed_) {
    if (cluster <= first_failed_) outcome.printed += text;
  }
  if (first_failed_ != no_cluster) {
    outcome.kind = failure_.kind;
    outcome.message = failure_.message;
    outcome.position = failure_.position;
  }
  return outcome;
}

}  // namespace samebrot::machine
