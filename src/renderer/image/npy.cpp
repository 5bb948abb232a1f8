// The header of a .npy file.
#include "image/npy.hpp"

#include <fmt/format.h>

namespace samebrot {

std::string npy_header(std::uint64_t rows, std::uint64_t columns) {
  // Any shape fits in 128 bytes, a multiple of the 64 to which the format aligns its data.
  constexpr std::size_t size = 128;
  constexpr char size_after_preamble = size - 10;
  std::string header{'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, size_after_preamble, 0};
  header +=
      fmt::format("{{'descr': '<u8', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  header.resize(size - 1, ' ');
  return header + '\n';
}

}  // namespace samebrot
