# samebrot::render. Each folder adds its own sources.
add_library(samebrot_render STATIC)
add_library(samebrot::render ALIAS samebrot_render)
samebrot_configure_target(samebrot_render)
target_compile_features(samebrot_render PUBLIC cxx_std_20)
target_include_directories(samebrot_render PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(samebrot_render PRIVATE fmt::fmt Threads::Threads)

add_subdirectory(scene)
add_subdirectory(image)
add_subdirectory(render)
add_subdirectory(cuda)
add_subdirectory(cpu)
add_subdirectory(audit)
add_subdirectory(film)
add_subdirectory(cli)
add_subdirectory(cluster)
