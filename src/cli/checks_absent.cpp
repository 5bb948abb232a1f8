// The commands that samebrot-demo lacks.
#include "cli/absent.hpp"

namespace samebrot::cli {

constexpr const char* whole = "the whole program: build the target samebrot";

Command add_audit(CLI::App& program) { return add_absent(program, "audit", whole); }
Command add_crosscheck(CLI::App& program) { return add_absent(program, "crosscheck", whole); }
Command add_flags(CLI::App& program) { return add_absent(program, "flags", whole); }

}  // namespace samebrot::cli
