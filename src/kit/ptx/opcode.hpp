// What an opcode says, as the table in instructions.ipp reads it.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/type.hpp"

namespace samebrot::ptx {

enum class Op : std::uint8_t {
  unknown,
#define SAMEBROT_WORDS(name, words)
#define SAMEBROT_INSTRUCTION(op, rows) op,
#include "instructions.ipp"
};

// The words that some reader asks about, in the order in which an opcode is spelt. The table may
// allow others, which then make no difference. "::" is written as "_". One more stands before a
// digit, and after a keyword or a common name.
// clang-format off
#define SAMEBROT_MODIFIERS                                                                        \
  approx, full, eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan, lo, ls, hi, hs,   \
  wide, cc, rn, rz, rm, rp, rna, rni, rzi, rmi, rpi, ftz, noftz, sat, relu, satfinite,            \
  NaN, xorsign, abs, add, min, max, and_, or_, xor_, inc, dec, exch, cas,                         \
  r, clamp, shiftamt, f4e, b4e, rc8, ecl, ecr, rc16, po, shr7, shr15,                             \
  finite, infinite, number, notanumber, normal, subnormal,                                        \
  vadd, vsub, vabsdiff, vmin, vmax, vset, vshl, vshr, vmad,                                       \
  vadd2, vsub2, vabsdiff2, vmin2, vmax2, vset2, vavrg2,                                           \
  vadd4, vsub4, vabsdiff4, vmin4, vmax4, vset4, vavrg4,                                           \
  cv, wt, to, param_entry, bulk, bar, sync, aligned, arrive, arrive_drop, popc, parity, noinc,    \
  expect_tx, global, shared_cluster, mbarrier_init, async,                                        \
  up, down, bfly, idx, all, any, uni, ballot, kind_i8,                                            \
  sp, sp_ordered_metadata, a_, b_, g_, x1, x2, x4, trans,                                         \
  reduce, tensor, multicast_cluster, im2col, im2col_no_offs, _1d, _2d, _3d, _4d, _5d,             \
  global_address, rank_, box_dim, global_dim, global_stride, element_stride, elemtype,            \
  interleave_layout, swizzle_mode, fill_mode,                                                     \
  a1d, a2d, cube, acube, level, grad, trap, width_, height, depth_
// clang-format on
enum class Modifier : std::uint8_t { SAMEBROT_MODIFIERS };

class Modifiers {
 public:
  Modifiers() = default;
  Modifiers(std::initializer_list<Modifier> modifiers) {
    for (const Modifier modifier : modifiers) set(modifier);
  }

  Modifiers& set(Modifier modifier, bool is_there = true) {
    bits_[static_cast<std::size_t>(modifier)] = is_there;
    return *this;
  }
  [[nodiscard]] bool has(Modifier modifier) const {
    return bits_[static_cast<std::size_t>(modifier)];
  }
  bool operator==(const Modifiers&) const = default;

 private:
  std::bitset<256> bits_;
};

enum class Space : std::uint8_t { reg, param, local, shared, global, constant, texture };

/// As in the PTX memory model, where a volatile access counts as a relaxed one.
enum class Ordering : std::uint8_t { weak, volatile_, relaxed, acquire, release, acq_rel, sc };
enum class ThreadScope : std::uint8_t { none, cta, cluster, gpu, sys };

/// An operand, as its row declares it.
struct Parameter {
  enum class Shape : std::uint8_t { value, second_of_pair, address, list };

  std::string_view name;
  Shape shape = Shape::value;
  bool is_result = false;
  Type type = Type::none;
  /// The length of its vector; 0 for any.
  std::uint8_t length = 1;
};

using Signature = std::vector<Parameter>;

/// Enough to name an instruction that only computes, as in {Op::add, {Type::f32}, {Modifier::rn}}.
struct Mnemonic {
  Op op = Op::unknown;
  /// In the order written, and then `none`.
  std::array<Type, 4> types{};
  Modifiers modifiers{};

  bool operator==(const Mnemonic&) const = default;

  [[nodiscard]] Type type() const { return types.front(); }
  template <class... Ops>
  [[nodiscard]] bool is(Ops... ops) const {
    return is_one_of(op, ops...);
  }
  /// Whether it has any of them.
  template <class... Some>
  [[nodiscard]] bool has(Some... some) const {
    return (modifiers.has(some) || ...);
  }
  /// The position in `choices` of the first that it has.
  [[nodiscard]] std::optional<unsigned> which(std::initializer_list<Modifier> choices) const {
    const auto found = std::ranges::find_if(choices, [&](Modifier each) { return has(each); });
    if (found == choices.end()) return std::nullopt;
    return static_cast<unsigned>(found - choices.begin());
  }

  [[nodiscard]] bool has_float() const { return std::ranges::any_of(types, is_float); }
  [[nodiscard]] bool is_approximate() const { return has(Modifier::approx, Modifier::full); }
  [[nodiscard]] bool states_rounding() const {
    return has(Modifier::rn, Modifier::rz, Modifier::rm, Modifier::rp);
  }
};

/// Of a product of matrices, as in .m16n8k16.row.col.
struct Shape {
  std::uint16_t m = 0, n = 0, k = 0;
  std::array<bool, 2> is_by_columns{};
};

struct Opcode : Mnemonic {
  /// As written, for messages.
  std::string text;
  /// The first that it names. Nothing for a generic address.
  std::optional<Space> space;
  Ordering ordering = Ordering::weak;
  ThreadScope scope = ThreadScope::none;
  /// From .v2, .v4 or .v8.
  std::uint8_t vector = 1;
  Shape shape;
  /// The operands that it may have. Empty if no row takes all its words: then it cannot be run, and
  /// the rest is read from the words that are known, for the audit's sake.
  std::vector<Signature> signatures;
  /// Its row ends in "...", and so declares too little to run it by.
  bool is_sketch = false;
};

/// These last as long as the process, and any thread may ask for them.
const Opcode& opcode_of(std::string_view text);
const Opcode& opcode_of(const Mnemonic& mnemonic);

/// The first words of the table's opcodes.
std::vector<std::string_view> declared_names();

}  // namespace samebrot::ptx
