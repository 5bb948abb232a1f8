#include "machine/fragments.hpp"

namespace samebrot::machine {

// wmma works out m8n32k16 as its transpose.
Tiling::Tiling(Role role, const ptx::Shape& shape, Type type)
    : bits(static_cast<std::uint8_t>(width(type))),
      run(static_cast<std::uint8_t>(role == Role::c ? 2 : in_a_register())),
      has_columns(role == Role::b || (role == Role::c && shape.m < shape.n)),
      finishes_lines(role == Role::b && shape.n == 16) {
  lines = has_columns ? shape.n : shape.m;
  length = role != Role::c ? shape.k : has_columns ? shape.m : shape.n;
}

Tiling::Spot Tiling::first_spot(unsigned element) const {
  const unsigned tile = element / run, along = length / (4U * run);
  const unsigned together = finishes_lines || lines == 8 ? 1 : 2;
  const unsigned line = 8 * (tile % together + tile / (together * along) * together);
  const unsigned place = tile / together % along * 4 * run + element % run;
  return has_columns ? Spot{place, line} : Spot{line, place};
}

Fragment::Fragment(const Tiling& tiling) : registers(tiling.registers()), bits(tiling.bits) {
  const unsigned columns = tiling.has_columns ? tiling.lines : tiling.length;
  for (unsigned element = 0; element < tiling.elements(); ++element) {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto [row, column] = tiling.spot(tiling.first_spot(element), lane);
      indices.push_back(static_cast<std::uint16_t>(row * columns + column));
    }
  }
}

}  // namespace samebrot::machine
