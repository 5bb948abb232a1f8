# A project that knows nothing of samebrot, and whose builds differ.
cmake_minimum_required(VERSION 3.25)
project(roots LANGUAGES CUDA)
add_executable(roots roots.cu)
configure_file(width.txt . COPYONLY)
