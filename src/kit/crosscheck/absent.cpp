// The tracer is loaded by a means that only Linux has.
#include "crosscheck/crosscheck.hpp"
#include "samebrot/error.hpp"

namespace samebrot::crosscheck {

Report crosscheck(const Options&) {
  throw MachineError("crosscheck runs only on Linux, which includes WSL, for x86-64 and AArch64");
}

}  // namespace samebrot::crosscheck
