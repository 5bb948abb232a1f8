// A frame's registers, as a stretch of the host's code reads and writes them. The frame itself
// changes only at commit(), so that the interpreter can take the whole stretch again.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "compiler/arithmetic.hpp"
#include "compiler/plan.hpp"

namespace samebrot::compiler {

class Registers {
 public:
  Registers(Ir& ir, const Plan& plan) : ir_(ir), plan_(plan) {}

  /// Its bases, as many as its shape has.
  Operand bases(Place place);
  /// The same, for a shape that takes in its own.
  Operand read(Place place, Shape as) { return widened(bases(place), shape_of(place), as); }
  [[nodiscard]] Operand widened(const Operand& bases, Shape from, Shape to) const;
  /// These two give it its shape. After the second, it is as the frame has it.
  void write(Place place, Shape shape, const Operand& bases);
  void leave_to_frame(Place place);

  /// Stores what has been written of these, for the `lanes` that are taking this step.
  void commit(std::span<const Place> live, std::size_t step, const Term& lanes);
  /// Puts it where the interpreter expects it. It must have been committed.
  void unpack(Place place);
  /// The first lane of what the interpreter has left there.
  Term first_lane(Place place);
  /// Drops what is held of the registers that vary, or of all.
  void forget_vectors();
  void forget() { held_.clear(); }

  std::vector<machine::PackedRegister> packed_among(std::span<const Place> live);
  /// Words of Frame::packed.
  std::uint32_t take_slots(unsigned count) { return std::exchange(slots_, slots_ + count); }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }
  Term slot_address(std::uint32_t slot) { return ir_.offset(ir_.named("%packed"), slot * 8ULL); }

 private:
  struct Held {
    Operand bases;
    bool is_stored = true;
  };

  [[nodiscard]] Shape shape_of(Place place) const;
  [[nodiscard]] Element element_at(Place place) const;
  std::uint32_t slot_of(Place place);
  Term home_of(Place place);
  Term load_lanes(Place place);
  void store_lanes(Place place, const Term& lanes);

  Ir& ir_;
  const Plan& plan_;
  std::map<Place, Held> held_;
  /// Of those that do not last, as they were last written.
  std::map<Place, Shape> shapes_;
  std::map<Place, std::uint32_t> slot_of_;
  std::uint32_t slots_ = 0;
};

}  // namespace samebrot::compiler
