// Finds the values that differ in the buffers that two runs saved at one launch, and words them.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/launches.hpp"
#include "trace/byte_set.hpp"

namespace samebrot::crosscheck {

struct Difference {
  trace::Key key = 0;
  /// Which of the buffer's files it is in.
  const char* moment = nullptr;
  trace::ByteSet bytes;
  std::uint64_t first = 0;
};

/// In what either launch wrote. Two pointers differ only in their offsets within a buffer.
std::optional<Difference> other_output(const Launch& a, const Launch& b);
/// In what both read, or on a GPU could have.
std::optional<Difference> other_input(const Launch& a, const Launch& b, bool emulated);

/// `opcode` is that of the store, if it is known.
Element describe(const Difference& difference, const Launch& a, const Launch& b,
                 const std::string& opcode = "");
/// As in "float 7 of argument 2 is 1.5 from A and 2 from B; 3 of 100 values differ".
std::string to_text(const Element& element, const char* from_a = "from A",
                    const char* from_b = "from B");

}  // namespace samebrot::crosscheck
