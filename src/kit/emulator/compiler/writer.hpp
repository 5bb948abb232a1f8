// Writes a routine as one function for LLVM.
//
// Its steps are in an order in which lanes can only wait at later ones. So the function takes them
// in that order too, with a mask of the running lanes, and one for each step where lanes may wait.
#pragma once

#include <string>

#include "compiler/plan.hpp"

namespace samebrot::compiler {

/// Returns a module whose function `run` is a NativeCode::Function, and fills in the code's tables.
std::string write_module(const Plan& plan, machine::NativeCode& code);

}  // namespace samebrot::compiler
