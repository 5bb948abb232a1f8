#include "machine/heap.hpp"

#include <algorithm>

namespace samebrot::machine {
namespace {

// Fitted to how many pieces of each size an H200 hands out.
constexpr std::uint64_t children = 24, smallest_bytes = 80, parent_header = 288, piece_header = 16;
// Some 1.2 MiB. Within one of these the card packs its pieces.
constexpr std::uint64_t scattered_unit = children * children * children;

constexpr std::uint64_t parent_bytes(std::uint64_t bytes) {
  return children * bytes + parent_header;
}

}  // namespace

// What is left after the whole units of one size holds smaller ones, and is used first.
Heap::Heap(std::uint64_t bytes) {
  std::uint64_t unit = 1, unit_bytes = smallest_bytes, count = 0;
  for (; unit_bytes <= bytes; unit_bytes = parent_bytes(unit_bytes)) unit *= children;
  whole_.end = unit;
  for (bytes -= std::min(bytes, parent_header); (unit /= children) != 0; bytes %= unit_bytes) {
    unit_bytes = (unit_bytes - parent_header) / children;
    count += bytes / unit_bytes * unit;
  }
  whole_.first = whole_.end - count;
  free_[whole_.end] = whole_.first;
}

Heap::Shape Heap::shape_of(std::uint64_t bytes) {
  std::uint64_t unit = 1, unit_bytes = smallest_bytes;
  for (; bytes > children * unit_bytes; unit_bytes = parent_bytes(unit_bytes)) unit *= children;
  return {(bytes + unit_bytes - 1) / unit_bytes * unit, unit};
}

std::optional<Heap::Piece> Heap::find(Shape shape, Piece range) const {
  const std::uint64_t parent = shape.unit * children;
  for (auto run = free_.upper_bound(range.first); run != free_.end(); ++run) {
    std::uint64_t first = round_up(std::max(run->second, range.first), shape.unit);
    if (first % parent + shape.length > parent) first = round_up(first, parent);
    if (first >= range.end) break;
    if (first + shape.length <= run->first) return Piece{first, first + shape.length};
  }
  return std::nullopt;
}

Address Heap::allocate(Memory& memory, std::uint64_t size, std::uint64_t alignment,
                       std::uint64_t scatter) {
  // More than the whole tree holds, headers and all.
  if (std::max(size, alignment) > 2 * whole_.end * smallest_bytes) return 0;
  const Shape shape = shape_of(size + std::max(alignment, piece_header));
  std::optional<Piece> piece;
  if (scatter != 0 && shape.unit < scattered_unit) {
    const std::uint64_t parts = (whole_.end - whole_.first) / scattered_unit + 1;
    const std::uint64_t end = whole_.end - scatter % parts * scattered_unit;
    piece = find(shape, {end - scattered_unit, end});
  }
  if (!piece) {
    std::uint64_t& from = search_from_[shape.length];
    piece = find(shape, {from, whole_.end});
    from = piece ? piece->end : whole_.end;
  }
  const Address address = piece ? memory.allocate(size, Allocation::Kind::heap, {}, alignment) : 0;
  if (address == 0) return 0;

  const auto run = free_.upper_bound(piece->first);
  if (run->second < piece->first) free_[piece->first] = run->second;
  run->second = piece->end;
  if (run->second == run->first) free_.erase(run);
  pieces_[address] = *piece;
  return address;
}

bool Heap::release(Memory& memory, Address address) {
  const auto entry = pieces_.extract(address);
  if (entry.empty()) return false;
  auto [first, end] = entry.mapped();
  if (const auto before = free_.extract(first)) first = before.mapped();
  if (const auto after = free_.upper_bound(end); after != free_.end() && after->second == end)
    end = after->first;
  free_[end] = first;
  for (auto& [length, from] : search_from_) {
    if (length > end - first) break;
    from = std::min(from, first);
  }
  return memory.release(address);
}

void Heap::release_all(Memory& memory) {
  while (!pieces_.empty()) release(memory, pieces_.begin()->first);
}

}  // namespace samebrot::machine
