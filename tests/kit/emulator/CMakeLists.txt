# Folders mirror src/kit/emulator. The last two test device/ and api/ as a program sees them.
add_subdirectory(approx)
add_subdirectory(isa)
add_subdirectory(machine)
add_subdirectory(checks)
add_subdirectory(ptxas)
add_subdirectory(runtime)
add_subdirectory(answers)
add_subdirectory(benchmark)
