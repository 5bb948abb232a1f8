// Makes objects of relocatable device code in nvcc's format, for NVIDIA's nvlink.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

bool makes_relocatable_object(const Words& command);

/// Runs such a command, which compiles `source` to `output`.
void compile_relocatable(Session& session, const Clang& clang, Words command,
                         const std::string& source, const std::string& output);

}  // namespace samebrot::clang_nvcc
