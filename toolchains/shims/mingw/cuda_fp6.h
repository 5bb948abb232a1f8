// The toolkit's header would reach its own cuda_bf16.h and cuda_fp16.h, past those beside this
// file.
#pragma GCC system_header

#include <cuda_bf16.h>
#include_next <cuda_fp6.h>
