#include "find/nearby_orbit.hpp"

namespace samebrot::search {

// Near a nucleus, a period's steps are z -> z^2 + c at another scale, which gives the size. The
// next term of their series in c is 0 for a cardioid and 1 for a disc (Dolotin and Morozov).
Nucleus measure_nucleus(const Reference& reference, const Number& dc, std::uint64_t period,
                        const Monitor& monitor) {
  // Derivatives of z by z_1, by c twice, and by both.
  Number by_z = real(1);
  Number by_c_c;
  Number by_c_z;
  NearbyOrbit orbit(reference, dc);
  for (; orbit.count() < period; orbit.step()) {
    monitor.throw_if_cancelled();
    const Number twice_z = twice(orbit.z());
    const Number twice_slope = twice(orbit.slope());
    by_c_c = plus(twice_z * by_c_c, twice_slope * orbit.slope());
    by_c_z = plus(twice_z * by_c_z, twice_slope * by_z);
    by_z = times(twice_z, by_z);
  }
  const Number size = over(real(1), times(orbit.slope(), by_z));
  const Number bend = plus(over(by_c_c, twice(orbit.slope())), over(by_c_z, by_z));
  const Number shape = minus({}, times(size, bend));
  return {period, dc, size, is_shorter(shape, minus(shape, real(1)))};
}

std::optional<Number> settle_on_nucleus(const Reference& reference, const Number& guess,
                                        const Number& reach, std::uint64_t period,
                                        const Monitor& monitor) {
  constexpr int most_steps = 8;
  // After a step this small, the next would be about its square.
  const Number settled = times(reach, real(0x1p-14));
  Number dc = guess;
  for (int steps = 0; steps < most_steps; ++steps) {
    NearbyOrbit orbit(reference, dc);
    while (orbit.count() < period) {
      monitor.throw_if_cancelled();
      if (!orbit.skip({}, period - orbit.count())) orbit.step();
    }
    const Number next = orbit.toward_nucleus();
    if (!is_shorter(minus(next, guess), reach)) return {};
    if (is_shorter(minus(next, dc), settled)) return next;
    dc = next;
  }
  return {};
}

}  // namespace samebrot::search
