set(system $<IF:$<PLATFORM_ID:Windows>,windows,linux>)
samebrot_add_layer(checks EMULATOR TOGETHER
  SOURCES arena.cpp async_copies.cpp barriers.cpp block_checks.cpp buffers.cpp checks.cpp claims.cpp
    clock.cpp findings.cpp footprint.cpp footprint_notes.cpp happens_before.cpp host_access.cpp
    host_access_${system}.cpp host_races.cpp idioms.cpp launch_checks.cpp origins.cpp overruns.cpp
    polls.cpp race_pardons.cpp race_reports.cpp race_shortcuts.cpp races.cpp shared_races.cpp
    sites.cpp stale_texels.cpp stream_flags.cpp stream_races.cpp tally.cpp task_order.cpp
    unknown_bits.cpp unknown_values.cpp unwritten.cpp visits.cpp written_bytes.cpp
  USES device)
target_include_directories(samebrot_checks PRIVATE
  $<TARGET_PROPERTY:samebrot_launcher,INCLUDE_DIRECTORIES>)
# samebrot::portable turns GCC's vectoriser off for the sake of floats, of which there are none here.
# Its flag comes later, and so would undo -ftree-vectorize, but not these.
target_compile_options(samebrot_checks PRIVATE
  "$<$<CXX_COMPILER_ID:GNU>:-ftree-loop-vectorize;-ftree-slp-vectorize>")
