# Folders mirror src/kit/emulator.
add_subdirectory(approx)
add_subdirectory(isa)
add_subdirectory(machine)
add_subdirectory(runtime)
add_subdirectory(ptxas)
