# Dependencies run one way: cli -> kit or renderer -> support.
add_subdirectory(support)
add_subdirectory(kit)
if(SAMEBROT_RENDERER)
  add_subdirectory(renderer)
endif()
add_subdirectory(cli)
