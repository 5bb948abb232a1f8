#include "plan/orbit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "plan/second_thread.hpp"

namespace samebrot {
namespace {

using fractal::Wide;

/// A shorter product takes less time than handing it to another core.
constexpr std::uint32_t bits_worth_sharing = 2048;

bool is_same(const Wide<double>& a, const Wide<double>& b) {
  return a.exponent == b.exponent && a.x == b.x && a.y == b.y;
}

/// result = value * 2^(to_bits - from_bits), cut toward zero.
void rescale(BigInteger& result, const BigInteger& value, std::uint32_t from_bits,
             std::uint32_t to_bits) {
  if (from_bits >= to_bits) {
    mpz_tdiv_q_2exp(result.get(), value.get(), from_bits - to_bits);
  } else {
    mpz_mul_2exp(result.get(), value.get(), to_bits - from_bits);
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

ReferenceOrbit::ReferenceOrbit(const Decimal& re, const Decimal& im, std::uint32_t bits,
                               std::uint32_t most_steps)
    : center_bits_(bits),
      most_steps_(most_steps),
      center_x_(to_fixed_point(re, bits)),
      center_y_(to_fixed_point(im, bits)),
      points_(1) {}

OrbitStretch ReferenceOrbit::stretch_for(double log_radius, std::uint64_t limit,
                                         const Monitor& monitor, unsigned threads) {
  std::optional<SecondThread> second;
  if (threads > 1 && center_bits_ >= bits_worth_sharing) second.emplace([this] { find_next_y(); });

  const auto outside_view = [&](const Approach& approach) {
    return approach.log_distance >= log_radius;
  };
  while (!ended_ && last() < limit && (approaches_.empty() || outside_view(approaches_.back()))) {
    if (last() == most_steps_) {
      throw InputError(fmt::format(
          "iterations: the centre's orbit has no period and does not escape within {0} steps, "
          "the most that is kept in memory; give at most {0} iterations, or move the centre",
          most_steps_));
    }
    monitor.report(0);  // Its length is unknown until it ends.
    step(second ? &*second : nullptr);
  }

  auto end = static_cast<std::uint32_t>(std::min<std::uint64_t>(last(), limit));
  const auto nucleus = std::partition_point(approaches_.begin(), approaches_.end(), outside_view);
  if (nucleus != approaches_.end()) end = std::min(end, nucleus->index);
  return {{points_.data(), std::size_t{end} + 1}, end == last() ? loop_start_ : 0};
}

void ReferenceOrbit::step(SecondThread* second) {
  slope_ = bounded(twice(points_.back()) * slope_ + fractal::wide_one<double>());
  step_fixed_point(second);
  const Wide<double> point = to_wide(x_, y_, bits_);
  points_.push_back(point);

  const std::int32_t log_distance = point.exponent - slope_.exponent;
  if (approaches_.empty() || log_distance < approaches_.back().log_distance) {
    approaches_.push_back({last(), log_distance});
  }
  ended_ = point.exponent >= 2;
  watch_for_cycle();
}

void ReferenceOrbit::step_fixed_point(SecondThread* second) {
  next_bits_ = working_bits(center_bits_, slope_);
  if (next_bits_ != bits_) {
    rescale(cut_center_x_, center_x_, center_bits_, next_bits_);
    rescale(cut_center_y_, center_y_, center_bits_, next_bits_);
  }
  if (second != nullptr && bits_ >= bits_worth_sharing) {
    second->run_beside([this] { find_next_x(); });
  } else {
    find_next_x();
    find_next_y();
  }
  mpz_swap(x_.get(), next_x_.get());
  mpz_swap(y_.get(), next_y_.get());
  bits_ = next_bits_;
}

void ReferenceOrbit::find_next_x() {
  mpz_add(sum_.get(), x_.get(), y_.get());
  mpz_sub(difference_.get(), x_.get(), y_.get());
  mpz_mul(x_product_.get(), sum_.get(), difference_.get());
  rescale(next_x_, x_product_, 2 * bits_, next_bits_);
  mpz_add(next_x_.get(), next_x_.get(), cut_center_x_.get());
}

void ReferenceOrbit::find_next_y() {
  mpz_mul(y_product_.get(), x_.get(), y_.get());
  rescale(next_y_, y_product_, 2 * bits_, next_bits_ + 1);
  mpz_add(next_y_.get(), next_y_.get(), cut_center_y_.get());
}

// The slope settles only on an attracting cycle: a long stay near a repelling one cannot pass.
void ReferenceOrbit::watch_for_cycle() {
  constexpr std::uint32_t first_checkpoint = 1024;
  if (checkpoint_ != 0 && is_same(points_.back(), points_[checkpoint_]) &&
      is_same(slope_, checkpoint_slope_)) {
    loop_start_ = checkpoint_;
    ended_ = true;
  } else if (last() >= first_checkpoint && std::has_single_bit(last())) {
    checkpoint_ = last();
    checkpoint_slope_ = slope_;
  }
}

}  // namespace samebrot
