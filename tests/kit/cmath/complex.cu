// CUDA compilers reach std::complex by ways of their own, and must give the same digest.
#include "complex.cpp"  // NOLINT(bugprone-suspicious-include)
