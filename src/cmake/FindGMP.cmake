# Finds GMP, for which distributions ship no CMake package, and defines GMP::GMP.
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFindPlainLibrary.cmake")
samebrot_find_plain_library(GMP TARGET GMP::GMP HEADER gmp.h LIBRARY gmp)
