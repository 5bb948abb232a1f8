# Part of the program, not of samebrot::render, whose users should not have to link MPI.
target_sources(samebrot PRIVATE job.cpp protocol.cpp share.cpp task.cpp)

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
  # A target of its own keeps MPI's flags off every other file.
  add_library(samebrot_mpi OBJECT network_mpi.cpp)
  samebrot_configure_target(samebrot_mpi)
  target_link_libraries(samebrot_mpi PRIVATE MPI::MPI_CXX)
  target_link_libraries(samebrot PRIVATE samebrot_mpi)
else()
  target_sources(samebrot PRIVATE network_none.cpp)
endif()
