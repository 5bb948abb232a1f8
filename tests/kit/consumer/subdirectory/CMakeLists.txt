# The kit reaches a folder that lacks a language which another folder has, or which none has.
cmake_minimum_required(VERSION 3.25)
project(subdirectory LANGUAGES CXX)
add_subdirectory("${SAMEBROT_SOURCE}" samebrot)
add_subdirectory(below)
file(CONFIGURE OUTPUT main.cpp CONTENT "int main() {}\n")
add_executable(app "${CMAKE_CURRENT_BINARY_DIR}/main.cpp")
target_link_libraries(app PRIVATE below)
