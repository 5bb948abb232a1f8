# The library that crosscheck loads into each program that it runs.
samebrot_add_layer(tracer)
samebrot_add_stand_in(samebrot_tracer_library tracer.so MODULE buffers.cpp clock_hooks.cpp copies.cpp
  copy_hooks.cpp cuda_hooks.cpp driver_hooks.cpp exposure.cpp history.cpp host_threads.cpp
  listener.cpp notices.cpp real.cpp recorder.cpp survey.cpp tracer.cpp tripwire.cpp waits.cpp witness.cpp)
samebrot_compile_together(samebrot_tracer_library)
set_target_properties(samebrot_tracer_library PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
# Of the emulator it takes only declarations. Its own C++ library suits any program.
target_include_directories(samebrot_tracer_library PRIVATE
  $<TARGET_PROPERTY:samebrot_cuda_api,INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:samebrot_launcher,INCLUDE_DIRECTORIES>)
target_link_libraries(samebrot_tracer_library PRIVATE
  samebrot_tracer samebrot_trace samebrot_ptx xxHash::xxhash ${CMAKE_DL_LIBS})
target_link_options(samebrot_tracer_library PRIVATE
  -static-libstdc++ LINKER:--exclude-libs,ALL LINKER:--as-needed)
samebrot_add_loader_hook(samebrot_lookup_hook lookup-hook.so lookup_hook.cpp)
