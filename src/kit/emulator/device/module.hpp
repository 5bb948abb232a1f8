// Code that the program has registered or loaded. Its PTX is not read until something in it is
// needed, and then once for each context.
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

struct Context;

class Module : public std::enable_shared_from_this<Module> {
 public:
  Module(machine::Memory& memory, const void* wrapper) : memory_(memory), wrapper_(wrapper) {}
  /// `image` is as copy_image() gives it, and `options` are for ptxas.
  Module(machine::Memory& memory, std::string image, std::string options)
      : memory_(memory), image_(std::move(image)), options_(std::move(options)) {}

  [[nodiscard]] bool is_registered() const { return wrapper_ != nullptr; }
  const CardCode& code();
  /// With no context, it is the first context's that asks.
  const std::shared_ptr<machine::Program>& program(const Context* context);

  /// These stop the program if it lacks the PTX of what the card would run, and throw Failure if
  /// the card could run nothing.
  const machine::Kernel& kernel(const Context* context, const std::string& symbol);
  std::optional<machine::Allocation> variable(const Context* context, const std::string& symbol);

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
  void reset(const Context& context);
  /// Whether that would free this one.
  [[nodiscard]] bool loses(const Context& context, const machine::Allocation& variable) const;

  /// Returns only if all of the card's code is there.
  void explain_absence(const std::string& symbol) const;

  Arithmetic& arithmetic() { return arithmetic_; }

 private:
  struct Managed {
    void** pointer;
    std::string symbol;
  };

  [[nodiscard]] const fatbin::Usage* built_usage(const machine::Kernel& kernel) const;

  machine::Memory& memory_;
  const void* wrapper_ = nullptr;
  std::string image_, options_;
  std::vector<Managed> managed_;
  CardCode code_;
  bool has_code_ = false;
  Arithmetic arithmetic_;
  std::map<const Context*, std::shared_ptr<machine::Program>> programs_;
  /// The one that has the managed variables.
  std::shared_ptr<machine::Program> first_;
  std::map<std::string, Footprint> footprints_;
  std::vector<fatbin::Cubin> assembled_;
  std::size_t constant_bytes_ = 0;
  bool managed_loaded_ = false;
};

}  // namespace samebrot::device
