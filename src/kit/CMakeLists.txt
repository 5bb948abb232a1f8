add_subdirectory(ptx)
add_subdirectory(audit)
