# Each layer stands on those before it.
add_subdirectory(approx)
add_subdirectory(isa)
add_subdirectory(machine)
add_subdirectory(ptxas)
add_subdirectory(launcher)
add_subdirectory(device)
add_subdirectory(checks)
add_subdirectory(api)
