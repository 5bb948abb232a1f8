# samebrot::portable: the kit's headers, and the flags that make every compiler round alike.
add_library(samebrot_portable INTERFACE)
add_library(samebrot::portable ALIAS samebrot_portable)
target_include_directories(samebrot_portable INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_options(samebrot_portable INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=off>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-ffp-contract=off>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--fmad=false;-Xcompiler=-ffp-contract=off>")
