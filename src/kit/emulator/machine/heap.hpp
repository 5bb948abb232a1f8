// Says whether a kernel's malloc finds room, as the card's would. The bytes themselves are
// Memory's.
//
// The card's heap is a tree: 24 units of one size make a unit of the next. A piece takes neighbours
// within one parent, of the smallest size that will do. So 1 KiB takes 13 of 24, and wastes the
// rest.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "machine/memory.hpp"

namespace samebrot::machine {

class Heap {
 public:
  explicit Heap(std::uint64_t bytes);

  /// 0 if there is no room. The card scatters the pieces of different blocks by chance, which can
  /// leave no room for a large one. A `scatter` other than 0 picks a part of the heap to try first.
  Address allocate(Memory& memory, std::uint64_t size, std::uint64_t alignment,
                   std::uint64_t scatter);
  /// False unless a piece starts there.
  bool release(Memory& memory, Address address);
  void release_all(Memory& memory);

 private:
  /// Places and lengths are counted in the smallest units.
  struct Shape {
    std::uint64_t length, unit;
  };
  struct Piece {
    std::uint64_t first, end;
  };

  static Shape shape_of(std::uint64_t bytes);
  /// The first room that starts within `range`.
  [[nodiscard]] std::optional<Piece> find(Shape shape, Piece range) const;

  Piece whole_{};
  /// The start of each free run, by its end.
  std::map<std::uint64_t, std::uint64_t> free_;
  /// For each length, there is no room before this place.
  std::map<std::uint64_t, std::uint64_t> search_from_;
  std::map<Address, Piece> pieces_;
};

}  // namespace samebrot::machine
