// A fatbin that the program has registered. Its PTX is not read until something in it is needed.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "device/arithmetic.hpp"
#include "device/footprint.hpp"
#include "device/images.hpp"
#include "machine/program.hpp"

namespace samebrot::device {

class Module : public std::enable_shared_from_this<Module> {
 public:
  Module(machine::Memory& memory, const void* wrapper) : memory_(memory), wrapper_(wrapper) {}

  /// These stop the program if it lacks the PTX of what the card would run, and throw Failure if
  /// the card could run nothing.
  const machine::Kernel& kernel(const std::string& symbol);
  std::optional<machine::Allocation> variable(const std::string& symbol);

  /// Without machine code for the card, this takes a run of ptxas.
  const Footprint& footprint(const machine::Kernel& kernel);
  [[nodiscard]] std::size_t static_shared_bytes(const machine::Kernel& kernel) const;

  /// The program reaches a __managed__ variable through `pointer`, which load_managed() sets.
  void add_managed(void** pointer, std::string symbol);
  void load_managed();
  /// Whether a __managed__ variable starts at `address`.
  [[nodiscard]] bool manages(machine::Address address) const;

  void add_constant(std::size_t bytes) { constant_bytes_ += bytes; }
  [[nodiscard]] std::size_t constant_bytes() const { return constant_bytes_; }

  /// Gives the variables their first values again.
  void reset();

  Arithmetic& arithmetic() { return arithmetic_; }

 private:
  struct Managed {
    void** pointer;
    std::string symbol;
  };

  machine::Program& program();
  /// Returns only if all of the card's code is there.
  void explain_absence(const std::string& symbol) const;
  [[nodiscard]] const fatbin::Usage* built_usage(const machine::Kernel& kernel) const;

  machine::Memory& memory_;
  const void* wrapper_;
  std::vector<Managed> managed_;
  CardCode code_;
  Arithmetic arithmetic_;
  std::unique_ptr<machine::Program> program_;
  std::map<std::string, Footprint> footprints_;
  std::vector<fatbin::Cubin> assembled_;
  std::size_t constant_bytes_ = 0;
  bool managed_loaded_ = false;
};

}  // namespace samebrot::device
