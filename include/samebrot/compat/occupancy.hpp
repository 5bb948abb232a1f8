// What differs between GPU architectures.
#pragma once

// The threads that one multiprocessor is sure to hold, for __launch_bounds__: ptxas warns at more.
#if defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
#define SAMEBROT_RESIDENT_THREADS 2048
#else
#define SAMEBROT_RESIDENT_THREADS 1024
#endif
