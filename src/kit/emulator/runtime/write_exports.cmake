# cmake -DNAMES=<file> -DSOURCES=<files> -DLIBRARY=<file name> -DOUTPUT=<stem> -P write_exports.cmake
# Makes a stand-in export every name that the real library does. A name that no source defines is
# either another name for a function that one does, or stops the program.
#
# Writes <stem>.cpp, with those that stop; <stem>.def for Windows; and for Linux <stem>.map, with
# the symbols' version, and <stem>.ld, with the other names.
cmake_minimum_required(VERSION 3.25)
file(STRINGS "${NAMES}" lines REGEX "^[^#]")
string(REPLACE " " ";" names "${lines}")

set(defined "")
foreach(source IN LISTS SOURCES)
  file(STRINGS "${source}" lines REGEX "^extern \"C\"")
  string(REGEX MATCHALL "_*cuda[A-Za-z0-9_]+\\(" functions "${lines}")
  string(REPLACE "(" "" functions "${functions}")
  list(APPEND defined ${functions})
endforeach()

set(stubs "")
set(aliases "")
set(exports "")
foreach(name IN LISTS names)
  # Streams do not run side by side, so a thread's own default stream is like any other.
  string(REGEX REPLACE "_pt(sz|ds)$" "" plain ${name})
  # Names of CUDA 12 that 13 has dropped.
  string(REGEX REPLACE "^(cudaEventElapsedTime|cudaStreamGetCaptureInfo)_v.$" "\\1" plain ${plain})
  string(REGEX REPLACE "^cudaThread(Synchronize|[GS]et)" "cudaDevice\\1" plain ${plain})
  string(REPLACE cudaThreadExit cudaDeviceReset plain ${plain})

  if(name IN_LIST defined)
    string(APPEND exports "  ${name}\n")
  elseif(plain IN_LIST defined)
    string(APPEND exports "  ${name}=${plain}\n")
    string(APPEND aliases "${name} = ${plain};\n")
  else()
    string(APPEND exports "  ${name}\n")
    string(APPEND stubs "extern \"C\" void ${name}() { refuse_call(\"${name}\"); }\n")
  endif()
endforeach()

# The driver's symbols have no version.
set(version "")
if(LIBRARY MATCHES cudart)
  set(version ${LIBRARY})
endif()
list(JOIN names ";\n  " globals)
file(WRITE "${OUTPUT}.cpp"
  "#include \"runtime/stop.hpp\"\nusing samebrot::runtime::refuse_call;\n${stubs}")
file(WRITE "${OUTPUT}.def" "LIBRARY ${LIBRARY}\nEXPORTS\n${exports}")
file(WRITE "${OUTPUT}.map" "${version} {\nglobal:\n  ${globals};\nlocal: *;\n};\n")
file(WRITE "${OUTPUT}.ld" "/* Other names. */\n${aliases}")
