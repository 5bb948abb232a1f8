// The orbit of a point in the view, followed as an offset from the reference orbit.
#pragma once

#include <cstdint>
#include <optional>

#include "find/reference.hpp"
#include "find/wide_math.hpp"

namespace samebrot::search {

class NearbyOrbit {
 public:
  /// It starts at z_1 = c, which is `dc` from the reference's centre.
  NearbyOrbit(const Reference& reference, const Number& dc)
      : reference_(&reference), dc_(dc), offset_(dc), z_(plus(reference.orbit.points[1], dc)) {}

  void step() {
    const auto& [points, loop_start] = reference_->orbit;
    if (index_ + 1 == points.size() && loop_start != 0) index_ = loop_start;
    if (index_ + 1 == points.size() || is_smaller(z_, offset_)) {
      offset_ = z_;
      index_ = 0;
    }
    slope_ = plus(twice(z_) * slope_, fractal::wide_one<double>());
    offset_ = plus(plus(z_, points[index_]) * offset_, dc_);
    move_on(1);
  }

  /// Takes up to `most_steps` at once, if no orbit within `spread` of this one comes near 0 before
  /// their end. Returns the factor by which a change of z grows over them.
  std::optional<Number> skip(const Number& spread, std::uint64_t most_steps) {
    const auto* skip = reference_->skip_from(
        index_, twice(is_smaller(spread, offset_) ? offset_ : spread), most_steps);
    if (skip == nullptr) return {};
    const Number a{skip->a.x, skip->a.y, skip->a_exponent};
    const Number b{skip->b.x, skip->b.y, skip->b_exponent};
    slope_ = plus(a * slope_, b);
    offset_ = plus(a * offset_, b * dc_);
    move_on(skip->length);
    return a;
  }

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] const Number& z() const { return z_; }
  /// dz/dc.
  [[nodiscard]] const Number& slope() const { return slope_; }
  /// Where Newton's method moves `dc`, for a nucleus whose period is count().
  [[nodiscard]] Number toward_nucleus() const { return minus(dc_, over(z_, slope_)); }

  [[nodiscard]] bool has_same_future(const NearbyOrbit& other) const {
    return index_ == other.index_ && is_same(offset_, other.offset_) &&
           is_same(slope_, other.slope_);
  }

 private:
  void move_on(std::uint32_t steps) {
    index_ += steps;
    count_ += steps;
    z_ = plus(reference_->orbit.points[index_], offset_);
  }

  const Reference* reference_;
  Number dc_, offset_, z_;
  Number slope_ = fractal::wide_one<double>();
  std::size_t index_ = 1;
  std::uint64_t count_ = 1;
};

/// The centre of a cardioid or a disc of the set, where the orbit returns to 0.
struct Nucleus {
  std::uint64_t period = 0;
  /// From the reference's centre.
  Number dc;
  /// A minibrot is the whole set times this, moved to the nucleus.
  Number size;
  bool is_cardioid = false;
};

/// The `dc` of a nucleus, by Newton's method from `guess`. Nothing if that does not settle, or
/// strays beyond `reach`.
std::optional<Number> settle_on_nucleus(const Reference& reference, const Number& guess,
                                        const Number& reach, std::uint64_t period,
                                        const Monitor& monitor);

/// Takes every step of the period, as a skip would hide the shape.
Nucleus measure_nucleus(const Reference& reference, const Number& dc, std::uint64_t period,
                        const Monitor& monitor);

}  // namespace samebrot::search
