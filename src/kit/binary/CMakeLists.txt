set(system $<IF:$<PLATFORM_ID:Windows>,windows,linux>)
samebrot_add_layer(binary EMULATOR TOGETHER
  SOURCES call_frames.cpp cubin.cpp decompress.cpp fatbin.cpp readable_${system}.cpp registration.cpp
  LIBRARIES LZ4::lz4 zstd::libzstd)
