// The limits that a program may set, as an H100's driver keeps them.
#pragma once

#include "runtime/functions.hpp"

namespace samebrot::runtime {

/// A launch may raise the limit of the stack, and fixes those of the heap and of printf if its
/// kernel has a use for them. Throws Failure if the card has no room for that stack.
void note_launch(Context& context, const void* host_function, const machine::Kernel& kernel);

/// What launches have raised it to is worked out only now, since that may take a run of ptxas.
std::size_t stack_limit(Context& context);

}  // namespace samebrot::runtime
