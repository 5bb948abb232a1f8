// The directives between a function's parameters and its body, such as .maxntid.
#pragma once

#include "machine/program.hpp"

namespace samebrot::machine {

/// The first that the machine neither acts on nor knows to make no difference, or null.
const ptx::Tuning* find_unknown_directive(const ptx::Function& function);

/// Notes what they ask of a launch.
void read_directives(const ptx::Function& function, Kernel& kernel);

}  // namespace samebrot::machine
