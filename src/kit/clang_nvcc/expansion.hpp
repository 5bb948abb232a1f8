// A source with its macros expanded, in which respelling cannot reach the strings that `#` makes.
#pragma once

#include "rewrites.hpp"
#include "session.hpp"

namespace samebrot::clang_nvcc {

/// What clang's preprocessor makes of a source for the host, or for one GPU architecture.
struct Expansion {
  std::string prelude;  // From clang, the command line and the headers that they force in.
  std::string text;
};

/// One for the host and each architecture that `flags` compile for, or none if clang fails.
std::vector<Expansion> expand(const std::string& clang, const Words& flags,
                              const std::string& source);

/// Whether they are the same code once both are respelled, but for `template` keywords.
bool mean_the_same(const std::vector<Expansion>& first, const std::vector<Expansion>& second,
                   const Rewrites& rewrites);

/// One file that holds them all, respelled, for the same command to compile in the source's place.
std::string as_one_source(const std::vector<Expansion>& expansions, const Rewrites& rewrites);

}  // namespace samebrot::clang_nvcc
