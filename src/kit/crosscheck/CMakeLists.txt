if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  samebrot_add_layer(crosscheck SOURCES absent.cpp report.cpp USES hazards LIBRARIES fmt::fmt)
  return()
endif()

add_subdirectory(trace)
add_subdirectory(tracer)
add_subdirectory(view)
samebrot_add_layer(crosscheck TOGETHER
  SOURCES chance.cpp crosscheck.cpp descendants.cpp divergence.cpp examine.cpp fields.cpp
    guesses.cpp launches.cpp outputs.cpp process.cpp read_backs.cpp report.cpp reruns.cpp run.cpp
    search.cpp source_lines.cpp spellings.cpp streams.cpp texts.cpp values.cpp
  USES hazards ptx trace view
  LIBRARIES fmt::fmt ${CMAKE_DL_LIBS})
