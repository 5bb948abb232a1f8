// Mangled names as their authors wrote them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace samebrot::ptx {

/// The whole signature where that is short and the C++ runtime can give it, or else the qualified
/// name, as in "cub::DeviceScanKernel<...>". A name that is not mangled comes back as it is.
std::string readable_name(const std::string& symbol);

/// For separable compilation, each compiler adds its own mark of the file to a static name.
std::string without_file_mark(std::string_view symbol);

/// The C++ runtime's demangler: demangle_itanium.cpp, or demangle_none.cpp where it has none.
std::optional<std::string> demangle(const std::string& symbol);

}  // namespace samebrot::ptx
