// What the two kinds of bulk copy share: those of bytes in a row, and those of a tensor's tiles.
#pragma once

#include "machine/access.hpp"
#include "machine/builder.hpp"

namespace samebrot::machine {

/// One lane's copy, or reduction, in pieces that are each checked and heard.
struct BulkCopy {
  /// `size` is a power of two, to which both addresses are aligned.
  void move(Address target, Address origin, std::uint32_t size) const;

  Warp& warp;
  const Step& step;
  unsigned lane;
  Space to, from;
  /// Null for a plain copy.
  const Atomic* reduction = nullptr;
};

/// The first operands of a bulk copy's step. The last two are of one into shared memory.
enum BulkOperand : std::uint8_t { bulk_target, bulk_origin, bulk_barrier, bulk_ranks, bulk_rest };

/// Makes all of a lane's copy to `target`, and returns its size.
using BulkMaker = std::uint32_t (*)(const BulkCopy& copy, Address target);

std::uint32_t copy_tile(const BulkCopy& copy, Address target);

}  // namespace samebrot::machine
