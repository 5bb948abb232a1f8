// What ran, summed over the frames or bands of a command and over the ranks that made them.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cluster/share.hpp"
#include "samebrot/render.hpp"

namespace samebrot::cli {

class Tally {
 public:
  void add(const RenderReport& report, unsigned rank = 0, const std::string& host = {});
  /// Adds each task of an MPI job, and moves the bar.
  cluster::TaskObserver observer(ProgressBar& bar);

  [[nodiscard]] std::uint64_t tasks() const { return tasks_; }
  /// Of the tasks that were all of nearly one colour.
  [[nodiscard]] const std::vector<Rgb>& plain_colors() const { return plain_colors_; }
  /// Any one task's report. Needs at least one task.
  [[nodiscard]] const RenderReport& any_report() const { return ranks_.begin()->second.last; }
  /// Since this object was made.
  [[nodiscard]] double seconds() const;

  /// Such as "direct, double precision, on cuda (NVIDIA H100)". Needs at least one task.
  [[nodiscard]] std::string summary(const Scene& scene) const;
  /// A line for each rank of an MPI job, counting `unit`s; empty for a lone process.
  [[nodiscard]] std::string rank_lines(const std::string& unit) const;
  [[nodiscard]] Json fields(const Scene& scene) const;

  /// Says why a GPU that would have been faster was not used.
  void warn_of_fallback() const;

 private:
  struct RankTally {
    std::string host;
    RenderReport last;
    std::uint64_t tasks = 0;
  };

  /// The different answers, joined by " and ".
  template <typename Describe>
  std::string distinct(Describe describe) const;
  [[nodiscard]] std::string methods() const;
  [[nodiscard]] bool on_ranks() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::map<unsigned, RankTally> ranks_;
  std::uint64_t tasks_ = 0;
  RenderReport sums_;
  std::vector<Rgb> plain_colors_;
  bool direct_ = false;
  bool perturbation_ = false;
};

}  // namespace samebrot::cli
