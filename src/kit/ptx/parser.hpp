// PTX text to statements. Bad text throws InputError, which names `origin` and the line.
#pragma once

#include <functional>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/syntax.hpp"

namespace samebrot::ptx {

/// One module for each .version directive in `text`.
std::vector<Module> parse(std::string_view text, const std::string& origin);

/// For tools that look at instructions, and must cope with a huge file or with a later version of
/// PTX. It holds one function at a time, and leaves out variables, parameters, tuning, and any
/// operands that it cannot read. Each module follows its functions, and comes without them.
void scan(std::istream& input, const std::string& origin,
          const std::function<void(const Function&, const Module&)>& on_function,
          const std::function<void(const Module&)>& on_module);

}  // namespace samebrot::ptx
