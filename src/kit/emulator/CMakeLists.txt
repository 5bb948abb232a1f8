# Each layer stands on those before it.
add_subdirectory(isa)
