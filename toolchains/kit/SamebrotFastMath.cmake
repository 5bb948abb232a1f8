# The flags that trade exact arithmetic for speed, as one regular expression over a command line.
# CMake allows it nine groups, and a generator expression no comma, semicolon or ">".
function(samebrot_fast_math_pattern result)
  set(flags
    # GCC and clang
    "-ffast-math" "-Ofast([^-]|$)" "-funsafe-math-optimizations" "-fassociative-math"
    "-freciprocal-math" "-ffinite-math-only" "-fno-signed-zeros" "-fno-honor-[a-z]+"
    "-fapprox-func" "-ffp-model=(fast|aggressive)" "-ffp-contract=(fast[-a-z]*|on)" "-mdaz-ftz"
    "-fdenormal-fp-math[-f32]*=p[-a-z]+"
    "-f(gpu|cuda)-flush-denormals-to-zero" "-f(gpu|cuda)-approx-transcendentals"
    # nvcc
    "--?use_fast_math" "--?(ftz|fmad)[= ]+(true|1)" "--?prec[-_][a-z]+[= ]+(false|0)"
    # MSVC
    "[-/]fp:fast" "[-/]fp:contract")
  list(JOIN flags "|" pattern)
  set(${result} "${pattern}" PARENT_SCOPE)
endfunction()

# Sets <result> to the name of CMAKE_<tool>_FLAGS_<config>, where <config> may be empty.
function(samebrot_flags_variable result tool config)
  string(TOUPPER "CMAKE_${tool}_FLAGS_${config}" variable)
  string(REGEX REPLACE "_$" "" variable "${variable}")
  set(${result} ${variable} PARENT_SCOPE)
endfunction()

# Sets <result> to the full paths of the sources of <target> that may have flags of their own.
function(samebrot_source_files result target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(FILTER sources INCLUDE REGEX "^[^$]*\\.(cu|c|cc|cpp|cxx)$")
  set(paths "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    list(APPEND paths "${source}")
  endforeach()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()
