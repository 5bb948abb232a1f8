#include "find/fit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "find/color_track.hpp"
#include "find/survey.hpp"

namespace samebrot {
namespace {

constexpr SurveyEffort effort_for_limit{1024, 512, 1U << 23};
constexpr SurveyEffort effort_for_picture{512, 16, 1U << 22};
constexpr SurveyEffort effort_for_frame{128, 16, 1U << 18};

/// The next of 1000, 2000, 5000, 10000 and so on.
std::uint64_t round_limit_from(std::uint64_t wanted) {
  for (std::uint64_t power = 1000;; power *= 10) {
    for (const std::uint64_t limit : {power, 2 * power, 5 * power}) {
      if (limit >= wanted) return limit;
    }
  }
}

/// Surveys views of one centre, which share an orbit if they fix `orbit_bits`.
class Fitter {
 public:
  explicit Fitter(const FitRequest& request)
      : request_(request),
        planner_(request.threads != 0 ? request.threads : std::thread::hardware_concurrency()) {}

  std::uint64_t limit_for(const std::vector<Scene>& views) {
    constexpr std::uint64_t highest_limit = 1'000'000'000'000'000'000;
    // Near a minibrot, the share of samples that outlast a count falls as that count grows.
    constexpr std::uint64_t margin = 8;
    std::uint64_t wanted = 0;
    std::uint64_t allowed = highest_limit;
    std::uint64_t gave_up_at = 0;
    for (std::size_t index = 0; index < views.size(); ++index) {
      Scene view = views[index];
      view.iterations = highest_limit;
      const Survey survey = survey_view(view, effort_for_limit, planner_,
                                        monitor("the iteration limit", index, views.size()));
      if (survey.orbit_is_cut) allowed = ReferenceOrbit::step_limit;
      if (survey.counts.empty()) {
        gave_up_at = std::max(gave_up_at, survey.gave_up_at);
        continue;
      }
      // The very highest may be one sample's luck.
      const std::size_t rank = survey.counts.size() - 1 - survey.counts.size() / 256;
      wanted = std::max(wanted, margin * survey.counts[rank]);
    }
    if (gave_up_at != 0) {
      request_.warn(
          fmt::format("--iterations auto gave up on a view where no sample escapes within {}: give "
                      "a higher number if it lies outside the set",
                      gave_up_at));
    }
    return std::min(round_limit_from(std::min(wanted, allowed)), allowed);
  }

  std::optional<ColorTrack> colors_for(const std::vector<Scene>& views, double octaves) {
    const SurveyEffort& effort = views.size() == 1 ? effort_for_picture : effort_for_frame;
    std::vector<std::optional<ColorFit>> fits;
    bool any = false;
    for (const Scene& view : views) {
      const Survey survey =
          survey_view(view, effort, planner_, monitor("the colours", fits.size(), views.size()));
      any = fits.emplace_back(fit_colors(survey, view.color_scale)).has_value() || any;
    }
    if (!any) return {};
    return ColorTrack(fits, octaves);
  }

 private:
  [[nodiscard]] Monitor monitor(const char* goal, std::size_t index, std::size_t views) const {
    return {request_.cancel,
            [this, goal, index, views](double fraction) {
              request_.progress(
                  (static_cast<double>(index) + fraction) / static_cast<double>(views),
                  fmt::format("of the samples for {}", goal));
            },
            [this](std::uint64_t steps, double fraction) {
              request_.progress(fraction, fmt::format("of the orbit, step {}", steps));
            }};
  }

  FitRequest request_;
  Planner planner_;
};

/// Negative for a film that zooms out.
double octaves_of(Film film) {
  film.frames = 2;  // A single frame is the last.
  return rough_log2(View(film.frame(0)).spacing) - rough_log2(View(film.scene).spacing);
}

/// From the shallow end to the deep one, two octaves apart unless that would make over `most`.
std::vector<Scene> key_views(Film film, std::uint32_t most) {
  const double octaves = octaves_of(film);
  film.frames =
      static_cast<std::uint32_t>(std::min<double>(std::ceil(std::abs(octaves) / 2) + 1, most));
  std::vector<Scene> views;
  views.reserve(film.frames);
  for (std::uint32_t index = 0; index < film.frames; ++index) views.push_back(film.frame(index));
  if (octaves < 0) std::ranges::reverse(views);
  return views;
}

}  // namespace

void fit_picture(Scene& scene, const FitRequest& request) {
  Fitter fitter(request);
  if (request.iterations) scene.iterations = fitter.limit_for({scene});
  if (!request.colors) return;
  if (const auto track = fitter.colors_for({scene}, 0)) track->apply(0, scene);
}

void fit_film(Film& film, const FitRequest& request) {
  constexpr std::uint32_t most_views_for_limit = 8;
  constexpr std::uint32_t most_views_for_colors = 256;
  Fitter fitter(request);
  if (request.iterations) {
    film.scene.iterations = fitter.limit_for(key_views(film, most_views_for_limit));
  }
  if (!request.colors) return;
  const double octaves = octaves_of(film);
  const std::vector<Scene> views = key_views(film, most_views_for_colors);
  const double gaps = std::max(1.0, static_cast<double>(views.size() - 1));
  if (const auto track = fitter.colors_for(views, std::abs(octaves) / gaps)) {
    film.recolor = [colors = *track, octaves](double along, Scene& frame) {
      colors.apply(octaves < 0 ? 1 - along : along, frame);
    };
  }
}

}  // namespace samebrot
