// What is known of a routine before any code is written for it: where lanes may wait for others,
// which registers are still to be read, and how a register's lanes are related.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "compiler/target.hpp"
#include "isa/form.hpp"
#include "machine/native.hpp"

namespace samebrot::compiler {

using machine::Routine, machine::Shape, machine::Step, machine::warp_size;

/// Where a register is in its frame.
using Place = std::int32_t;

inline constexpr Shape uniform{1}, varying{warp_size};

enum class Method : std::uint8_t {
  jump,
  /// The host's code returns for it.
  action,
  /// A call of the interpreter's kernel.
  kernel,
  /// A translation, of the sources' bases if the shape is not `varying`.
  arithmetic,
  /// The same, by a StrideRule that is a guess.
  guess,
  index,
  load,
  store,
};

struct Planned {
  Method method = Method::action;
  /// Of what the step itself gives.
  Shape shape = varying;
  /// Of each operand's register, before it is read or after it is written.
  std::vector<Shape> operands;
  bool is_target = false, is_meeting = false;
  /// Whether the address of a load or a store may be made of its result.
  bool makes_address = false;
  /// For a branch: whether it may leave some lanes waiting for others.
  bool parts = false;
  /// The registers that are read from here on before they are written, in order.
  std::vector<Place> live;
  /// The later steps at which lanes may be waiting as it is taken, in order.
  std::vector<std::uint32_t> meetings;
};

class Plan {
 public:
  Plan(const Routine& of, const machine::Variant& for_variant, const std::vector<bool>& uncommon,
       Target on);

  [[nodiscard]] std::span<const Place> operands(std::size_t step) const {
    return operands_of(routine, routine.steps[step]);
  }
  [[nodiscard]] std::size_t target_of(std::size_t jump) const {
    return jump + static_cast<std::size_t>(routine.steps[jump].displacement);
  }
  [[nodiscard]] bool is_constant(Place place) const { return constants_.contains(place); }
  [[nodiscard]] std::optional<std::uint64_t> literal_at(Place place) const;
  /// Whether its guard always holds.
  [[nodiscard]] bool is_certain(const Step& step) const;
  /// One that passes from one straight run of steps to another has one shape throughout.
  [[nodiscard]] bool is_lasting(Place place) const {
    return static_cast<std::size_t>(place) < routine.zeroed_bytes;
  }
  /// Once the plan is made, only for those.
  [[nodiscard]] Shape shape_at(Place place) const;
  /// Whether the lanes of a row move neighbouring bytes, which one masked instruction can do.
  [[nodiscard]] bool is_adjacent(std::size_t transfer) const;
  [[nodiscard]] bool tells_of_leaving(const Step& branch) const {
    return variant.tells_of_order && branch.leads_out != 0;
  }
  /// Whether lanes that are elsewhere as this step is taken may still need the register.
  [[nodiscard]] bool is_needed_elsewhere(std::size_t step, Place place) const;
  [[nodiscard]] unsigned rows() const { return warp_size / variant.width; }

  const Routine& routine;
  const machine::Variant variant;
  const Target target;
  /// One for each step, and one for the end.
  std::vector<Planned> steps;

 private:
  void find_live_registers();
  void find_makers_of_addresses();
  /// Returns whether it has found out more than was known.
  bool follow_shapes();
  bool part_at(std::size_t branch);
  void choose_method(std::size_t index);
  void choose_computation(std::size_t index);
  void choose_transfer(std::size_t index);
  [[nodiscard]] Shape shape_of_index(const Step& step) const;

  const std::vector<bool>& uncommon_;
  std::map<Place, const machine::Constant*> constants_;
  std::map<Place, Shape> shapes_;
};

/// Nothing for an instruction whose `detail` is something else.
std::optional<isa::Form> form_of(const Routine& routine, const Step& step);
/// The bytes that a load or a store moves for each lane.
unsigned size_of_transfer(const Step& step);

}  // namespace samebrot::compiler
