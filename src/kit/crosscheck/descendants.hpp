// Decides how long to wait for the processes that a run's first process leaves behind. A filter
// such as that of `exec > >(tee log)` must be let finish, and a daemon never does.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <utility>

#include "support/stopwatch.hpp"
#include "view/supervisor.hpp"

namespace samebrot::crosscheck {

class Descendants {
 public:
  static constexpr int most_seconds = 10;

  /// `input` is the inode of the run's standard input, which is not the program's to drain.
  Descendants(view::Supervisor& supervisor, const view::View& view, ino_t input)
      : supervisor_(supervisor), view_(view), input_(input) {}

  /// Call it every few milliseconds. It ends them once they are idle. False if their time is up.
  bool watch();

 private:
  void end_idle_ones(const std::set<pid_t>& threads);

  view::Supervisor& supervisor_;
  const view::View& view_;
  ino_t input_;
  Stopwatch stopwatch_;
  /// Of the present stretch of looks.
  double start_ = 0;
  unsigned looks_ = 0, busy_looks_ = 0;
  /// How often a file had been opened for writing, and the last write to one that is open.
  std::uint64_t writes_ = 0;
  std::pair<time_t, long> last_write_;
};

}  // namespace samebrot::crosscheck
