// Does what nvcc would do with a command line.
#pragma once

#include "clang.hpp"
#include "request.hpp"

namespace samebrot::clang_nvcc {

/// Reads NVCC_PREPEND_FLAGS, `words` and NVCC_APPEND_FLAGS.
Request read_nvcc_request(const Words& words);

void run_nvcc_request(Session& session, const Toolkit& toolkit, const Clang& clang,
                      const Request& request);

}  // namespace samebrot::clang_nvcc
