#include "plan/orbit_walk.hpp"

#include <algorithm>
#include <bit>

#include "plan/cut_product.hpp"
#include "plan/second_thread.hpp"

namespace samebrot {
namespace {

using fractal::Wide;

bool is_same(const Wide<double>& a, const Wide<double>& b) {
  return a.exponent == b.exponent && a.x == b.x && a.y == b.y;
}

/// result = value * 2^(to_bits - from_bits), cut toward zero.
void rescale(mpz_class& result, const mpz_class& value, std::uint32_t from_bits,
             std::uint32_t to_bits) {
  if (from_bits >= to_bits) {
    // Not >>, which rounds down.
    mpz_tdiv_q_2exp(result.get_mpz_t(), value.get_mpz_t(), from_bits - to_bits);
  } else {
    result = value << (to_bits - from_bits);
  }
}

/// As rescale(), of the product a b.
void multiply(mpz_class& result, const mpz_class& a, const mpz_class& b, std::uint32_t from_bits,
              std::uint32_t to_bits) {
  if (from_bits >= to_bits) {
    cut_product(result, a, b, from_bits - to_bits);
  } else {
    result = a * b << (to_bits - from_bits);
  }
}

/// An error in Z weighs as much as that error over dZ/dc in c, so the bits that the slope has
/// gained need not be kept.
std::uint32_t working_bits(std::uint32_t center_bits, const Wide<double>& slope) {
  constexpr std::int64_t fewest = 128;
  constexpr std::int64_t word_bits = 64;
  const std::int64_t needed =
      std::max(center_bits - std::int64_t{std::max(slope.exponent, 0)}, fewest);
  return static_cast<std::uint32_t>((needed + word_bits - 1) / word_bits * word_bits);
}

}  // namespace

OrbitWalk::OrbitWalk(const Decimal& re, const Decimal& im, std::uint32_t bits)
    : center_bits_(bits),
      center_x_(to_fixed_point(re, bits)),
      center_y_(to_fixed_point(im, bits)) {}

void OrbitWalk::step(SecondThread* second) {
  slope_ = bounded(twice(point_) * slope_ + fractal::wide_one<double>());
  step_fixed_point(second);
  point_ = to_wide(x_, y_, bits_);
  ++steps_;
  watch_for_cycle();
}

void OrbitWalk::step_fixed_point(SecondThread* second) {
  next_bits_ = working_bits(center_bits_, slope_);
  if (next_bits_ != bits_) {
    rescale(cut_center_x_, center_x_, center_bits_, next_bits_);
    rescale(cut_center_y_, center_y_, center_bits_, next_bits_);
  }
  if (second != nullptr && bits_ >= bits_worth_sharing()) {
    second->run_beside([this] { find_next_x(); });
  } else {
    find_next_x();
    find_next_y();
  }
  x_.swap(next_x_);
  y_.swap(next_y_);
  bits_ = next_bits_;
}

void OrbitWalk::find_next_x() {
  sum_ = x_ + y_;
  difference_ = x_ - y_;
  multiply(next_x_, sum_, difference_, 2 * bits_, next_bits_);
  next_x_ += cut_center_x_;
}

void OrbitWalk::find_next_y() {
  multiply(next_y_, x_, y_, 2 * bits_, next_bits_ + 1);
  next_y_ += cut_center_y_;
}

// The slope settles only on an attracting cycle: a long stay near a repelling one cannot pass.
void OrbitWalk::watch_for_cycle() {
  constexpr std::uint32_t first_checkpoint = 1024;
  if (checkpoint_ != 0 && is_same(point_, checkpoint_point_) &&
      is_same(slope_, checkpoint_slope_)) {
    loop_start_ = checkpoint_;
  } else if (steps_ >= first_checkpoint && std::has_single_bit(steps_)) {
    checkpoint_ = steps_;
    checkpoint_point_ = point_;
    checkpoint_slope_ = slope_;
  }
}

}  // namespace samebrot
