// Names an approximation as the user wrote it.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "ptx/opcode.hpp"

namespace samebrot::audit {

/// Those of `names`, which have spaces between, that `source_line` calls. A name such as expf also
/// stands for its overload exp.
std::set<std::string> calls_among(std::string_view names, std::string_view source_line);

/// The functions that can compile to this approximate instruction and little else.
std::string_view functions_behind(ptx::Op op);

}  // namespace samebrot::audit
