// Proof, made once for each point of the orbit, that an offset of a certain size will take the next
// steps plainly and without rebasing. Those steps then need no tests.
#pragma once

#include "fractal/perturbed.hpp"

namespace samebrot::fractal {

/// A range of size_bits(); by default, an empty one.
struct alignas(8) Clearance {
  std::uint32_t least = 0, span = 0;

  [[nodiscard]] SAMEBROT_INLINE bool holds(std::uint32_t size) const { return size - least < span; }
};

/// What plain_step() gives for `step_count` points on end, to an offset that is cleared for them.
template <class Lanes, unsigned step_count>
SAMEBROT_INLINE LaneComplex<Lanes> cleared_steps(const LaneComplex<Lanes>& offset,
                                                 const LaneComplex<Lanes>& dc,
                                                 const OrbitPoint<typename Lanes::Real>* points) {
  if constexpr (step_count == 0) {
    return offset;
  } else {
    const LaneComplex<Lanes> reference{points->x, points->y};
    const auto step = plain_step<Lanes, false>(offset, dc, reference, 0, 0);
    return cleared_steps<Lanes, step_count - 1>(step.offset, dc, points + 1);
  }
}

template <class Real>
class ClearanceRule {
 public:
  SAMEBROT_INLINE ClearanceRule(const Perturbed<Real, false>& method, Grid grid)
      : table_(method.table), escape_gate_(static_cast<double>(method.escape_gate)) {
    const Complex<double> corner = method.axes.point({0, 0}, {0.5 * grid.columns, 0.5 * grid.rows});
    radius_ = to_plain<double>({length(corner), 0, method.axes_exponent}).x;
  }

  /// Clearances hold for samples whose dc has no part smaller than this.
  [[nodiscard]] SAMEBROT_INLINE Real least_dc() const {
    return ignores_floor() ? static_cast<Real>(power_of_two<double>(swamping_exponent)) : Real{0};
  }

  /// For the steps from points `first` on. Bounds on |offset| are carried back from the last step,
  /// through |offset'| = |2 Z + offset| |offset| give or take the view's radius.
  [[nodiscard]] SAMEBROT_INLINE Clearance at(std::uint32_t first, std::uint32_t steps) const {
    if (first + steps > table_.last) return {};
    double low = 0;
    double high = 0x1p100;
    for (std::uint32_t index = first + steps; index-- != first;) {
      const OrbitPoint<Real>& point = table_.points[index];
      const Complex<double> z{static_cast<double>(point.x), static_cast<double>(point.y)};
      const double side = larger(larger(z.x, -z.x), larger(z.y, -z.y));
      // Under half of Z's larger part, the offset is the smaller of itself and Z + offset.
      const double ceiling = smaller(0.5 * side, escape_gate_ - side) / margin;
      const double room = high / margin - radius_;
      if (point.exponent != 0 || ceiling <= 0 || room <= 0) return {};

      const double factor = 2 * length(z);
      const double need = low == 0 ? 0 : (low + radius_) * margin;
      high = smaller(ceiling, room / (factor + smaller(ceiling, room / factor)));
      low = need / (factor - smaller(2 * need / factor, 0.5 * factor));
      low = larger(low, gate_at(index) * diagonal);
      if (low >= high) return {};
    }
    const std::uint32_t least = low == 0 ? 0 : top_bits(static_cast<Real>(low)) + 1;
    const std::uint32_t beyond = top_bits(static_cast<Real>(high / diagonal));
    return {least, larger(beyond, least) - least};
  }

 private:
  using Traits = RealTraits<Real>;

  /// Far more than a step's rounding, in either precision.
  static constexpr double margin = 1.001;
  /// |z| is less than this many times its larger part.
  static constexpr double diagonal = 1.415;
  /// From an offset below the plain range, a plain and a wide step both give dc exactly, if neither
  /// part of dc is smaller than this.
  static constexpr int swamping_exponent =
      Traits::lowest_plain_exponent + Traits::negligible_bits + 10;

  SAMEBROT_INLINE static double length(const Complex<double>& z) {
    return raw_sqrt(norm<OneLane<double>>(z));
  }

  /// In a shallow view dc may cancel an offset for hundreds of steps, so no bound could keep it in
  /// the plain range. But there nearly every sample swamps what is left.
  [[nodiscard]] SAMEBROT_INLINE bool ignores_floor() const {
    return radius_ >= power_of_two<double>(swamping_exponent + 64) && swamping_exponent < 0;
  }

  [[nodiscard]] SAMEBROT_INLINE double gate_at(std::uint32_t index) const {
    const bool may_skip = table_.first_skip[index] != table_.first_skip[index + 1];
    return ignores_floor() && !may_skip ? 0 : static_cast<double>(table_.points[index].gate);
  }

  OrbitTable<Real> table_;
  double escape_gate_;
  /// No dc is larger.
  double radius_ = 0;
};

}  // namespace samebrot::fractal
