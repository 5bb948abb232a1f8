// A progress bar on standard error, for work that proves long, and only if that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>

namespace samebrot::cli {

class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Cheap enough to call often.
  void show(double fraction);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool on_terminal_;
  Clock::time_point next_draw_;
  /// When the first progress came, and how much. The rate is measured from there, since the
  /// start-up and the reference orbit do not recur.
  Clock::time_point first_time_;
  double first_fraction_ = 0;
  std::size_t drawn_width_ = 0;
};

}  // namespace samebrot::cli
