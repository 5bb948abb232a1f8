include(GNUInstallDirs)
samebrot_add_layer(toolkit EMULATOR SOURCES search.cpp shims.cpp toolkit.cpp USES base)
samebrot_locate_shims(shims.cpp)
