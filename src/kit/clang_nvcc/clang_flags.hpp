// A request, in clang's spelling.
#pragma once

#include "clang.hpp"
#include "request.hpp"

namespace samebrot::clang_nvcc {

/// What clang must be told in order to use this toolkit. A toolchain file says the same.
Words toolkit_flags(const Toolkit& toolkit, const Clang& clang, bool is_cuda);

/// The architectures that -arch, -code and -gencode name. Empty if none does.
Words architecture_flags(const Toolkit& toolkit, const DeviceRequest& device);

/// For a source of any language, the user's own flags last.
Words source_flags(const Request& request, bool is_cuda);

/// Lets pass the old C that GCC before 14 only warns of.
Words old_c_flags();

/// nvcc's way with kernels: optimised, precise, and as the request changes that.
Words kernel_flags(const DeviceRequest& device, const Clang& clang);

/// Adds what a finished CUDA command needs besides, whoever wrote it.
void complete_cuda_command(const Toolkit& toolkit, const Clang& clang, Words& command);

}  // namespace samebrot::clang_nvcc
