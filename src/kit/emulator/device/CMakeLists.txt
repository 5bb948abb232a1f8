set(compiling $<IF:$<TARGET_EXISTS:samebrot_back_end>,llvm,none>)
set(system $<IF:$<PLATFORM_ID:Windows>,windows,linux>)
samebrot_add_layer(device EMULATOR TOGETHER
  SOURCES advice.cpp allocations.cpp arithmetic.cpp capture.cpp compiling_${compiling}.cpp
    context.cpp device.cpp
    executable.cpp execution.cpp footprint.cpp functions.cpp graph.cpp graph_memory.cpp
    host_${system}.cpp images.cpp limits.cpp loading.cpp module.cpp moves.cpp occupancy.cpp queue.cpp
    stop.cpp streams.cpp virtual_memory.cpp
  USES machine compiler binary ptxas toolkit
  LIBRARIES ${CMAKE_DL_LIBS} Threads::Threads)
target_include_directories(samebrot_device PRIVATE
  $<TARGET_PROPERTY:samebrot_launcher,INCLUDE_DIRECTORIES>)
