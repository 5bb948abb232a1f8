// Cleared steps against turns taken one at a time, for the offsets most likely to break the proof.
#include "fractal/clearance.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <complex>
#include <random>

#include "plan/planner.hpp"

namespace samebrot::fractal {
namespace {

struct Location {
  const char *re, *im, *zoom;
};

constexpr Location seahorse{"-0.743643887037151", "0.13182590420533", "1e10"};
constexpr Location locations[] = {
    seahorse,
    {"-0.743643887037151", "0.13182590420533", "1e5"},
    {"-0.743643887037151", "0.13182590420533", "1e15"},
    {"-1.759817130804847813610825", "-0.012593310799749865383746", "1e14"},
    {"-1.999999999986535470632367364290778188593", "0", "2e22"},
    {"-0.1", "0.1", "1e6"},
    {"-0.5", "0.5", "50"},
    {"-2", "0", "1e110"},
    {"0", "1", "1e1000"},
};

Scene scene_at(const Location& location, Precision precision) {
  Scene scene;
  scene.re = location.re;
  scene.im = location.im;
  scene.zoom = location.zoom;
  scene.width = 641;
  scene.height = 361;
  scene.iterations = 3000;
  scene.method = Method::perturbation;
  scene.precision = precision;
  return scene;
}

template <class Real>
class Trial {
 public:
  using State = typename Perturbed<Real, false>::State;

  explicit Trial(const Scene& scene, Skips skips = Skips::linear)
      : plan_(plan_of(scene, skips)),
        method(std::get<Perturbed<Real, false>>(plan_->iterator)),
        rule(method, plan_->grid) {}

  /// Whether the rule lets this state take its steps untested. If so, they are checked.
  template <unsigned steps>
  [[nodiscard]] bool is_cleared(const State& state) const {
    const Complex<Real> offset{state.offset.x, state.offset.y};
    const Complex<Real> dc = to_plain(state.dc);
    if (state.offset.exponent != 0 || std::min(std::abs(dc.x), std::abs(dc.y)) < rule.least_dc() ||
        !rule.at(state.index, steps).holds(OneLane<Real>::size(offset))) {
      return false;
    }
    State tested = state;
    bool ended = false;
    for (unsigned step = 0; step < steps; ++step) ended = ended || take_turn(tested);
    const auto cleared =
        cleared_steps<OneLane<Real>, steps>(offset, dc, method.table.points + state.index);
    REQUIRE((!ended && tested.index == state.index + steps && tested.count == state.count + steps &&
             tested.offset.exponent == 0 && tested.offset.x == cleared.x &&
             tested.offset.y == cleared.y));
    return true;
  }

  /// True once the sample has escaped.
  bool take_turn(State& state) const {
    Escape escape{};
    return !method.template take_plain_steps<OneLane<Real>>(state, 1) &&
           method.take_wide_turn(state, escape);
  }

 private:
  static std::shared_ptr<const Plan> plan_of(const Scene& scene, Skips skips) {
    RenderReport report;
    return Planner(1, skips).plan(scene, {}, report);
  }

  std::shared_ptr<const Plan> plan_;

 public:
  const Perturbed<Real, false>& method;
  ClearanceRule<Real> rule;
};

/// The offset in `direction` whose size_bits() are `size`.
template <class Real>
Wide<Real> offset_of(std::uint32_t size, std::complex<double> direction) {
  direction /= std::max(std::abs(direction.real()), std::abs(direction.imag()));
  direction *= static_cast<double>(from_top_bits<Real>(size));
  return {static_cast<Real>(direction.real()), static_cast<Real>(direction.imag()), 0};
}

/// Tries both ends of every clearance, in the directions that grow, shrink or cancel most. Gives
/// how many offsets were cleared.
template <class Real, unsigned steps>
unsigned try_ends(const Trial<Real>& trial, std::mt19937& random) {
  unsigned cleared = 0;
  const std::uint32_t last = trial.method.table.last;
  for (std::uint32_t index = 1; index <= last; index += 1 + last / 400) {
    const Clearance clearance = trial.rule.at(index, steps);
    if (clearance.span == 0) continue;
    auto state = trial.method.start(
        {random() % 2 == 0 ? 320.0 : -320.0, random() % 2 == 0 ? 180.0 : -180.0});
    state.index = index;
    const OrbitPoint<Real>& point = trial.method.table.points[index];
    const std::complex<double> z(point.x, point.y);
    const std::complex<double> dc(state.dc.x, state.dc.y);
    const std::array<std::complex<double>, 9> directions{
        {z,
         -z,
         dc / z,
         -dc / z,
         {1, 1},
         {-1, 1},
         {1, 0},
         {0, -1},
         std::polar(1.0, random() % 6283 * 0.001)}};
    for (const std::uint32_t size : {clearance.least, clearance.least + clearance.span - 1}) {
      for (const auto direction : directions) {
        state.offset = offset_of<Real>(size, direction);
        if (trial.template is_cleared<steps>(state)) ++cleared;
      }
    }
  }
  return cleared;
}

template <class Real>
void try_locations(Precision precision) {
  std::mt19937 random(9);
  for (const Location& location : locations) {
    for (const double escape_radius : {2.0, 256.0}) {
      Scene scene = scene_at(location, precision);
      scene.escape_radius = escape_radius;
      CAPTURE(to_toml(scene));
      const Trial<Real> trial(scene);
      const unsigned cleared = try_ends<Real, 1>(trial, random) + try_ends<Real, 6>(trial, random) +
                               try_ends<Real, 24>(trial, random);
      CHECK((cleared > 0 || escape_radius == 2));
    }
  }
}

TEST_CASE("offsets at the ends of a clearance step as they would with tests") {
  try_locations<double>(Precision::double_precision);
  try_locations<float>(Precision::single_precision);
}

TEST_CASE("an offset that cancels to nothing is cleared only where dc swamps it") {
  const Trial<double> shallow(scene_at(seahorse, Precision::double_precision));
  const Trial<double> deep(scene_at({"0", "1", "1e1000"}, Precision::double_precision),
                           Skips::none);
  for (const double tiny : {0.0, 0x1p-1070, 0x1p-900, 0x1.ffp-401}) {
    const auto is_cleared = [&](const Trial<double>& trial, Position position) {
      auto state = trial.method.start(position);
      state.offset = {tiny, -tiny, 0};
      return trial.is_cleared<24>(state);
    };
    CHECK(is_cleared(shallow, {1, 1}));
    CHECK_FALSE(is_cleared(shallow, {0, 1}));
    CHECK_FALSE(is_cleared(shallow, {1, 0}));
    CHECK_FALSE(is_cleared(deep, {1, 1}));
  }
}

TEST_CASE("most of a shallow sample's steps are cleared") {
  const Trial<double> trial(scene_at(seahorse, Precision::double_precision));
  auto state = trial.method.start({200, -100});
  std::uint64_t cleared = 0;
  do {
    if (trial.is_cleared<24>(state)) ++cleared;
  } while (!trial.take_turn(state) && state.count < trial.method.limit);
  CHECK(2 * cleared > state.count);
}

}  // namespace
}  // namespace samebrot::fractal
