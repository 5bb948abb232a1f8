// Builds toolchains/shims/plugin, which fits only the clang whose headers it was compiled with.
#pragma once

#include <optional>

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Whether this clang can load it, once its development packages are installed.
bool suits_plugin(const Clang& clang);

/// Its file, which is kept in the cache. Nothing if this clang cannot have it.
std::optional<Path> find_plugin(Session& session, const Clang& clang);

}  // namespace samebrot::clang_nvcc
