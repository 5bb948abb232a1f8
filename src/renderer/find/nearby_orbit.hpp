// The orbit of a point in the view, followed as an offset from the reference orbit.
#pragma once

#include <cstdint>
#include <optional>

#include "find/wide_math.hpp"
#include "plan/orbit.hpp"

namespace samebrot::search {

class NearbyOrbit {
 public:
  /// It starts at z_1 = c, which is `dc` from the reference's centre.
  NearbyOrbit(const OrbitStretch& reference, const Number& dc)
      : reference_(reference), dc_(dc), offset_(dc), z_(plus(reference.points[1], dc)) {}

  void step() {
    if (index_ + 1 == reference_.points.size() && reference_.loop_start != 0) {
      index_ = reference_.loop_start;
    }
    if (index_ + 1 == reference_.points.size() || is_smaller(z_, offset_)) {
      offset_ = z_;
      index_ = 0;
    }
    slope_ = plus(twice(z_) * slope_, fractal::wide_one<double>());
    offset_ = plus(plus(z_, reference_.points[index_]) * offset_, dc_);
    ++index_;
    ++count_;
    z_ = plus(reference_.points[index_], offset_);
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
  OrbitStretch reference_;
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

/// Newton's method from `guess`. Nothing if it does not settle, or strays beyond `reach`.
std::optional<Nucleus> settle_on_nucleus(const OrbitStretch& reference, const Number& guess,
                                         const Number& reach, std::uint64_t period,
                                         const Monitor& monitor);

}  // namespace samebrot::search
