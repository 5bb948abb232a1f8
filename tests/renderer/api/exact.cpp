#include "exact.hpp"

#include <gmp.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "support/picture.hpp"

namespace samebrot::test {
namespace {

class Float {
 public:
  explicit Float(mp_bitcnt_t bits, const std::string& text = "0") {
    mpf_init2(value_, bits);
    mpf_set_str(value_, text.c_str(), 10);
  }
  Float(const Float&) = delete;
  Float& operator=(const Float&) = delete;
  ~Float() { mpf_clear(value_); }
  mpf_ptr operator*() { return value_; }

 private:
  mpf_t value_;
};

mp_bitcnt_t bits_for(const Scene& scene) {
  Float zoom(64, scene.zoom);
  long exponent = 0;
  mpf_get_d_2exp(&exponent, *zoom);
  return static_cast<mp_bitcnt_t>(std::max(exponent, 0L) + 128);
}

/// Adds `pixels` of the scene's pixels to `value`.
void move(Float& value, const Scene& scene, double pixels) {
  Float step(bits_for(scene));
  Float zoom(bits_for(scene), scene.zoom);
  mpf_set_d(*step, 4 * pixels);
  mpf_div(*step, *step, *zoom);
  mpf_div_ui(*step, *step, scene.height);
  mpf_add(*value, *value, *step);
}

std::string moved(const std::string& text, const Scene& scene, double pixels, int digits) {
  Float value(bits_for(scene), text);
  move(value, scene, pixels);
  std::vector<char> buffer(static_cast<std::size_t>(digits) + 8);
  mp_exp_t exponent = 0;
  std::string result =
      mpf_get_str(buffer.data(), &exponent, 10, static_cast<std::size_t>(digits), *value);
  result.insert(mpf_sgn(*value) < 0 ? 1 : 0, "0.");
  return result + "0e" + std::to_string(exponent);
}

}  // namespace

std::uint64_t count_at(const Scene& scene, double column, double row) {
  const double right = column + 0.5 - scene.width / 2.0;
  const double up = (scene.height / 2.0 - row - 0.5) * (scene.flip ? -1 : 1);
  const double angle = scene.rotate * std::numbers::pi / 180;
  const mp_bitcnt_t bits = bits_for(scene);
  Float re(bits, scene.re);
  Float im(bits, scene.im);
  move(re, scene, right * std::cos(angle) - up * std::sin(angle));
  move(im, scene, right * std::sin(angle) + up * std::cos(angle));

  Float x(bits);
  Float y(bits);
  Float x2(bits);
  Float y2(bits);
  for (std::uint64_t count = 1; count <= scene.iterations; ++count) {
    mpf_mul(*y, *x, *y);
    mpf_mul_2exp(*y, *y, 1);
    mpf_add(*y, *y, *im);
    mpf_sub(*x, *x2, *y2);
    mpf_add(*x, *x, *re);
    mpf_mul(*x2, *x, *x);
    mpf_mul(*y2, *y, *y);
    if (mpf_get_d(*x2) + mpf_get_d(*y2) > scene.escape_radius * scene.escape_radius) return count;
  }
  return 0;
}

std::optional<std::uint64_t> stable_count(const Scene& scene, std::uint32_t x, std::uint32_t y,
                                          int stable_bits) {
  const double shift = std::ldexp(1.0, -stable_bits);
  const std::uint64_t count = count_at(scene, x, y);
  const bool stable = count_at(scene, x + shift, y) == count &&
                      count_at(scene, x - shift, y + shift) == count &&
                      count_at(scene, x, y - shift) == count;
  return stable ? std::optional(count) : std::nullopt;
}

Scene random_location(std::mt19937& random, int digits) {
  Scene scene;
  scene.width = scene.height = 12;
  scene.iterations = 200;
  scene.color_density = 1;
  Renderer renderer(on_cpu());
  for (int depth = 0; depth < digits; ++depth) {
    scene.zoom = "1e" + std::to_string(depth);
    const auto counts = picture_of(scene, renderer).counts;
    std::vector<std::size_t> order(counts.size());
    for (std::size_t at = 0; at < order.size(); ++at) order[at] = at;
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return counts[a] != counts[b] ? counts[a] > counts[b] : a < b;
    });
    const std::size_t chosen = order[random() % 3];
    const std::size_t row = chosen / 12;
    scene.re = moved(scene.re, scene, static_cast<double>(chosen % 12) - 5.5, depth + 10);
    scene.im = moved(scene.im, scene, 5.5 - static_cast<double>(row), depth + 10);
    scene.iterations = counts[chosen] + 200;
  }
  scene.zoom = "1e" + std::to_string(digits);
  return scene;
}

}  // namespace samebrot::test
