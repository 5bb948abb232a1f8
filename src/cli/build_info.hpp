// What CMake knows of this build. A string is empty where the build has no such part.
#pragma once

namespace samebrot::cli::build {

extern const char* const version;
extern const char* const system;
extern const char* const compiler;
extern const char* const cuda_compiler;
extern const char* const toolkit;
/// Separated by commas.
extern const char* const architectures;

}  // namespace samebrot::cli::build
