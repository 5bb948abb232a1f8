// The common instructions have kernels that work on many lanes at once, compiled once for each
// instruction set.
#pragma once

#include "isa/form.hpp"

namespace samebrot::isa {

/// The kernel for a valid form, or null where the scalar one serves.
using VectorSet = Kernel (*)(Form form);

Kernel baseline_kernel(Form form);
Kernel avx2_kernel(Form form);

/// The fastest that this processor has.
VectorSet best_vector_set();

/// find_operation, with a chosen set.
std::optional<Operation> find_operation(const ptx::Opcode& opcode, unsigned results,
                                        unsigned sources, VectorSet vector_set);

}  // namespace samebrot::isa
