// Samples spread over a view, followed until nearly all have escaped or settled. Its budgets count
// steps and not time, so its result depends on the scene alone.
#pragma once

#include <cstdint>
#include <vector>

#include "plan/planner.hpp"

namespace samebrot {

struct SurveyEffort {
  std::uint32_t samples;
  /// It may end with one in this many samples undecided.
  std::uint32_t samples_per_undecided;
  /// Past this many rounds at one limit, it goes on with fewer samples. A round is about 32 steps.
  std::uint64_t rounds;
};

struct Survey {
  /// Of the samples that escaped, sorted: the smooth count on the scene's colour scale.
  std::vector<double> values;
  /// The same samples' counts, sorted.
  std::vector<std::uint64_t> counts;
  /// Whether the reference orbit would go on under a higher limit.
  bool orbit_is_cut = false;
  /// The last limit tried, if it left too many samples undecided. Or else 0.
  std::uint64_t gave_up_at = 0;
};

/// No sample goes past the scene's `iterations`.
Survey survey_view(Scene scene, const SurveyEffort& effort, Planner& planner,
                   const Monitor& monitor);

}  // namespace samebrot
