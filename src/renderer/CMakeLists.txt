# From the bottom up.
add_subdirectory(fractal)
add_subdirectory(image)
add_subdirectory(scene)
add_subdirectory(plan)
add_subdirectory(cpu)
add_subdirectory(cuda)
add_subdirectory(api)
add_subdirectory(film)
add_subdirectory(find)
add_subdirectory(cluster)

# samebrot::render, for other projects. It leaves out cluster/, so that they need not link MPI.
samebrot_join_layers(samebrot_render base support image scene plan cpu cuda api film)
add_library(samebrot::render ALIAS samebrot_render)
target_compile_features(samebrot_render PUBLIC cxx_std_20)
target_include_directories(samebrot_render PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
