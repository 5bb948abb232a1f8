# Headers that go in front of the CUDA toolkit's, to mend its clashes with C libraries.
include_guard(GLOBAL)

# samebrot_add_shims(<interface target> <where toolchains/ is installed, under the prefix>)
function(samebrot_add_shims target destination)
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH toolchains)
  # As an include directory of an imported target this would become -isystem, and could fall
  # behind the toolkit's own.
  set(built "$<BUILD_INTERFACE:${toolchains}>")
  set(installed "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${destination}>")
  target_compile_options(${target} INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-I${built}${installed}/shims>")
endfunction()
