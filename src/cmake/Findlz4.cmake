# Finds LZ4, whose CMake package not every distribution ships, and defines LZ4::lz4.
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFindPlainLibrary.cmake")
samebrot_find_plain_library(lz4 TARGET LZ4::lz4 HEADER lz4.h LIBRARY lz4)
