// Mangled names as their authors wrote them.
#pragma once

#include <optional>
#include <string>

namespace samebrot::ptx {

/// The whole signature where that is short and the C++ runtime can give it, or else the qualified
/// name, as in "cub::DeviceScanKernel<...>". A name that is not mangled comes back as it is.
std::string readable_name(const std::string& symbol);

/// The C++ runtime's demangler: demangle_itanium.cpp, or demangle_none.cpp where it has none.
std::optional<std::string> demangle(const std::string& symbol);

}  // namespace samebrot::ptx
