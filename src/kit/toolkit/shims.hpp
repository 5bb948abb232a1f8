// Our own headers that go in front of a toolkit's.
#pragma once

#include <filesystem>

namespace samebrot {

/// toolchains/shims, of the installation or the source tree that this program belongs to.
std::filesystem::path find_shims();

}  // namespace samebrot
