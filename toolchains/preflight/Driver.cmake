# Linking on a machine without NVIDIA's driver.

# A library that links the toolkit's stub libcuda.so asks for libcuda.so.1, which only the driver
# has. So ld would refuse each program that uses the library. -rpath-link has no effect at run time.
function(samebrot_let_link_without_driver)
  find_file(samebrot_stub libcuda.so PATHS "${CUDAToolkit_ROOT}" "${samebrot_cuda_include}/.."
    PATH_SUFFIXES lib64/stubs lib/stubs lib/x86_64-linux-gnu/stubs
    NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT samebrot_stub OR CMAKE_SCRIPT_MODE_FILE OR CMAKE_SYSTEM_NAME STREQUAL "Windows")
    return()
  endif()
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/driver-stub")
  file(MAKE_DIRECTORY "${folder}")
  file(CREATE_LINK "${samebrot_stub}" "${folder}/libcuda.so.1" SYMBOLIC COPY_ON_ERROR)
  samebrot_require_flags(EXE_LINKER "-Wl,-rpath-link,\"${folder}\"")
  return(PROPAGATE CMAKE_EXE_LINKER_FLAGS CMAKE_EXE_LINKER_FLAGS_INIT)
endfunction()
