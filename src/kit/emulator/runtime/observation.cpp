// The way in for crosscheck's tracer.
#include "runtime/context.hpp"

namespace samebrot::runtime {
namespace {

class ThisEmulator final : public machine::Emulator {
  void observe(machine::Observer* observer) override { the_context().observer = observer; }
  void call_as_witness(machine::Witness* witness) override { the_context().witness = witness; }
  int failure() override { return the_context().unreported; }
  std::array<std::uint64_t, 2> addresses() override { return the_context().memory.span(); }
};

}  // namespace

extern "C" machine::Emulator* __cudaSamebrotEmulator() {
  static ThisEmulator emulator;
  return &emulator;
}

}  // namespace samebrot::runtime
