// Decides how long to wait for the processes that a run's first process leaves behind. A filter
// such as that of `exec > >(tee log)` must be let finish, and a daemon never does.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "support/stopwatch.hpp"
#include "view/supervisor.hpp"

namespace samebrot::crosscheck {

class Descendants {
 public:
  static constexpr int most_seconds = 10;

  /// `input` is the inode of the run's standard input, which is not the program's to drain.
  /// `streams` are the files that take its output.
  Descendants(view::Supervisor& supervisor, const view::View& view, ino_t input,
              std::set<std::string> streams)
      : supervisor_(supervisor), view_(view), input_(input), streams_(std::move(streams)) {}

  /// Call it every few milliseconds. It ends them once they can do no more in the time that they
  /// have. False if that would cut their work off.
  bool watch();
  /// The names of those that it has ended.
  [[nodiscard]] const std::set<std::string>& ended() const { return ended_; }

 private:
  void note_last_write(pid_t thread);
  void end_idle_ones(const std::set<pid_t>& threads);

  view::Supervisor& supervisor_;
  const view::View& view_;
  ino_t input_;
  std::set<std::string> streams_;
  Stopwatch stopwatch_;
  double next_look_ = 0, quiet_since_ = 0;
  bool is_time_up_ = false, has_written_late_ = false;
  /// In the second half of their time, the looks that found one running, less the others.
  int late_busy_lead_ = 0;
  std::set<std::string> ended_;
  /// How often a file had been opened for writing, and the last write to one that is open.
  std::uint64_t writes_ = 0;
  std::pair<time_t, long> last_write_;
};

}  // namespace samebrot::crosscheck
