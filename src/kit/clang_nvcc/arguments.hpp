// Cuts a command line into options, their values and files.
#pragma once

#include "command_line.hpp"
#include "options.hpp"

namespace samebrot::clang_nvcc {

/// Whose command line it is. In clang's, a spelling that both compilers know keeps clang's meaning.
enum class Dialect { nvcc, clang };

struct Argument {
  const Option* option = nullptr;  ///< null for a file, or for an option of clang's
  std::string value;
  Words words;  ///< as they were given
};

/// Options files are replaced by what they hold.
std::vector<Argument> parse_arguments(const Words& words, Dialect dialect);

bool has_nvcc_option(const std::vector<Argument>& arguments);

}  // namespace samebrot::clang_nvcc
