// PTX modules, linked and loaded: their variables are in memory, and their kernels can be launched.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "machine/memory.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::machine {

using Extent = std::array<std::uint32_t, 3>;

struct KernelCode;
class Linker;

struct Kernel {
  struct Parameter {
    std::uint32_t offset = 0, size = 0;
  };

  std::string symbol;
  std::vector<Parameter> parameters;
  std::uint32_t parameter_bytes = 0, static_shared_bytes = 0, local_bytes = 0;
  /// From __launch_bounds__, or else the most that any block has.
  std::uint32_t max_threads = 1024;
  /// From .reqntid.
  std::optional<Extent> required_block;
  /// As in "sm_90".
  std::string target;
  /// Where the first multiply is that ptxas is free to fuse with an add, as in "a.cu:12".
  std::optional<std::string> fusable_at;
  /// Where the first approximate instruction is that ptxas may work out beforehand.
  std::optional<std::string> foldable_at;
  /// Where the first atomic add of floats is.
  std::optional<std::string> float_atomic_at;
  std::shared_ptr<const KernelCode> code;
};

/// Throws InputError for PTX that makes no sense, and MachineError if there is no memory.
class Program {
 public:
  /// `modules` are those that the device linker joined; without separable compilation, one.
  Program(Memory& memory, std::vector<ptx::Module> modules);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Decodes the kernel on first use, so one thread at a time may call this. Null if there is none.
  const Kernel* find_kernel(const std::string& symbol);
  [[nodiscard]] std::optional<Allocation> find_variable(const std::string& symbol) const;

 private:
  std::unique_ptr<Linker> linker_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace samebrot::machine
