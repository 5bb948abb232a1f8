// What a program has said about where its managed pages should be. Nothing moves here, so it is
// only kept to be read back.
#pragma once

#include <array>
#include <cstdint>
#include <map>

#include "machine/memory.hpp"

namespace samebrot::device {

class Advice {
 public:
  enum class Subject : std::uint8_t {
    read_mostly,
    preferred_place,
    accessed_by_device,
    accessed_by_host,
    last_prefetch
  };
  /// The places, as CUDA numbers them. A subject that is no place is `device` when it holds.
  static constexpr int device = 0, host = -1, none = -2;

  /// For all the pages that the bytes touch.
  void set(machine::Address first, std::uint64_t size, Subject subject, int place);
  /// `none` unless those pages agree.
  int get(machine::Address first, std::uint64_t size, Subject subject);

 private:
  using Places = std::array<int, 5>;
  using Runs = std::map<machine::Address, Places>;

  std::array<Runs::iterator, 2> runs_of(machine::Address first, std::uint64_t size);

  /// Each holds up to the next.
  Runs runs_{{0, {none, none, none, none, none}}};
};

}  // namespace samebrot::device
