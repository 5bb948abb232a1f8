# Finds MPFR, for which distributions ship no CMake package, and defines MPFR::MPFR.
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFindPlainLibrary.cmake")
find_package(GMP QUIET)
samebrot_find_plain_library(MPFR TARGET MPFR::MPFR HEADER mpfr.h LIBRARY mpfr LINKS GMP::GMP)
