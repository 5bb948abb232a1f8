# Dependencies run one way: cli -> kit or renderer -> support.
add_subdirectory(support)
add_subdirectory(kit)
add_subdirectory(renderer)
add_subdirectory(cli)
