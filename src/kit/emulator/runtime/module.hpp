// A fatbin that the program has registered. Its PTX is not read until something in it is needed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "machine/program.hpp"

namespace samebrot::runtime {

class Module {
 public:
  Module(machine::Memory& memory, const void* wrapper) : memory_(memory), wrapper_(wrapper) {}

  /// These stop the program if there is no PTX.
  const machine::Kernel& kernel(const std::string& symbol);
  std::optional<machine::Allocation> variable(const std::string& symbol);

  /// The program reaches a __managed__ variable through `pointer`, which load_managed() sets.
  void add_managed(void** pointer, std::string symbol);
  void load_managed();
  /// Whether a __managed__ variable starts at `address`.
  [[nodiscard]] bool manages(machine::Address address) const;

  void add_constant(std::size_t bytes) { constant_bytes_ += bytes; }
  [[nodiscard]] std::size_t constant_bytes() const { return constant_bytes_; }

  /// Gives the variables their first values again.
  void reset();

  /// False if the fatbin records that ptxas was told not to fuse multiplies with adds.
  [[nodiscard]] bool may_fuse() const { return may_fuse_; }

 private:
  struct Managed {
    void** pointer;
    std::string symbol;
  };

  machine::Program& program();

  machine::Memory& memory_;
  const void* wrapper_;
  std::vector<Managed> managed_;
  std::unique_ptr<machine::Program> program_;
  std::size_t constant_bytes_ = 0;
  bool may_fuse_ = false, lacks_ptx_ = false, managed_loaded_ = false;
};

}  // namespace samebrot::runtime
