// Microsoft's runtime cannot read the Itanium names that device code has on every system.
#include "ptx/symbol.hpp"

namespace samebrot::ptx {

std::optional<std::string> demangle(const std::string& /*symbol*/) { return std::nullopt; }

}  // namespace samebrot::ptx
