# The flags that trade exact arithmetic for speed, as one regular expression over a command line.
# CMake allows it nine groups, and a generator expression no comma, semicolon or ">".
function(samebrot_fast_math_pattern result)
  set(flags
    # GCC and clang
    "-ffast-math" "-Ofast([^-]|$)" "-funsafe-math-optimizations" "-fassociative-math"
    "-freciprocal-math" "-ffinite-math-only" "-fno-signed-zeros" "-fno-honor-[a-z]+"
    "-fapprox-func" "-ffp-model=(fast|aggressive)" "-ffp-contract=(fast|on)" "-mdaz-ftz"
    "-fdenormal-fp-math[-f32]*=p[-a-z]+"
    "-f(gpu|cuda)-flush-denormals-to-zero" "-f(gpu|cuda)-approx-transcendentals"
    # nvcc
    "--?use_fast_math" "--?(ftz|fmad)[= ]+(true|1)" "--?prec[-_][a-z]+[= ]+(false|0)"
    # MSVC
    "[-/]fp:fast" "[-/]fp:contract")
  list(JOIN flags "|" pattern)
  set(${result} "${pattern}" PARENT_SCOPE)
endfunction()
