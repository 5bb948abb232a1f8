// A progress bar on standard error, for work that proves long, and only if that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "samebrot/render.hpp"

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
  /// Shows the reference orbit's progress too, and makes way for the warning of a stall. The bar
  /// must outlast the rendering.
  void follow(RenderOptions& options);
  /// For work in stages of unknown number: takes a stage's fraction, and the words that follow it.
  /// The bar must outlast the work.
  std::function<void(double, const std::string&)> stages();

 private:
  using Clock = std::chrono::steady_clock;

  void show_orbit(std::uint64_t steps, double fraction);
  void draw(Clock::time_point now, double fraction, const std::string& remark);

  bool on_terminal_;
  Clock::time_point next_draw_;
  /// When the first progress came, and how much. The rate is measured from there, since the
  /// start-up and the reference orbit do not recur.
  Clock::time_point first_time_;
  double first_fraction_ = 0;
  std::size_t drawn_width_ = 0;
};

/// For RenderOptions::stalled. It speaks whether or not standard error is a terminal.
void warn_of_stall();

}  // namespace samebrot::cli
