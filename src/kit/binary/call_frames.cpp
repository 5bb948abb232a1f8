#include "binary/call_frames.hpp"

#include <algorithm>
#include <array>

namespace samebrot::fatbin {
namespace {

// The operands of DW_CFA_nop to DW_CFA_val_expression. A digit is that many bytes, n a number of
// any length, b a block of bytes after its length, and f the size of the frame.
constexpr std::array<std::string_view, 23> plain_operands{
    "",   "8", "1", "2", "4",  "nn", "n",  "n", "n",  "nn", "",  "",
    "nf", "n", "f", "b", "nb", "nn", "nn", "n", "nn", "nn", "nb"};

std::string_view operands_of(std::uint8_t instruction) {
  constexpr unsigned saves_a_register = 2;
  if (instruction >> 6 != 0) return instruction >> 6 == saves_a_register ? "n" : "";
  if (instruction >= plain_operands.size()) {
    throw InputError("damaged fatbin: a call frame of its machine code makes no sense");
  }
  return plain_operands[instruction];
}

std::uint64_t take_number(Bytes& rest) {
  std::uint64_t number = 0;
  for (unsigned shift = 0;; shift = std::min(shift + 7, 63U)) {
    const std::uint64_t byte = take<std::uint8_t>(rest);
    number |= (byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
}

std::uint32_t largest_frame(Bytes instructions) {
  std::uint32_t largest = 0;
  while (!instructions.empty()) {
    for (const char operand : operands_of(take<std::uint8_t>(instructions))) {
      if (operand <= '8') {
        take(instructions, static_cast<std::uint64_t>(operand - '0'));
        continue;
      }
      const std::uint64_t number = take_number(instructions);
      if (operand == 'b') take(instructions, number);
      if (operand == 'f') largest = std::max(largest, static_cast<std::uint32_t>(number));
    }
  }
  return largest;
}

}  // namespace

std::map<std::uint64_t, std::uint32_t> read_call_frames(Bytes debug_frame) {
  std::map<std::uint64_t, std::uint32_t> frames;
  for (Bytes rest = debug_frame; !rest.empty();) {
    const auto length = take<std::uint32_t>(rest);
    const bool wide = length == UINT32_MAX;
    Bytes entry = take(rest, wide ? take<std::uint64_t>(rest) : length);
    if (entry.empty()) continue;
    const bool is_common =
        wide ? take<std::uint64_t>(entry) == UINT64_MAX : take<std::uint32_t>(entry) == UINT32_MAX;
    if (is_common) continue;
    const Bytes address_and_size = take(entry, 2 * sizeof(std::uint64_t));
    frames[static_cast<std::uint64_t>(address_and_size.data() - debug_frame.data())] =
        largest_frame(entry);
  }
  return frames;
}

}  // namespace samebrot::fatbin
