# What needs only the standard library, and so can go wherever we cannot choose the libraries: into
# the stand-ins, and into the programs that a user's build compiles from our sources.
include(sources.cmake)
samebrot_base_sources(sources "${WIN32}")
samebrot_add_layer(base EMULATOR SOURCES ${sources})
