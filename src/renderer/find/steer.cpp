#include "find/steer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plan/view.hpp"
#include "samebrot/error.hpp"
#include "scene/decimal_math.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

struct Pixel {
  Decimal x, y;
};

Pixel parse_pixel(std::string_view at, const Scene& picture) {
  const std::vector<std::string_view> parts = split_list(at, 2);
  if (parts.size() != 2) {
    throw InputError(fmt::format("--at: {} is not of the form X,Y", excerpt(at)));
  }
  const std::string key = fmt::format("--at, in a picture of {}x{}", picture.width, picture.height);
  return {parse_in_range(parts[0], key, "0", fmt::to_string(picture.width - 1)),
          parse_in_range(parts[1], key, "0", fmt::to_string(picture.height - 1))};
}

/// A pixel is 4 over this wide.
Decimal pixels_in_four(const Scene& scene) {
  return parse_decimal(scene.zoom, "zoom") * to_decimal(scene.height);
}

}  // namespace

void center_on_pixel(Scene& next, const Scene& picture, std::string_view at) {
  const Pixel pixel = parse_pixel(at, picture);
  const Decimal right = pixel.x - to_decimal((picture.width - 1) * 0.5);
  const Decimal up = to_decimal((picture.height - 1) * 0.5) - pixel.y;
  const View view(picture);
  const Decimal scale = pixels_in_four(picture);
  constexpr std::int64_t spare_digits = 6;
  const std::int64_t last_place =
      -std::max({order_of(scale), order_of(pixels_in_four(next)), std::int64_t{0}}) - spare_digits;

  const auto move = [&](std::string_view key, const std::string& from, double with_right,
                        double with_up) {
    const Decimal pixels =
        right * to_decimal(with_right / view.spacing.x) + up * to_decimal(with_up / view.spacing.x);
    const Decimal offset = quotient(pixels * to_decimal(4), scale, last_place - 1);
    // A coordinate that does not move keeps its digits, which may lead far deeper.
    set_scene_value(next, key,
                    offset.digits.empty()
                        ? from
                        : to_text(rounded_at(parse_decimal(from, key) + offset, last_place)));
  };
  move("re", picture.re, view.axes.right.x, view.axes.up.x);
  move("im", picture.im, view.axes.right.y, view.axes.up.y);
}

void zoom_by(Scene& scene, std::string_view factor) {
  // Or else each step of a long descent would add digits.
  constexpr std::int64_t most_digits = 15;
  const Decimal zoom = parse_decimal(scene.zoom, "zoom") *
                       parse_in_range(trim(factor), "--zoom-by", "1e-1000000", "1e1000000");
  set_scene_value(scene, "zoom", to_text(rounded_to_digits(zoom, most_digits)));
}

}  // namespace samebrot
