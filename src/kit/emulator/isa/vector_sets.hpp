// The common instructions have kernels that work on many lanes at once, compiled once for each
// instruction set.
#pragma once

#include "isa/each_lane.hpp"

namespace samebrot::isa {

/// The elements of a matrix of floats, and their format.
struct Factors {
  static constexpr std::size_t most = 512;

  const Bits* values;
  std::size_t count;
  /// The bits below each.
  int padding;
  int fraction_bits, bias;
  /// Magnitudes, as bits. They are the same for a format without infinities.
  std::int32_t largest, infinity;
  float sign;
};

/// As MatrixProduct and Matrices say.
struct BlockProduct {
  Factors a, b;
  const std::uint8_t* partners;
  Bits* sums;
  std::size_t rows, columns, depth, block;
  /// The fraction bits of a block's largest term.
  int kept_bits;
  bool has_half_sums;
};

struct VectorSet {
  /// The kernel for a valid form, or null where the scalar one serves.
  Kernel (*kernel_for)(Form form);
  /// The same for an approximate instruction on floats.
  Kernel (*approximate_kernel)(Op op);
  void (*add_blocks)(const BlockProduct& product);
};

extern const VectorSet baseline_set, avx2_set;

/// The fastest that this processor has.
const VectorSet& best_vector_set();

/// find_operation, with a chosen set.
std::optional<Operation> find_operation(const ptx::Opcode& opcode, unsigned results,
                                        unsigned sources, const VectorSet& vector_set);

}  // namespace samebrot::isa
