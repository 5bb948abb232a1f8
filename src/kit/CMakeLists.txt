add_subdirectory(fatbin)
add_subdirectory(ptx)
add_subdirectory(audit)
add_subdirectory(emulator)
