#include "find/survey.hpp"

#include <algorithm>
#include <cmath>

namespace samebrot {
namespace {

using fractal::Escape;
using fractal::OneLane;

struct Sample {
  Escape escape{};
  bool is_decided = false;
};

/// Steps of 1/p and 1/p^2, where p^3 = p + 1, cover the view evenly wherever they stop.
fractal::Position position_of(std::size_t sample, fractal::Grid grid) {
  const auto across = [&](double stride) {
    const double place = 0.5 + static_cast<double>(sample + 1) * stride;
    return place - std::floor(place) - 0.5;
  };
  return {across(0.7548776662466927) * grid.columns, across(0.5698402909980532) * grid.rows};
}

/// Iterates to the plan's limit, and returns the rounds that it took.
template <class Method>
std::uint64_t follow(const Method& method, fractal::Position position, Sample& sample,
                     const Monitor& monitor) {
  constexpr std::uint32_t rounds_between_looks = 1024;
  auto state = method.start(position);
  while (!method.template advance<OneLane<typename Method::Real>>(state, rounds_between_looks,
                                                                  sample.escape)) {
    monitor.throw_if_cancelled();
  }
  sample.is_decided = sample.escape.count != 0 || state.count < method.limit;
  constexpr bool is_perturbed = requires { method.table; };
  return 1 + (is_perturbed ? state.watch.looks : state.count / 64);
}

/// Follows the undecided samples, and drops those for which the budget does not last.
std::uint64_t follow_all(const Plan& plan, std::vector<Sample>& samples, std::uint64_t budget,
                         const Monitor& monitor) {
  constexpr std::size_t fewest = 16;
  std::uint64_t rounds = 0;
  std::size_t index = 0;
  for (; index < samples.size() && (index < fewest || rounds < budget); ++index) {
    if (samples[index].is_decided) continue;
    monitor.report(static_cast<double>(index) / static_cast<double>(samples.size()));
    rounds += std::visit(
        [&](const auto& method) {
          return follow(method, position_of(index, plan.grid), samples[index], monitor);
        },
        plan.iterator);
  }
  samples.resize(index);
  return rounds;
}

/// The orbit of a centre such as -0.75 never ends. Only a deep view's is worth gigabytes.
std::uint64_t longest_orbit(const View& view) {
  constexpr std::int64_t steps_per_bit = 1 << 14;
  return static_cast<std::uint64_t>(std::clamp<std::int64_t>(-view.spacing.exponent * steps_per_bit,
                                                             1 << 21, ReferenceOrbit::step_limit));
}

}  // namespace

Survey survey_view(Scene scene, const SurveyEffort& effort, Planner& planner,
                   const Monitor& monitor) {
  constexpr std::uint64_t first_limit = 1U << 12;
  constexpr std::uint64_t growth = 8;
  const std::uint64_t last_limit = scene.iterations;
  const std::uint64_t most_orbit_steps = longest_orbit(View(scene));
  // It changes no count, and is slower.
  scene.shading = Shading::none;
  scene.iterations = std::min(first_limit, last_limit);

  Survey survey;
  std::vector<Sample> samples(effort.samples);
  fractal::Coloring coloring{};
  for (;;) {
    RenderReport report;
    const auto plan = planner.plan(scene, monitor, report);
    coloring = plan->coloring;
    survey.orbit_is_cut = report.orbit_length == scene.iterations;
    const std::uint64_t rounds = follow_all(*plan, samples, effort.rounds, monitor);
    const auto undecided =
        static_cast<std::size_t>(std::ranges::count(samples, false, &Sample::is_decided));
    const std::uint64_t next = std::min({scene.iterations * growth, last_limit,
                                         survey.orbit_is_cut ? most_orbit_steps : last_limit});
    if (undecided * effort.samples_per_undecided <= samples.size()) break;
    if (next <= scene.iterations || rounds > 2 * effort.rounds) {
      survey.gave_up_at = scene.iterations;
      break;
    }
    scene.iterations = next;
  }

  for (const auto& [escape, is_decided] : samples) {
    if (escape.count == 0) continue;
    survey.counts.push_back(escape.count);
    survey.values.push_back(coloring.scaled_count(escape.count, samebrot::log2(escape.norm)));
  }
  std::ranges::sort(survey.counts);
  std::ranges::sort(survey.values);
  return survey;
}

}  // namespace samebrot
