// The video instructions, on whole registers: their operands take no byte selectors here. ptxas
// builds them from other instructions, and the 32-bit ones overflow as those do, not as the manual
// says.
#include "isa/each_lane.hpp"
#include "isa/opcode.hpp"

namespace samebrot::isa {
namespace {

enum class Step : std::uint32_t { add, sub, absdiff, min, max, avrg, shl, shr, mad, set, none };

struct Video {
  Step first : 4;
  /// Joins the first step's outcome with the third source.
  Step second : 4;
  Comparison comparison : 4;
  /// The number of parts to a register.
  std::uint32_t parts : 3;
  std::uint32_t signed_result : 1, signed_a : 1, signed_b : 1, sat : 1, clamps : 1, plus_one : 1;
  std::uint32_t scale : 11;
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

Step step_named(std::string_view name) {
  constexpr std::string_view names[] = {"vadd",  "vsub", "vabsdiff", "vmin", "vmax",
                                        "vavrg", "vshl", "vshr",     "vmad", "vset"};
  return static_cast<Step>(std::ranges::find(names, name) - std::begin(names));
}

// Takes the modifiers that belong to the first step.
bool take_details(Opcode& opcode, Video& video) {
  if (video.first == Step::set) {
    const auto index = opcode.take_one_of({"eq", "ne", "lt", "le", "gt", "ge"});
    video.comparison = static_cast<Comparison>(index.value_or(0));
    return index.has_value();
  }
  video.sat = opcode.take("sat");
  if (video.first == Step::mad) {
    video.plus_one = opcode.take("po");
    if (const auto index = opcode.take_one_of({"shr7", "shr15"})) video.scale = 7 + 8 * *index;
  }
  if (!is_shift(video)) return true;
  video.clamps = opcode.take("clamp");
  return video.signed_b == 0 && (video.clamps != 0 || opcode.take("wrap"));
}

}  // namespace

std::optional<Operation> decode_video(Opcode& opcode) {
  Video video{};
  std::string_view name = opcode.name();
  video.parts = name.ends_with('2') ? 2 : name.ends_with('4') ? 4 : 1;
  if (video.parts > 1) name.remove_suffix(1);
  video.first = step_named(name);

  const Type result = video.first == Step::set ? Type::u32 : opcode.form.type;
  const Type a = video.first == Step::set ? opcode.form.type : opcode.take_type();
  const Type b = opcode.take_type();
  for (const Type type : {result, a, b}) {
    if (!is_one_of(type, Type::u32, Type::s32)) return {};
  }
  video.signed_result = is_signed(opcode.form.type);
  video.signed_a = is_signed(a);
  video.signed_b = is_signed(b);
  if (!take_details(opcode, video)) return {};

  video.second = Step::none;
  Kernel kernel = each_lane_with<Video, two_steps, Narrow, Narrow, Narrow, Narrow>;
  if (video.parts > 1) {
    if (video.sat == 0 && opcode.take("add")) video.second = Step::add;
    kernel = each_lane_with<Video, in_parts, Narrow, Narrow, Narrow, Narrow>;
  } else if (video.first == Step::mad) {
    kernel = each_lane_with<Video, multiply_add, Narrow, Narrow, Narrow, Narrow>;
  } else if (const auto index = opcode.take_one_of({"add", "min", "max"})) {
    video.second = std::array{Step::add, Step::min, Step::max}[*index];
  } else {
    kernel = nullptr;
  }
  Operation operation =
      kernel != nullptr
          ? opcode.operation(kernel, {result}, {a, b, result})
          : opcode.operation(each_lane_with<Video, first_step, Narrow, Narrow, Narrow>, {result},
                             {a, b});
  operation.detail = std::bit_cast<std::uint32_t>(video);
  return operation;
}

}  // namespace samebrot::isa
