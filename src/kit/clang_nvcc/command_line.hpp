// Command lines as shells and build tools write them.
#pragma once

#include <filesystem>

#include "base/strings.hpp"
#include "base/system.hpp"
#include "base/whole_file.hpp"
#include "base/words.hpp"
#include "samebrot/error.hpp"

namespace samebrot::clang_nvcc {

using Path = std::filesystem::path;

/// As split(), but as a shell would: quotes and backslashes protect a separator, and are removed.
Words split_quoted(std::string_view text, std::string_view separators = " \t\r\n");

/// `words`, with each @FILE replaced by the words in that file.
Words with_response_files(const Words& words);

/// The value of the last `name=value` among `flags`.
std::string flag_value(const Words& flags, const std::string& name);

}  // namespace samebrot::clang_nvcc
