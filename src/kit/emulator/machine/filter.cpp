#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <utility>

#include "approx/formats.hpp"
#include "isa/float_format.hpp"
#include "machine/sampling.hpp"
#include "samebrot/math.hpp"

namespace samebrot::machine {
namespace {

using ChannelKind = TexelFormat::Kind;
using approx::Float, approx::Half;

bool is_signed(const Texture& texture) {
  return texture.format.kind == ChannelKind::signed_integer;
}

/// The integer that stands for 1.
std::int64_t whole_of(const Texture& texture, unsigned bits) {
  return static_cast<std::int64_t>(isa::low_bits(is_signed(texture) ? bits - 1 : bits));
}

bool is_srgb(const Texture& texture, unsigned channel) {
  return texture.is_srgb && channel < (texture.format.channels == 4 ? 3 : 1);
}

// The border is a texel of the texture's own format.
std::uint32_t border_bits(const Texture& texture, unsigned channel) {
  const std::uint32_t given = texture.border.at(channel);
  const unsigned bits = texture.format.bits;
  if (texture.format.kind == ChannelKind::floating) {
    if (bits == 32) return given;
    if (Float::is_nan(given))
      return (given >> 16U & Half::sign) | Half::infinity | Float::fraction(given) >> 13U;
    return static_cast<std::uint32_t>(
        isa::FloatFormat(ptx::Type::f16)
            .round(std::bit_cast<float>(given), isa::Rounding::toward_zero, false));
  }
  if (!texture.has_unit_values) return given;
  double value = Float::is_nan(given) ? 0
                                      : std::clamp(std::bit_cast<float>(given),
                                                   is_signed(texture) ? -1.0F : 0.0F, 1.0F);
  const auto whole = static_cast<double>(whole_of(texture, bits));
  if (is_srgb(texture, channel)) {
    value = value < 0.0031308 ? 12.92 * value : 1.055 * samebrot::pow(value, 1 / 2.4) - 0.055;
    return static_cast<std::uint32_t>(std::lround(value * whole));
  }
  // It keeps four more bits than a texel has, and then ties go toward zero.
  const double parts = 16 * (whole + 1);
  const double code = std::ceil(std::trunc(std::abs(value) * parts) / parts * whole - 0.5);
  return static_cast<std::uint32_t>(std::lround(value < 0 ? -code : code));
}

std::int64_t channel_of(const Texture& texture, const Tap& tap, unsigned channel) {
  std::uint32_t bits = 0;
  const std::size_t bytes = texture.format.bits / 8;
  if (tap.address == 0) {
    bits = border_bits(texture, channel);
  } else {
    std::memcpy(&bits, tap.bytes + channel * bytes, bytes);
  }
  return static_cast<std::int64_t>(isa::extend(bits, texture.format.bits, is_signed(texture)));
}

std::uint32_t as_fraction(std::int64_t value, std::int64_t whole) {
  return std::bit_cast<std::uint32_t>(
      std::max(static_cast<float>(value) / static_cast<float>(whole), -1.0F));
}

std::uint32_t widened(std::uint32_t half) {
  if (!Half::is_nan(half)) return approx::convert<Float, Half>(half);
  return (half & Half::sign) << 16U | Float::infinity | Half::fraction(half) << 13U;
}

/// digits * 2^(exponent - the bits that the filter keeps).
struct Term {
  std::int64_t digits = 0;
  int exponent = -1000;
};

// Eight codes share an exponent.
Term from_srgb(std::int64_t code) {
  static const auto terms = [] {
    const auto linear = [](unsigned each) {
      const double x = each / 255.0;
      return x <= 0.04045 ? x / 12.92 : samebrot::pow((x + 0.055) / 1.055, 2.4);
    };
    std::array<Term, 256> all;
    for (unsigned each = 0; each < all.size(); ++each) {
      const int exponent = std::max(std::ilogb(linear(each | 7)), -7);
      all[each] = {std::lround(std::ldexp(linear(each), 7 - exponent)), exponent};
    }
    return all;
  }();
  return terms.at(static_cast<std::size_t>(code));
}

// A quad's texels are cut below its largest.
template <class TermOf>
Term sum_of(const Quad& quad, const TermOf& term_of) {
  std::array<Term, 4> terms;
  for (unsigned corner = 0; corner < quad.size(); ++corner) {
    const Term term = quad[corner].is_used ? term_of(quad[corner]) : Term();
    if (quad[corner].weight != 0) terms[corner] = term;
  }
  Term sum{0, std::ranges::max(terms, {}, &Term::exponent).exponent};
  for (unsigned corner = 0; corner < quad.size(); ++corner) {
    const auto [digits, exponent] = terms[corner];
    const std::int64_t part = std::abs(digits) >> std::min(sum.exponent - exponent, 63);
    sum.digits += (digits < 0 ? -part : part) * quad[corner].weight;
  }
  return sum;
}

// The quads are added level by level, at an exponent that rises in steps of four, and the total is
// rounded once.
template <class TermOf>
std::uint32_t blend(const Taps& taps, int kept_bits, ptx::Type type, const TermOf& term_of) {
  std::int64_t total = 0;
  int top = Term().exponent;
  for (unsigned first = 0, end = taps.of_first_level; first < taps.count;
       first = std::exchange(end, taps.count)) {
    const std::array sums{sum_of(taps.quads[first], term_of),
                          end - first == 2 ? sum_of(taps.quads[first + 1], term_of) : Term()};
    const int highest = std::max(sums[0].exponent, sums[1].exponent);
    const int earlier = std::exchange(top, std::max(top, ((highest + 3) & ~3) - 3));
    total >>= std::min(top - earlier, 63);
    for (const Term& sum : sums) total += sum.digits * 8 >> std::min(top + 3 - sum.exponent, 63);
  }
  const isa::Unrounded exact{total < 0, static_cast<isa::Bits>(std::abs(total)),
                             top - kept_bits - 8};
  return static_cast<std::uint32_t>(
      isa::FloatFormat(type).round(exact, isa::Rounding::nearest_away, type == ptx::Type::f32));
}

template <class Format>
std::uint32_t filter_floats(const Texture& texture, const Taps& taps, unsigned channel) {
  constexpr bool is_half = std::is_same_v<Format, Half>;
  std::uint32_t special = 0;
  bool are_negative_zeros = true;
  const std::uint32_t bits =
      blend(taps, Format::fraction_bits + 4, is_half ? ptx::Type::f16 : ptx::Type::f32,
            [&](const Tap& tap) {
              auto x = static_cast<std::uint32_t>(channel_of(texture, tap, channel));
              if (!is_half) x = Format::flush(x);
              are_negative_zeros &= x == Format::sign;
              if (!Format::is_finite(x))
                special = Format::is_nan(x) || (special != 0 && special != x) ? Format::nan : x;
              if (Format::magnitude(x) == 0) return Term();
              return Term{Format::significand(x) * (Format::is_negative(x) ? -16 : 16),
                          Format::exponent(x)};
            });
  return special != 0 ? special : are_negative_zeros ? Format::sign : bits;
}

// Integers are filtered as fractions of sixteen bits.
std::uint32_t filter_integers(const Texture& texture, const Taps& taps, unsigned channel) {
  std::int64_t sum = 0;
  for (const Quad& quad : std::span(taps.quads).first(taps.count)) {
    for (const Tap& tap : quad)
      sum += tap.is_used ? tap.weight * channel_of(texture, tap, channel) : 0;
  }
  if (texture.format.bits == 16) {
    sum = (sum + 128) >> 8;
  } else if (is_signed(texture)) {
    sum += ((sum >> 4) * 257 + 1024) >> 11;
  } else {
    sum += (sum + 128) >> 8;
  }
  return as_fraction(sum, whole_of(texture, 16));
}

}  // namespace

std::uint32_t filtered(const Texture& texture, const Taps& taps, unsigned channel) {
  if (channel >= texture.format.channels) return 0;
  if (texture.format.kind == ChannelKind::floating) {
    return texture.format.bits == 16 ? widened(filter_floats<Half>(texture, taps, channel))
                                     : filter_floats<Float>(texture, taps, channel);
  }
  if (!texture.has_unit_values) return unfiltered(texture, taps.quads[0][0], channel);
  if (!is_srgb(texture, channel)) return filter_integers(texture, taps, channel);
  return widened(blend(taps, 7, ptx::Type::f16, [&](const Tap& tap) {
    return from_srgb(channel_of(texture, tap, channel));
  }));
}

std::uint32_t unfiltered(const Texture& texture, const Tap& tap, unsigned channel) {
  if (channel >= texture.format.channels) return 0;
  if (is_srgb(texture, channel)) return filtered(texture, {{{{tap}}}, 1}, channel);
  const std::int64_t value = channel_of(texture, tap, channel);
  if (texture.has_unit_values) return as_fraction(value, whole_of(texture, texture.format.bits));
  const auto bits = static_cast<std::uint32_t>(value);
  return texture.format.kind == ChannelKind::floating && texture.format.bits == 16 ? widened(bits)
                                                                                   : bits;
}

}  // namespace samebrot::machine
