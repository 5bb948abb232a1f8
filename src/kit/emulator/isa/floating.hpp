// The scalar kernels that the vector ones fall back on.
#pragma once

#include "isa/form.hpp"

namespace samebrot::isa {

/// For any floating-point arithmetic.
Kernel scalar_float_kernel(Form form);

/// For any cvt with one source.
Kernel scalar_conversion_kernel(Form form);

}  // namespace samebrot::isa
