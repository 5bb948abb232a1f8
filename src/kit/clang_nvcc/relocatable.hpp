// Mends what clang gets wrong in an object with relocatable device code.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// `command` has just compiled `source` into `object`.
void mend_relocatable(Session& session, const Clang& clang, Words command,
                      const std::string& source, const Path& object);

}  // namespace samebrot::clang_nvcc
