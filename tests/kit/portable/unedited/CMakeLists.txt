# A project that knows nothing of samebrot, with as many of the habits of others as fit in one.
cmake_minimum_required(VERSION 3.18)
project(unedited LANGUAGES C CXX)

include(CheckCXXSourceCompiles)
check_cxx_source_compiles("#ifdef SAMEBROT_HAS_FAST_MATH_FLAG
#error
#endif
int main() {}" probes_are_left_alone)
if(NOT probes_are_left_alone)
  message(FATAL_ERROR "The kit reached try_compile")
endif()

set(CMAKE_CXX_STANDARD 11)
string(APPEND CMAKE_CXX_FLAGS " -ffast-math")
add_library(speed INTERFACE)
target_compile_options(speed INTERFACE $<$<COMPILE_LANGUAGE:C,CXX>:-Ofast>)
target_link_options(speed INTERFACE -ffast-math)

add_subdirectory(old)
if(WITH_CUDA)
  add_subdirectory(gpu)
endif()

add_executable(app main.cpp)
target_link_libraries(app old)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

install(TARGETS app old speed EXPORT unedited)
install(EXPORT unedited DESTINATION lib/cmake)
export(EXPORT unedited)
