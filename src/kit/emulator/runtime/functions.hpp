// A kernel as the API sees it, and what it asks of a multiprocessor.
#pragma once

#include "runtime/context.hpp"

namespace samebrot::runtime {

struct Function {
  Module& module;
  const machine::Kernel& kernel;
  FunctionSettings& settings;
  int device_cache_config = 0;

  [[nodiscard]] const Footprint& footprint() const { return module.footprint(kernel); }
  [[nodiscard]] std::size_t static_shared_bytes() const {
    return module.static_shared_bytes(kernel);
  }
  [[nodiscard]] std::size_t most_dynamic_shared_bytes() const;
  [[nodiscard]] int blocks_per_multiprocessor(int threads, std::size_t dynamic_shared_bytes) const;
};

/// Loads its module. A cudaKernel_t is the host function's address too.
Function find_function(Context& context, const void* host_function);

}  // namespace samebrot::runtime
