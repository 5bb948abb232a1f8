if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  samebrot_add_layer(crosscheck SOURCES absent.cpp report.cpp USES support LIBRARIES fmt::fmt)
  return()
endif()

add_subdirectory(trace)
add_subdirectory(tracer)
samebrot_add_layer(crosscheck
  SOURCES crosscheck.cpp examine.cpp journal.cpp launches.cpp outputs.cpp parting.cpp process.cpp
    report.cpp run.cpp source_lines.cpp values.cpp
  USES launcher machine trace
  LIBRARIES fmt::fmt ${CMAKE_DL_LIBS})
