# Finds xxHash, for which distributions ship no CMake package, and defines xxHash::xxhash.
include("${CMAKE_CURRENT_LIST_DIR}/SamebrotFindPlainLibrary.cmake")
samebrot_find_plain_library(xxHash TARGET xxHash::xxhash HEADER xxhash.h LIBRARY xxhash)
