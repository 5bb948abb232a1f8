// The kernels of cases.ptx, whose results were recorded on a GPU. That file says how one is
// written.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "rig.hpp"

namespace samebrot::machine::test {

/// Each thread's part of the array: its inputs, and then its results.
constexpr std::size_t words_of_a_thread = 16;

struct Case {
  /// With the values of its variables, as in "load/shared/u8".
  std::string name;
  std::string body;
  Setup setup;
};

/// Those of the file, and then matrix_cases().
std::vector<Case> read_cases(const std::filesystem::path& path);
std::vector<Case> matrix_cases();

std::string digest_of(const Words& words);

}  // namespace samebrot::machine::test
