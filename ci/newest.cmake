# For the preset cpu-newest: takes the libraries from where `ci/setup cpu-newest` puts them.
include("${CMAKE_CURRENT_LIST_DIR}/../toolchains/preflight/Common.cmake")
set(samebrot_newest "${samebrot_cache}/newest")
if(NOT EXISTS "${samebrot_newest}/.complete")
  samebrot_stop("The newest libraries are not installed."
    FOUND "no ${samebrot_newest}" NEEDED "conda-forge's builds" FIX "ci/setup cpu-newest")
endif()
list(PREPEND CMAKE_PREFIX_PATH "${samebrot_newest}")
# They need the later libstdc++ that lies beside them.
add_link_options("-L${samebrot_newest}/lib" "LINKER:-rpath,${samebrot_newest}/lib")
# conda-forge's utfcpp has no CMake package, so the system's would be found.
set(CMAKE_DISABLE_FIND_PACKAGE_utf8cpp ON)
