samebrot_add_layer(trace EMULATOR SOURCES byte_set.cpp files.cpp)
