# What every target of this project shares: the kit, the language level and the warnings.
# -DCMAKE_COMPILE_WARNING_AS_ERROR=ON makes the warnings errors.

if(MSVC)
  # Our targets get /Ob1 below, and cl would warn of the two at every file.
  string(REPLACE /Ob0 "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
endif()

# Tells src/kit/toolkit/shims.cpp, as this folder compiles it, where the shims are.
function(samebrot_locate_shims source)
  file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_BINDIR}"
    "${CMAKE_INSTALL_FULL_DATADIR}/samebrot/toolchains/shims")
  set_property(SOURCE "${source}" PROPERTY COMPILE_DEFINITIONS
    "SAMEBROT_INSTALLED_SHIMS=\"${installed}\""
    "SAMEBROT_SOURCE_SHIMS=\"${PROJECT_SOURCE_DIR}/toolchains/shims\"")
endfunction()

# Compiles the target's sources as one file, in less than half the time, since the headers take most
# of it. No two may then use one name. A source with flags of its own stays apart, and so do all with
# -DCMAKE_UNITY_BUILD=OFF, which suits work on a single file.
function(samebrot_compile_together target)
  if(DEFINED CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(CMAKE_EXPORT_COMPILE_COMMANDS)
    cmake_language(EVAL CODE "cmake_language(DEFER CALL _samebrot_add_sources_apart ${target})")
  endif()
endfunction()

# Editors and clang-tidy need a command for each source. This target has them, and is never built.
function(_samebrot_add_sources_apart target)
  add_library(${target}_apart OBJECT EXCLUDE_FROM_ALL)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(IS_PREFIX CMAKE_CURRENT_SOURCE_DIR "${source}" NORMALIZE is_here)
    if(is_here OR NOT IS_ABSOLUTE "${source}") # Another folder's have their commands there.
      target_sources(${target}_apart PRIVATE "${source}")
    endif()
  endforeach()
  foreach(property IN ITEMS LINK_LIBRARIES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
      CXX_STANDARD CXX_EXTENSIONS)
    get_property(value TARGET ${target} PROPERTY ${property})
    set_property(TARGET ${target}_apart PROPERTY ${property} "${value}")
  endforeach()
endfunction()

function(samebrot_configure_target target)
  target_link_libraries(${target} PRIVATE samebrot::portable)
  # In gnu++ modes libstdc++ uses __float128, which the device pass rejects.
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    CUDA_STANDARD 20 CUDA_STANDARD_REQUIRED ON CUDA_EXTENSIONS OFF)

  if(MSVC)
    set(host_options /W4 /utf-8 /permissive- /Zc:__cplusplus /Zc:preprocessor /bigobj)
    # Both are meant: the padding that alignas asks for, and setjmp, by which libpng reports errors.
    list(APPEND host_options /wd4324 /wd4611)
    # Under Debug's /Ob0 not even __forceinline inlines. The linker could then give a function that
    # was compiled for AVX to the code that runs without it.
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Debug>,$<COMPILE_LANGUAGE:CXX>>:/Ob1>)
  else()
    set(host_options -Wall -Wextra -Wshadow)
  endif()
  # GCC 12 sees overlapping copies in plain std::string code (its bug 105329).
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    list(APPEND host_options -Wno-restrict)
  endif()
  list(JOIN host_options "," options_through_nvcc)
  # The host code that nvcc generates does not pass /W4.
  string(REPLACE /W4 /W3 options_through_nvcc "${options_through_nvcc}")
  # nvcc hands its host preprocessed text, in which clang takes every header for the main file.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT MSVC)
    string(APPEND options_through_nvcc ",-Wno-unused-function,-Wno-unused-const-variable")
  endif()
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-Wall;-Wextra;-Wshadow>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${options_through_nvcc}>")

  if(WIN32)
    target_compile_definitions(${target} PRIVATE
      NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
  endif()
  if(SAMEBROT_STATIC_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()
