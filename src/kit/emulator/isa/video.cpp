// The video instructions, on whole registers: their operands take no byte selectors here. ptxas
// builds them from other instructions, and the 32-bit ones overflow as those do, not as the manual
// says.
#include "isa/each_lane.hpp"
#include "isa/families.hpp"

namespace samebrot::isa {
namespace {

enum class Step : std::uint8_t { add, sub, absdiff, min, max, set, avrg, shl, shr, mad, none };

struct Video {
  Step first;
  /// Joins the first step's outcome with the third source.
  Step second;
  Comparison comparison;
  /// The number of parts to a register.
  std::uint8_t parts;
  std::uint32_t signed_result : 1, signed_a : 1, signed_b : 1, sat : 1, clamps : 1, plus_one : 1;
  std::uint32_t scale : 26;
};

std::int64_t part(Bits value, unsigned bits, std::uint32_t with_sign) {
  return static_cast<std::int64_t>(extend(value, bits, with_sign != 0));
}

std::int64_t apply(Video video, Step step, std::int64_t a, std::int64_t b) {
  const std::int64_t count = video.clamps != 0 ? std::min<std::int64_t>(b, 32) : b & 31;
  switch (step) {
    case Step::add:
      return a + b;
    case Step::sub:
      return a - b;
    case Step::absdiff:
      return a < b ? b - a : a - b;
    case Step::min:
      return std::min(a, b);
    case Step::max:
      return std::max(a, b);
    case Step::avrg:
      return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
    case Step::shl:
      return part(static_cast<Bits>(a) << count, video.sat != 0 ? 34 : 64, 1);
    case Step::shr:
      return a >> count;
    case Step::set: {
      const bool outcomes[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
      return outcomes[static_cast<unsigned>(video.comparison)] ? 1 : 0;
    }
    default:
      return a;
  }
}

bool is_shift(Video video) { return is_one_of(video.first, Step::shl, Step::shr); }

std::int64_t first_step(Video video, Bits a, Bits b) {
  const unsigned bits = 32 / video.parts;
  const std::int64_t value =
      apply(video, video.first, part(a, bits, video.signed_a), part(b, bits, video.signed_b));
  if (video.sat == 0) return value;
  if (bits == 32 && video.signed_result == 0 && !is_shift(video))
    return std::max<std::int64_t>(value, 0);
  return saturate(value, bits, video.signed_result != 0);
}

Bits two_steps(Video video, Bits a, Bits b, Bits c) {
  Bits value = first_step(video, a, b);
  if (video.second == Step::add) return value + c;
  if (is_one_of(video.first, Step::add, Step::sub) || (is_shift(video) && video.sat != 0)) {
    value = extend(value, Type::s32);
  }
  const bool is_less =
      video.signed_result != 0 ? number(value, Type::s64) < number(c, Type::s32) : value < c;
  return is_less == (video.second == Step::min) ? value : c;
}

Bits in_parts(Video video, Bits a, Bits b, Bits c) {
  const unsigned bits = 32 / video.parts;
  Bits merged = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const Bits value = first_step(video, a >> shift, b >> shift);
    c += value;
    merged |= (value & low_bits(bits)) << shift;
  }
  return video.second == Step::add ? c : merged;
}

Bits multiply_add(Video video, Bits a, Bits b, Bits c) {
  const std::int64_t sum =
      number(a, Type::s32) * number(b, Type::s32) + number(c, Type::s32) + video.plus_one;
  const bool with_sign = video.signed_a != 0 || video.signed_b != 0;
  const std::int64_t scaled =
      with_sign ? sum >> video.scale
                : static_cast<std::int64_t>(static_cast<Bits>(sum) >> video.scale);
  return video.sat != 0 ? saturate(scaled, 32, with_sign) : scaled;
}

Step first_step_of(const ptx::Opcode& opcode) {
  using enum Modifier;
  if (opcode.has(vshl, vshr)) return opcode.has(vshl) ? Step::shl : Step::shr;
  if (opcode.has(vmad)) return Step::mad;
  // Two of the three lists give 0.
  return static_cast<Step>(
      mode_among(opcode, {vadd, vsub, vabsdiff, vmin, vmax, vset}) +
      mode_among(opcode, {vadd2, vsub2, vabsdiff2, vmin2, vmax2, vset2, vavrg2}) +
      mode_among(opcode, {vadd4, vsub4, vabsdiff4, vmin4, vmax4, vset4, vavrg4}));
}

}  // namespace

void choose_video(const ptx::Opcode& opcode, Operation& operation) {
  using enum Modifier;
  const std::optional<unsigned> second = opcode.which({add, min, max});
  Video video{};
  video.first = first_step_of(opcode);
  video.second = second ? std::array{Step::add, Step::min, Step::max}[*second] : Step::none;
  video.comparison = static_cast<Comparison>(mode_among(opcode, {eq, ne, lt, le, gt, ge}));
  video.parts = opcode.is(Op::video2) ? 2 : opcode.is(Op::video4) ? 4 : 1;
  video.signed_result = is_signed(opcode.type());
  video.signed_a = is_signed(operation.sources[0]);
  video.signed_b = is_signed(operation.sources[1]);
  video.sat = opcode.has(sat);
  video.clamps = opcode.has(clamp);
  video.plus_one = opcode.has(po);
  video.scale = opcode.has(shr7) ? 7 : opcode.has(shr15) ? 15 : 0;
  operation.detail = std::bit_cast<Detail>(video);

  if (video.parts > 1) {
    operation.run = each_lane_with<Video, in_parts, Narrow, Narrow, Narrow, Narrow>;
  } else if (video.first == Step::mad) {
    operation.run = each_lane_with<Video, multiply_add, Narrow, Narrow, Narrow, Narrow>;
  } else {
    operation.run = second ? each_lane_with<Video, two_steps, Narrow, Narrow, Narrow, Narrow>
                           : each_lane_with<Video, first_step, Narrow, Narrow, Narrow>;
  }
}

}  // namespace samebrot::isa
