# Finds zstd, whose CMake package not every distribution ships, and defines zstd::libzstd.
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFindPlainLibrary.cmake")
samebrot_find_plain_library(zstd TARGET zstd::libzstd HEADER zstd.h LIBRARY zstd)
