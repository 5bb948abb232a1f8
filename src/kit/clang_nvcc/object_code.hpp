// The device code in object files and archives. It is found by its magic numbers and names, which
// are the same in ELF and COFF.
#pragma once

#include "command_line.hpp"

namespace samebrot::clang_nvcc {

/// Empty if there is none.
std::string_view first_fatbin(std::string_view bytes);

/// The files in an archive. Anything else is its own only member.
std::vector<std::string_view> members(std::string_view bytes);

/// The architectures, such as 90a, for which any fatbin in `bytes` has machine code.
Words machine_architectures(std::string_view bytes);

/// The relocatable modules that `bytes` names, and those that a device link in it has dealt with.
Words named_modules(std::string_view bytes);
Words linked_modules(std::string_view bytes);

/// clang renames a static device variable once it sees the host use it, and leaves the old name
/// undefined in the kernels that came before.
bool may_miss_a_static_variable(std::string_view object);

/// clang names a relocatable module after its source's path, so two objects from sources of one
/// name could not be linked together. This names it after the object's contents.
void name_module_uniquely(const Path& object);

}  // namespace samebrot::clang_nvcc
