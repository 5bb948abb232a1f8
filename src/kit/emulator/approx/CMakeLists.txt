samebrot_add_layer(approx EMULATOR SOURCES instruction.cpp USES ptx)
