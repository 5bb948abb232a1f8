samebrot_add_layer(fatbin EMULATOR SOURCES decompress.cpp fatbin.cpp
  LIBRARIES LZ4::lz4 zstd::libzstd)
