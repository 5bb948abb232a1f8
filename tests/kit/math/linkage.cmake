# Fails if OBJECT, built from linkage.cpp, shares a function of samebrot with other objects or calls
# the C library's mathematics.
execute_process(COMMAND "${NM}" "${OBJECT}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES " t _ZN8samebrot")
  message(FATAL_ERROR "Expected local copies of samebrot's functions:\n${symbols}")
endif()
if(symbols MATCHES " [TW] _ZN8samebrot[^\n]*")
  message(FATAL_ERROR "The linker could give this to baseline code:${CMAKE_MATCH_0}")
endif()
if(symbols MATCHES " U (fma|sqrt|exp2?|log2?|pow|sin|cos|atan2)f?\r?\n")
  message(FATAL_ERROR "samebrot/math.hpp calls the C library's ${CMAKE_MATCH_1}")
endif()
