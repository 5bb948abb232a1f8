// ProgressBar. It needs nothing of a terminal but the carriage return.
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <string>

#include "cli/console.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

constexpr std::chrono::milliseconds quiet_start(500);
constexpr std::chrono::milliseconds between_draws(100);
constexpr std::size_t bar_width = 30;

std::string format_duration(double duration) {
  const auto seconds = static_cast<std::uint64_t>(std::min(duration + 0.5, 1e12));
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace

ProgressBar::ProgressBar()
    : on_terminal_(is_terminal(stderr)), next_draw_(Clock::now() + quiet_start) {}

void ProgressBar::show(double fraction) {
  if (!on_terminal_) return;
  const Clock::time_point now = Clock::now();
  fraction = std::clamp(fraction, 0.0, 1.0);
  if (first_fraction_ == 0) {
    first_fraction_ = fraction;
    first_time_ = now;
  }
  if (now < next_draw_) return;
  std::string remark;
  if (fraction > first_fraction_) {
    const double elapsed = std::chrono::duration<double>(now - first_time_).count();
    const double left = elapsed * (1 - fraction) / (fraction - first_fraction_);
    remark = fmt::format("  {} left", format_duration(left));
  }
  draw(now, fraction, remark);
}

void ProgressBar::follow(RenderOptions& options) {
  options.orbit_progress = [this](std::uint64_t steps, double done) { show_orbit(steps, done); };
  options.stalled = [this] {
    clear();
    warn_of_stall();
  };
}

std::function<void(double, const std::string&)> ProgressBar::stages() {
  return [this](double fraction, const std::string& words) {
    if (!on_terminal_) return;
    const Clock::time_point now = Clock::now();
    if (now >= next_draw_) draw(now, std::clamp(fraction, 0.0, 1.0), ' ' + words);
  };
}

void ProgressBar::show_orbit(std::uint64_t steps, double fraction) {
  if (!on_terminal_) return;
  const Clock::time_point now = Clock::now();
  if (now >= next_draw_) draw(now, fraction, fmt::format(" of the orbit, step {}", steps));
}

void ProgressBar::draw(Clock::time_point now, double fraction, const std::string& remark) {
  next_draw_ = now + between_draws;
  const std::string bar(static_cast<std::size_t>(fraction * bar_width), '#');
  std::string line = fmt::format("[{:.<{}}] {:5.1f}%{}", bar, bar_width, 100 * fraction, remark);
  drawn_width_ = std::max(drawn_width_, line.size());
  line.resize(drawn_width_, ' ');
  std::fprintf(stderr, "\r%s", line.c_str());
}

void ProgressBar::clear() {
  if (drawn_width_ != 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(drawn_width_), "");
  drawn_width_ = 0;
}

void warn_of_stall() {
  print_notice(
      "warning: progress has stopped. A sample on the set's edge runs to the iteration limit: "
      "if this lasts, lower --iterations");
}

}  // namespace samebrot::cli
