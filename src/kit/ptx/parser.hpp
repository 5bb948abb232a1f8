// PTX text to statements. Bad text throws InputError, which names `origin` and the line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ptx/syntax.hpp"

namespace samebrot::ptx {

/// One module for each .version directive in `text`.
std::vector<Module> parse(std::string_view text, const std::string& origin);

}  // namespace samebrot::ptx
