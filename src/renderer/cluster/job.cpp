// The loops of the leading rank and of those that serve it.
#include "cluster/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <thread>
#include <utility>
#include <vector>

#include "cluster/protocol.hpp"

namespace samebrot::cluster {
namespace {

constexpr std::uint64_t early_outcome_bytes = std::uint64_t{256} << 20;

/// MPI's own waits spin, and would take a core from the rendering.
void rest() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

/// The ranks of one machine take a GPU each, and share its cores.
Worker make_worker(const Member& member, RenderOptions options) {
  options.device += member.local_rank;
  options.progress = nullptr;
  if (options.threads == 0 && member.local_ranks > 1) {
    options.threads = std::max(1U, std::thread::hardware_concurrency() / member.local_ranks);
  }
  return {std::move(options), member.host};
}

/// Every rank behind one interface. Rank 0 renders on a second thread, so it can always answer.
class Crew {
 public:
  Crew(const Member& member, RenderOptions options)
      : cancel_(std::exchange(options.cancel, &abandoned_)),
        own_worker_(make_worker(member, std::move(options))) {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { abandoned_ = true; }

  void start(unsigned rank, Task task) {
    if (rank != 0) {
      send_task(rank, task);
      return;
    }
    own_outcome_ = std::async(std::launch::async,
                              [this, own = std::move(task)] { return own_worker_.perform(own); });
  }

  /// Waits for whichever rank finishes next.
  std::pair<unsigned, Outcome> collect() {
    while (true) {
      if (cancel_ != nullptr && *cancel_) throw Cancelled();
      if (const auto rank = waiting_sender()) return {*rank, receive_outcome(*rank)};
      if (own_outcome_.valid() &&
          own_outcome_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        return {0, own_outcome_.get()};
      }
      rest();
    }
  }

 private:
  std::atomic<bool> abandoned_ = false;
  const std::atomic<bool>* cancel_;
  Worker own_worker_;
  std::future<Outcome> own_outcome_;
};

}  // namespace

void lead(const Member& member, RenderOptions options, const Work& work) {
  const std::uint64_t most_undelivered =
      work.ordered_bytes ? member.ranks + early_outcome_bytes / *work.ordered_bytes : work.tasks;
  Crew crew(member, std::move(options));
  std::vector<unsigned> free_ranks;
  for (unsigned rank = member.ranks; rank-- > 0;) free_ranks.push_back(rank);
  std::vector<std::size_t> task_of(member.ranks);
  std::map<std::size_t, std::pair<unsigned, Outcome>> arrived;
  std::size_t started = 0;
  std::size_t delivered = 0;

  while (delivered < work.tasks) {
    while (!free_ranks.empty() && started < work.tasks && started - delivered < most_undelivered) {
      crew.start(free_ranks.back(), work.task(started));
      task_of[free_ranks.back()] = started++;
      free_ranks.pop_back();
    }
    if (!arrived.empty() && (!work.ordered_bytes || arrived.begin()->first == delivered)) {
      const auto next = arrived.extract(arrived.begin());
      work.deliver(next.key(), next.mapped().first, next.mapped().second);
      ++delivered;
    } else {
      auto finished = crew.collect();
      free_ranks.push_back(finished.first);
      arrived.emplace(task_of[free_ranks.back()], std::move(finished));
    }
  }
  for (unsigned rank = 1; rank < member.ranks; ++rank) send_dismissal(rank);
}

void serve(const Member& member, const RenderOptions& options) {
  Worker worker = make_worker(member, options);
  while (true) {
    while (!waiting_sender()) rest();
    try {
      const std::optional<Task> task = receive_task();
      if (!task) return;
      send_outcome(worker.perform(*task));
    } catch (const std::exception& error) {
      // Rank 0 ends the job, once it has removed its unfinished files.
      send_failure(fmt::format("rank {} on {}: {}", member.rank, member.host, error.what()),
                   dynamic_cast<const InputError*>(&error) != nullptr);
    }
  }
}

}  // namespace samebrot::cluster
