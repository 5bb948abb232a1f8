// Microsoft's runtime cannot read the Itanium names that device code has on every system.
#include "audit/symbol.hpp"

namespace samebrot::audit {

std::optional<std::string> demangle(const std::string& /*symbol*/) { return std::nullopt; }

}  // namespace samebrot::audit
