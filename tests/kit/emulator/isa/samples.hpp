// The forms whose results were recorded on a GPU, and the operands that they were given.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "isa/operation.hpp"

namespace samebrot::isa::test {

/// One line of the list.
struct RecordedForm {
  std::string opcode;
  unsigned results = 0, sources = 0;
  /// Empty until it has been recorded.
  std::string digest;
};

/// Skips lines that start with #.
std::vector<RecordedForm> read_forms(const std::filesystem::path& path);

/// The number of samples that a digest covers.
constexpr std::size_t recorded_samples = 4096;

/// lop3's truth table must be a literal.
constexpr std::uint64_t lop3_table = 0x6a;

/// For each operand, its value in each sample.
using Columns = std::vector<std::vector<std::uint64_t>>;

/// The operands' types, with the carry flag.
std::vector<ptx::Type> all_results(const Operation& operation);
std::vector<ptx::Type> all_sources(const Operation& operation);

/// Pairs of edge cases, then seeded random values. `count` is a multiple of the warp's size.
Columns make_sources(const std::string& opcode, const Operation& operation, std::size_t count);

enum class Manner {
  /// All lanes at once.
  whole,
  /// Two masks in turn. Throws if an inactive lane changes.
  divergent,
  /// As divergent, and the first result overwrites a source where their banks allow.
  in_place
};

/// Narrow registers get junk in their upper bits.
Columns emulate(const Operation& operation, const Columns& sources, Manner manner = Manner::whole);

std::string digest_of(const Columns& results);

}  // namespace samebrot::isa::test
