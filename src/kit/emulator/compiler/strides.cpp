#include "compiler/strides.hpp"

#include <algorithm>
#include <bit>

#include "isa/each_lane.hpp"

namespace samebrot::compiler {
namespace {

using isa::Form, isa::Part, ptx::Op, ptx::Type;

// Unsigned, since strides wrap round as their values do.
struct Slope {
  std::uint64_t stride = 0;
  bool is_guess = false;
};

class Rules {
 public:
  Rules(Form form, std::span<const Strided> sources, unsigned row_width)
      : form_(form), sources_(sources), last_column_(row_width - 1) {}

  [[nodiscard]] std::optional<Slope> slope() const {
    // clang-format off
    switch (form_.op) {
      case Op::mov: return form_.source == Type::none ? exactly(of(0)) : std::nullopt;
      case Op::selp: return of(0) == of(1) ? exactly(of(0)) : std::nullopt;
      case Op::add: return exactly(of(0) + of(1));
      case Op::sub: return exactly(of(0) - of(1));
      case Op::neg: case Op::bit_not: return exactly(0 - of(0));
      case Op::mul: case Op::mad: return of_product();
      case Op::cvt: return of_conversion();
      case Op::shl: case Op::shr: return of_shift();
      case Op::bit_and: case Op::bit_or: case Op::bit_xor: return of_logic();
      case Op::div: case Op::rem: return of_division();
      case Op::min: case Op::max: return of(0) == 0 || of(1) == 0 ? guessed(of(0) + of(1)) : std::nullopt;
      default: return std::nullopt;
    }
    // clang-format on
  }

 private:
  [[nodiscard]] std::uint64_t of(std::size_t index) const {
    return static_cast<std::uint64_t>(sources_[index].stride);
  }
  /// How far a row's last lane is from its first.
  [[nodiscard]] std::uint64_t span() const { return of(0) * last_column_; }

  static std::optional<Slope> exactly(std::uint64_t stride) { return Slope{stride}; }

  /// A row that climbs by less than half of its type's range wraps round at most once.
  [[nodiscard]] std::optional<Slope> guessed(std::uint64_t stride) const {
    const unsigned bits = width(form_.op == Op::cvt ? form_.source : form_.type);
    const auto climbs_gently = [&](const Strided& source) {
      return static_cast<std::uint64_t>(source.stride) >> (bits - 6) == 0;
    };
    if (!std::ranges::all_of(sources_, climbs_gently)) return std::nullopt;
    return Slope{stride, true};
  }

  [[nodiscard]] std::optional<Slope> of_product() const {
    const auto part = static_cast<Part>(form_.mode);
    const std::uint64_t addend = form_.op == Op::mad ? of(2) : 0;
    if (of(0) == 0 && of(1) == 0) return exactly(addend);
    const std::size_t moving = of(0) != 0 ? 0 : 1;
    const std::optional<std::uint64_t> factor = sources_[1 - moving].literal;
    if (!factor || part == Part::high) return std::nullopt;
    const std::uint64_t stride = of(moving) * isa::extend(*factor, form_.type) + addend;
    return part == Part::low ? exactly(stride) : guessed(stride);
  }

  [[nodiscard]] std::optional<Slope> of_conversion() const {
    if (is_float(form_.source) || width(form_.source) < 32) return std::nullopt;
    return width(form_.type) <= width(form_.source) ? exactly(of(0)) : guessed(of(0));
  }

  [[nodiscard]] std::optional<Slope> of_shift() const {
    const std::optional<std::uint64_t> count = sources_[1].literal;
    if (!count || *count >= width(form_.type)) return std::nullopt;
    if (form_.op == Op::shl) return exactly(of(0) << *count);
    if ((of(0) & isa::low_bits(static_cast<unsigned>(*count))) == 0)
      return guessed(of(0) >> *count);
    return span() >> *count == 0 ? guessed(0) : std::nullopt;
  }

  [[nodiscard]] std::optional<Slope> of_logic() const {
    if (!sources_[1].literal) return std::nullopt;
    const std::uint64_t all = isa::low_bits(width(form_.type)), mask = *sources_[1].literal & all;
    // The bits below the stride's lowest are the same in all lanes.
    const std::uint64_t still = (of(0) & (0 - of(0))) - 1;
    if (((form_.op == Op::bit_and ? ~mask & all : mask) & ~still) == 0) return exactly(of(0));
    if (form_.op != Op::bit_and) return std::nullopt;
    if ((mask & isa::low_bits(static_cast<unsigned>(std::bit_width(span())))) == 0 &&
        std::has_single_bit((~mask & all) + 1))
      return guessed(0);
    const bool keeps_low_bits = std::has_single_bit((mask | still) + 1) && span() <= mask;
    return keeps_low_bits ? guessed(of(0)) : std::nullopt;
  }

  [[nodiscard]] std::optional<Slope> of_division() const {
    if (of(1) != 0 || sources_[1].literal.value_or(UINT64_MAX) <= span()) return std::nullopt;
    return guessed(form_.op == Op::div ? 0 : of(0));
  }

  Form form_;
  std::span<const Strided> sources_;
  unsigned last_column_;
};

}  // namespace

std::optional<StrideRule> stride_after(Form form, std::span<const Strided> sources,
                                       unsigned row_width) {
  if (std::ranges::count(sources, 0, &Strided::stride) == std::ssize(sources)) return StrideRule{};
  if (is_float(form.type) || width(form.type) < 32) return std::nullopt;
  const std::optional<Slope> slope = Rules(form, sources, row_width).slope();
  if (!slope) return std::nullopt;
  const bool is_whole_product =
      ptx::is_one_of(form.op, Op::mul, Op::mad) && static_cast<Part>(form.mode) == Part::whole;
  const unsigned bits = is_whole_product ? 64 : width(form.type);
  return StrideRule{static_cast<std::int64_t>(isa::extend(slope->stride, bits, true)),
                    slope->is_guess};
}

}  // namespace samebrot::compiler
