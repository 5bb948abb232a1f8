// With these, clang lets pass the old C that GCC before 14 only warns of. CCompiler.cmake and
// clang-nvcc both read this list.
"-Wno-error=implicit-function-declaration",
"-Wno-error=implicit-int",
"-Wno-error=int-conversion",
"-Wno-error=incompatible-pointer-types",
"-Wno-error=return-type",
