// A kernel as a program sees it, and whether the card can launch it.
#pragma once

#include <memory>
#include <optional>

#include "device/errors.hpp"
#include "device/module.hpp"

namespace samebrot::device {

struct Context;
struct Device;
struct Launch;

struct FunctionSettings {
  std::optional<int> most_dynamic_shared_bytes;
  int carveout = -1, cache_config = 0;
  bool allows_large_clusters = false;
  /// For a kernel that states none itself. All 0 while it is not set.
  machine::Extent cluster{};
  int cluster_policy = 0;
};

/// With the settings that it had when it was found.
struct Function {
  const void* host_function = nullptr;
  Context* context = nullptr;
  std::shared_ptr<Module> module;
  std::shared_ptr<machine::Program> program;
  const machine::Kernel* kernel = nullptr;
  FunctionSettings settings;

  [[nodiscard]] const Footprint& footprint() const { return module->footprint(*kernel); }
  [[nodiscard]] std::size_t static_shared_bytes() const {
    return module->static_shared_bytes(*kernel);
  }
  [[nodiscard]] std::optional<machine::Extent> required_cluster() const;
  [[nodiscard]] std::uint32_t most_cluster_blocks() const;
  [[nodiscard]] std::size_t most_dynamic_shared_bytes() const;
  [[nodiscard]] int blocks_per_multiprocessor(int threads, std::size_t dynamic_shared_bytes) const;
};

/// Loads its module.
Function find_function(Device& device, Context& context, const void* host_function);

/// Throws Failure unless the card would take it: `bad_extent` for a grid or a block that none does.
void check_launch(const Launch& launch, cudaError bad_extent);
int threads_in_block(const Launch& launch);

}  // namespace samebrot::device
