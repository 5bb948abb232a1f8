// Finds the files that a compilation may read, without running the preprocessor.
#pragma once

#include <map>

#include "command_line.hpp"
#include "toolkit/toolkit.hpp"

namespace samebrot::clang_nvcc {

/// The name and text of `source`, and of each header that it may include from outside the toolkit.
std::map<std::string, std::string> included_files(const Toolkit& toolkit, const std::string& source,
                                                  const Words& command);

}  // namespace samebrot::clang_nvcc
