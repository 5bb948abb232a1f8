# The tutorial's program, with the kit fetched from a git URL.
cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX CUDA)

include(FetchContent)
FetchContent_Declare(samebrot GIT_REPOSITORY "${SAMEBROT_URL}" GIT_TAG main)
FetchContent_MakeAvailable(samebrot)

add_library(physics STATIC ../../../../docs/tutorial/nbody.cu)
target_link_libraries(physics PRIVATE samebrot::portable)
add_executable(nbody ../../../../docs/tutorial/main.cpp)
target_link_libraries(nbody PRIVATE physics)

# A library that links the kit can still be exported.
install(TARGETS physics EXPORT physics)
install(EXPORT physics DESTINATION lib/cmake/physics)

enable_testing()
samebrot_add_audit(physics)
