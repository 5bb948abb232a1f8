# Folders mirror src/kit/emulator.
add_subdirectory(approx)
