// Preprocessed to learn whether clang has a C and a C++ library for its target.
#include <cstdlib>
