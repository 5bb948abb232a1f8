// Escape counts as a NumPy file: this header, then the counts as they lie in memory.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace samebrot {

static_assert(std::endian::native == std::endian::little, "counts are written without swapping");

/// Opens a version 1 .npy file of `rows` by `columns` little-endian 64-bit counts.
std::string npy_header(std::uint64_t rows, std::uint64_t columns);

}  // namespace samebrot
