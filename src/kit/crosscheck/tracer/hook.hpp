// The tracer is loaded before any other library, so a function that it exports is called in place
// of theirs.
#pragma once

namespace samebrot::tracer {

/// What the program would have called. Null if there is no such function.
void* real_symbol(const char* name);
/// The same for one of CUDA's. The tracer starts to listen to the emulator before the first is
/// called.
void* real_cuda_function(const char* name);
/// The path of the library or program that holds this code. It may be empty.
const char* file_of(const void* code);
/// Whether that library is CUDA's or a closed one, or stands in for one.
bool is_nvidias(const char* path);
/// Whether that code is in CUDA's runtime or driver.
bool is_cudas(const void* code);

}  // namespace samebrot::tracer

#define SAMEBROT_HOOK extern "C" __attribute__((visibility("default")))

/// The function that a hook stands in front of.
#define SAMEBROT_REAL(function)                                                    \
  ([] {                                                                            \
    static void* const behind = ::samebrot::tracer::real_cuda_function(#function); \
    return reinterpret_cast<decltype(&(function))>(behind);                        \
  }())
