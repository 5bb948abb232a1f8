// How a warp's registers hold the matrices of the tensor cores.
#pragma once

#include <cstdint>
#include <vector>

#include "isa/matrix.hpp"
#include "machine/builder.hpp"

namespace samebrot::machine {

/// A matrix in tiles of eight lines. Four lanes share each line, and hold a run of it each. The
/// lines of A and C are rows, and those of B are columns, unless `Tiling` is told otherwise.
struct Tiling {
  enum class Role : std::uint8_t { a, b, c };
  struct Spot {
    unsigned row = 0, column = 0;
  };

  Tiling(Role role, const ptx::Shape& shape, Type type);

  /// Of lane 0's elements, which are numbered through its registers.
  [[nodiscard]] Spot first_spot(unsigned element) const;
  /// Of the same element of another lane.
  [[nodiscard]] Spot spot(Spot first, unsigned lane) const {
    const unsigned line = lane / 4, place = lane % 4 * run;
    return {first.row + (has_columns ? place : line), first.column + (has_columns ? line : place)};
  }
  [[nodiscard]] unsigned elements() const { return unsigned{lines} * length / warp_size; }
  [[nodiscard]] unsigned in_a_register() const { return std::max(32U / bits, 1U); }
  [[nodiscard]] unsigned registers() const { return elements() / in_a_register(); }
  [[nodiscard]] Type register_type() const { return bits == 64 ? b64 : b32; }

  std::uint16_t lines, length;
  std::uint8_t bits, run;
  bool has_columns;
  /// Otherwise a second tile of lines comes before the rest of the first lines.
  bool finishes_lines;
};
static_assert(sizeof(Tiling) == sizeof(isa::Detail));

struct Fragment {
  Fragment() = default;
  explicit Fragment(const Tiling& tiling);

  /// Calls visit(register, lane, shift of its bits, index in the matrix) for each element.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const std::uint16_t* index = indices.data();
    for (unsigned number = 0; number < registers; ++number) {
      for (unsigned shift = 0; shift < std::max(bits, 32U); shift += bits) {
        for (unsigned lane = 0; lane < warp_size; ++lane) visit(number, lane, shift, *index++);
      }
    }
  }

  unsigned registers = 0, bits = 32;
  /// By the element and the lane. The matrix is stored row after row.
  std::vector<std::uint16_t> indices;
};

/// What a step of the tensor cores does. Its operands are the registers of D, A, B and C, and then
/// a sparse A's metadata. movmatrix has only a C, which it hands on as another D.
struct FragmentProduct : isa::MatrixProduct {
  Fragment of_a, of_b, of_c, of_d;
  bool is_sparse = false;
};

/// Null for any other step.
const FragmentProduct* product_of(const Step& step);

/// Adds a step that computes one tile of a wgmma, or all of any other product.
void add_product(Builder& builder, const ptx::Shape& shape, const Values& d, Values sources);

/// Adds the loads of one register, whose elements are at these places: one, or one for each.
void load_register(Builder& builder, ValueIndex result, std::span<const Place> places);

}  // namespace samebrot::machine
