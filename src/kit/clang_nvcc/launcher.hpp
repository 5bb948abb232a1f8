// clang-nvcc in front of the commands of a CMake build, where the toolchain file puts it.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Runs `command`, which may start with other launchers. If it calls `clang`, nvcc's options in it
/// are translated. If it links relocatable device code, it gets the object of a device link.
void launch(Session& session, const std::string& clang, const Toolkit& toolkit, Words command);

}  // namespace samebrot::clang_nvcc
