set(system $<IF:$<PLATFORM_ID:Windows>,windows,posix>)
samebrot_add_layer(support
  SOURCES child_${system}.cpp folder_lock_${system}.cpp output_file.cpp partial_file.cpp
    $<$<PLATFORM_ID:Windows>:preload_windows.cpp> process_${system}.cpp system_file_${system}.cpp
    text.cpp
  LIBRARIES fmt::fmt utf8::cpp)
