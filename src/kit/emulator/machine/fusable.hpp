// What PTX does not show: where a GPU is free to give other bits than the emulator does.
#pragma once

#include "ptx/syntax.hpp"

namespace samebrot::machine {

/// The first float product that is added, where neither names its rounding; or null. An
/// approximate division ends in such a product.
const ptx::Instruction* find_fusable(const ptx::Function& function);

/// The first approximate function of a constant, or approximate division by one; or null. ptxas
/// works those out exactly, beforehand.
const ptx::Instruction* find_foldable(const ptx::Function& function);

/// The first atomic add of floats, whose order a GPU leaves to chance; or null.
const ptx::Instruction* find_float_atomic(const ptx::Function& function);

}  // namespace samebrot::machine
