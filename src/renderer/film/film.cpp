// The zoom of each frame. A zoom can lie far beyond a double's range, but its logarithm cannot.
#include "film/film.hpp"

#include <fmt/format.h>

#include <cmath>

#include "samebrot/math.hpp"
#include "scene/decimal.hpp"

namespace samebrot {
namespace {

constexpr double log2_of_10 = 0x1.a934f0979a371p+1;

double log10_of(const Decimal& number) {
  // Fifteen digits are exact in a double.
  std::string digits = number.digits;
  digits.resize(15, '0');
  const double mantissa = static_cast<double>(std::stoll(digits)) / 1e14;
  const auto exponent = number.exponent + static_cast<std::int64_t>(number.digits.size()) - 1;
  return static_cast<double>(exponent) + samebrot::log2(mantissa) / log2_of_10;
}

/// To nine digits, which put the edge of the widest image within a hundredth of a pixel.
std::string power_of_10(double logarithm) {
  const double whole = std::floor(logarithm);
  const double mantissa = samebrot::exp2((logarithm - whole) * log2_of_10);
  std::string digits = fmt::format("{:.0f}", std::floor(mantissa * 1e8 + 0.5));
  // Rounding up may have made a tenth digit.
  const auto exponent = static_cast<std::int64_t>(whole) + (digits.size() > 9 ? 1 : 0);
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.size() > 1) digits.insert(1, ".");
  return fmt::format("{}e{}", digits, exponent);
}

std::string zoom_between(const std::string& from, const std::string& to, double step,
                         double steps) {
  const Decimal first = parse_decimal(from, "from");
  const Decimal last = parse_decimal(to, "zoom");
  const double start = log10_of(first);
  std::string zoom = power_of_10(start + (log10_of(last) - start) * step / steps);

  // When the ends are very close, rounding can step outside them.
  const Decimal rounded = parse_decimal(zoom, "zoom");
  const auto beyond = [&](const Decimal& a, const Decimal& b) {
    return magnitude_below(last, first) ? magnitude_below(a, b) : magnitude_below(b, a);
  };
  if (beyond(rounded, last)) return to;
  if (beyond(first, rounded)) return from;
  return zoom;
}

}  // namespace

Scene Film::frame(std::uint32_t index) const {
  Scene result = scene;
  if (index + 1 < frames) {
    result.zoom = index == 0 ? from : zoom_between(from, scene.zoom, index, frames - 1);
  }
  if (recolor) recolor(frames == 1 ? 1 : static_cast<double>(index) / (frames - 1), result);
  return result;
}

}  // namespace samebrot
