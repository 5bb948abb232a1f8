samebrot_add_layer(cluster TOGETHER
  SOURCES job.cpp launcher.cpp protocol.cpp share.cpp task.cpp
  USES api film image support
  LIBRARIES fmt::fmt Threads::Threads)

set(MPI_CXX_SKIP_MPICXX ON)
if(NOT DEFINED SAMEBROT_MPI AND NOT CMAKE_CROSSCOMPILING AND NOT SAMEBROT_STATIC_LIBRARIES)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
option(SAMEBROT_MPI "Share work among the ranks of an MPI job" ${MPI_CXX_FOUND})

if(SAMEBROT_MPI)
  find_package(MPI COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND)
    message(FATAL_ERROR "MPI was not found. Install it (on Debian and Ubuntu, libopenmpi-dev and "
      "openmpi-bin), or configure with -DSAMEBROT_MPI=OFF.")
  endif()
  # FindMPI lists the library of the C++ bindings even when told to skip them. Open MPI 5 has none.
  list(FILTER MPI_CXX_LIBRARIES EXCLUDE REGEX "libmpi_cxx")
  set_target_properties(MPI::MPI_CXX PROPERTIES INTERFACE_LINK_LIBRARIES "${MPI_CXX_LIBRARIES}")
  target_sources(samebrot_cluster PRIVATE network_mpi.cpp)
  target_link_libraries(samebrot_cluster PRIVATE MPI::MPI_CXX)
else()
  target_sources(samebrot_cluster PRIVATE network_none.cpp)
endif()
