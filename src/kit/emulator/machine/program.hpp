// PTX modules, linked and loaded: their variables are in memory, and their kernels can be launched.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "machine/events.hpp"
#include "machine/memory.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::machine {

using Extent = std::array<std::uint32_t, 3>;

struct KernelCode;
class Linker;

/// A kernel's atomics and volatile stores, if their order may show.
struct OrderedAtomic {
  /// As in "a.cu:12", with a line for each, and those that may round first.
  std::string place;
  /// One of them adds floats, or may be part of a loop that does.
  bool may_round = false;
};

struct Kernel {
  std::string symbol;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0, static_shared_bytes = 0;
  /// Its own symbol, and then those of the functions that it can reach.
  std::vector<std::string> functions;
  /// What those functions declare of local memory, together.
  std::uint64_t local_bytes = 0;
  /// Whether recursion or alloca keeps the driver from knowing how much stack it needs.
  bool may_overflow = false;
  /// Whether it can reach printf, and malloc or free.
  bool prints = false, uses_heap = false;
  /// Whether it has a volatile store, or a fence or store for the whole system, by which the host
  /// could take a result before it ends.
  bool may_signal_host = false;
  /// From __launch_bounds__, or else the most that any block has.
  std::uint32_t max_threads = 1024;
  /// From .reqntid.
  std::optional<Extent> required_block;
  /// From __cluster_dims__ and __launch_bounds__.
  bool needs_cluster = false;
  std::optional<Extent> required_cluster;
  std::optional<std::uint32_t> max_cluster_blocks;
  /// As in "sm_90".
  std::string target;
  std::optional<OrderedAtomic> ordered_atomic;
  /// As KernelCode says.
  std::string schedule_place;
  std::shared_ptr<const KernelCode> code;
};

/// The stack that a kernel takes at most, without alloca, if its functions take these bytes each.
/// Nothing if it can recurse.
std::optional<std::uint64_t> deepest_stack(const Kernel& kernel,
                                           std::span<const std::uint32_t> frame_bytes);

/// Throws InputError for PTX that makes no sense, and MachineError if there is no memory.
class Program {
 public:
  /// `modules` are those that the device linker joined; without separable compilation, one.
  /// `first` is the same code as another context has loaded it, whose managed variables this
  /// shares.
  Program(Memory& memory, std::vector<ptx::Module> modules,
          std::shared_ptr<const Program> first = nullptr);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Decodes the kernel on first use, so one thread at a time may call this. Null if there is none.
  const Kernel* find_kernel(const std::string& symbol);
  [[nodiscard]] std::optional<Allocation> find_variable(const std::string& symbol) const;
  [[nodiscard]] const std::vector<std::string>& kernel_symbols() const { return kernel_symbols_; }

 private:
  std::shared_ptr<const Program> first_;
  std::unique_ptr<Linker> linker_;
  std::vector<std::string> kernel_symbols_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace samebrot::machine
