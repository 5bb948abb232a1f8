// The modifiers that the machine knows, for the instructions that do more than compute.
#pragma once

#include <string_view>

namespace samebrot::machine {

/// False if `opcode` is one of those instructions, and has a modifier that the machine neither acts
/// on nor knows to make no difference.
bool knows_modifiers(std::string_view opcode);

}  // namespace samebrot::machine
