// The scalar kernels, on which the vector ones fall back for the lanes that they doubt.
#pragma once

#include "isa/form.hpp"

namespace samebrot::isa {

/// For floating-point arithmetic on one type, and for cvt with one source.
void run_scalar_kernel(std::byte* base, const Offsets& offsets, Mask active, Detail detail);

/// The same for an approximate instruction on floats, which has two sources if it `divides`.
void run_model(std::byte* base, const Offsets& offsets, Mask active, Detail detail, bool divides);

Kernel scalar_conversion_kernel(Form form);

}  // namespace samebrot::isa
