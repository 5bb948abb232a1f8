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
    last_prefetch,
    accessed_by_host,
    /// The other GPUs' follow.
    accessed_by_device
  };
  /// The places besides the GPUs, as CUDA numbers them. A subject that is no place is 0 when it
  /// holds.
  static constexpr int host = -1, none = -2;

  /// For all the pages that the bytes touch.
  void set(machine::Address first, std::uint64_t size, Subject subject, int place);
  /// `none` unless those pages agree.
  int get(machine::Address first, std::uint64_t size, Subject subject);

 private:
  using Places = std::map<Subject, int>;
  using Runs = std::map<machine::Address, Places>;

  std::array<Runs::iterator, 2> runs_of(machine::Address first, std::uint64_t size);

  /// Each holds up to the next.
  Runs runs_{{0, {}}};
};

}  // namespace samebrot::device
