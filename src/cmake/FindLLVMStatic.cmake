# Finds the static libraries of LLVM's JIT for x86, and defines LLVMStatic::jit. LLVM's own CMake
# package would need C enabled, and the files of all its tools.
function(_samebrot_has_static_llvm result program)
  execute_process(COMMAND "${program}" --link-static --libfiles orcjit
    OUTPUT_QUIET ERROR_QUIET RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(LLVMStatic_CONFIG VALIDATOR _samebrot_has_static_llvm
  NAMES llvm-config-22 llvm-config-21 llvm-config-20 llvm-config-19 llvm-config)
mark_as_advanced(LLVMStatic_CONFIG)

function(_samebrot_ask_llvm out)
  execute_process(COMMAND "${LLVMStatic_CONFIG}" --link-static ${ARGN}
    OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE status)
  if(status EQUAL 0)
    separate_arguments(${out} UNIX_COMMAND "${answer}")
  endif()
  return(PROPAGATE ${out})
endfunction()

_samebrot_ask_llvm(LLVMStatic_VERSION --version)
_samebrot_ask_llvm(LLVMStatic_INCLUDE_DIR --includedir)
_samebrot_ask_llvm(LLVMStatic_LIBRARIES --libfiles irreader orcjit passes x86codegen)
_samebrot_ask_llvm(LLVMStatic_SYSTEM_LIBRARIES --system-libs)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LLVMStatic REQUIRED_VARS LLVMStatic_INCLUDE_DIR LLVMStatic_LIBRARIES
  VERSION_VAR LLVMStatic_VERSION)
if(LLVMStatic_FOUND AND NOT TARGET LLVMStatic::jit)
  add_library(LLVMStatic::jit INTERFACE IMPORTED)
  target_include_directories(LLVMStatic::jit INTERFACE "${LLVMStatic_INCLUDE_DIR}")
  target_link_libraries(LLVMStatic::jit INTERFACE ${LLVMStatic_LIBRARIES} ${LLVMStatic_SYSTEM_LIBRARIES} stdc++)
endif()
