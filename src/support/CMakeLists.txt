add_subdirectory(base)

set(system $<IF:$<PLATFORM_ID:Windows>,windows,posix>)
samebrot_add_layer(support
  SOURCES folder_lock_${system}.cpp output_file.cpp partial_file.cpp process_${system}.cpp
    system_file_${system}.cpp text.cpp
  USES base
  LIBRARIES fmt::fmt utf8::cpp)
