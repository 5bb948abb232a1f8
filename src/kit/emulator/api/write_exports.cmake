# cmake -DSOURCES=<files> -DOUTPUT=<folder> -P write_exports.cmake
# Writes the code that leads from each name of CUDA's libraries to its function in this folder.
#
# The device's library exports each function once, as samebrot_NAME, from entries.cpp. A front
# exports every name that the real library does, from <front>.cpp, and passes the call on. A name
# that no source defines stops the program. Each library also gets a list of its exports: a .def
# for Windows, and a .map for Linux.
cmake_minimum_required(VERSION 3.25)

function(write_lists library version names)
  list(JOIN names "\n  " lines)
  file(WRITE "${OUTPUT}/${library}.def" "EXPORTS\n  ${lines}\n")
  list(JOIN names ";\n  " lines)
  file(WRITE "${OUTPUT}/${library}.map" "${version} {\nglobal:\n  ${lines};\nlocal: *;\n};\n")
endfunction()

# For each function NAME: result_NAME, and parameters_NAME and arguments_NAME without the first.
set(entries "")
set(exports samebrot_refuse_call)
foreach(source IN LISTS SOURCES)
  file(READ "${source}" text)
  string(REGEX MATCHALL "\n[a-z][A-Za-z *]* _*cuda[A-Za-z0-9_]+\\([^)]*\\) {" definitions "${text}")
  foreach(definition IN LISTS definitions)
    string(REGEX REPLACE "[ \n]+" " " definition "${definition}")
    string(REGEX MATCH "^ (.*) ([A-Za-z0-9_]+)\\( ?(Caller|Query|Call)[^,)]*(.*)\\) {" _ "${definition}")
    set(result "${CMAKE_MATCH_1}")
    set(name ${CMAKE_MATCH_2})
    set(frame ${CMAKE_MATCH_3})
    string(REGEX REPLACE "/\\*([a-z_]+)\\*/" "\\1" parameters "${CMAKE_MATCH_4}")
    string(REGEX REPLACE ", [^,]* ([a-z_]+)" ", \\1" arguments "${parameters}")
    if(frame STREQUAL Caller)
      string(APPEND entries "${result} ${name}(Caller${parameters});\n")
      set(body "${name}(caller${arguments})")
    else()
      string(APPEND entries "void ${name}(${frame}&${parameters});\n")
      string(TOLOWER run_${frame} run)
      set(body "${run}(caller, [&](${frame}& frame) { ${name}(frame${arguments}); })")
      set(result cudaError)
    endif()
    string(APPEND entries
      "extern \"C\" ${result} samebrot_${name}(Caller caller${parameters}) { return ${body}; }\n")
    list(APPEND exports samebrot_${name})
    set(result_${name} "${result}")
    set(parameters_${name} "${parameters}")
    set(arguments_${name} "${arguments}")
  endforeach()
endforeach()
set(opening "#include \"api/graph_abi.hpp\"\nnamespace samebrot::device::api {\n")
set(refusal "extern \"C\" void samebrot_refuse_call(const char* name)")
file(WRITE "${OUTPUT}/entries.cpp"
  "#include \"api/call.hpp\"\n${opening}${entries}${refusal} { refuse_call(name); }\n}\n")
write_lists(entries "" "${exports}")

# Sets `found` to the function behind a name of CUDA <major>, or to nothing. One whose form is that
# release's alone ends in _<major>. CUDA 12's newest form of a call is the plain one of CUDA 13.
function(find_function name major)
  string(REGEX REPLACE "_pt(sz|ds)$" "" name ${name})
  string(REGEX REPLACE "^cudaThread(Synchronize|[GS]et)" "cudaDevice\\1" name ${name})
  string(REPLACE cudaThreadExit cudaDeviceReset name ${name})
  string(REPLACE __cudaLaunchKernel cudaLaunchKernel name ${name})
  string(REGEX REPLACE "_v[23]$" "" newest ${name})
  set(found "" PARENT_SCOPE)
  foreach(candidate IN ITEMS ${name}_${major} ${name} ${newest})
    if(DEFINED result_${candidate})
      set(found ${candidate} PARENT_SCOPE)
      return()
    endif()
  endforeach()
endfunction()

function(write_front front names_file major version)
  file(STRINGS ${names_file} lines REGEX "^[^#]")
  string(REPLACE " " ";" names "${lines}")
  set(text "")
  foreach(name IN LISTS names)
    find_function(${name} ${major})
    if(NOT found)
      string(APPEND text "extern \"C\" void ${name}() { samebrot_refuse_call(\"${name}\"); }\n")
      continue()
    endif()
    set(has_own_stream false)
    if(name MATCHES "_pt(sz|ds)$")
      set(has_own_stream true)
    endif()
    string(REGEX REPLACE "^, " "" own "${parameters_${found}}")
    string(APPEND text
      "extern \"C\" ${result_${found}} samebrot_${found}(Caller${parameters_${found}});\n"
      "extern \"C\" ${result_${found}} ${name}(${own}) {\n"
      "  return samebrot_${found}({${major}, ${has_own_stream}}${arguments_${found}});\n}\n")
  endforeach()
  file(WRITE "${OUTPUT}/${front}.cpp" "#include \"api/caller.hpp\"\n${opening}${refusal};\n${text}}\n")
  write_lists(${front} "${version}" "${names}")
endfunction()

write_front(cudart12 runtime_names.txt 12 libcudart.so.12)
write_front(cudart13 runtime_names.txt 13 libcudart.so.13)
# The driver's symbols have no version.
write_front(cuda_driver driver_names.txt 13 "")
