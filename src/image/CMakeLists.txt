target_sources(samebrot_render PRIVATE
  digest.cpp npy.cpp output_file.cpp png_chunks.cpp png_writer.cpp strip_compressor.cpp)
target_sources(samebrot_render PRIVATE compare.cpp png_reader.cpp)
target_link_libraries(samebrot_render PRIVATE PNG::PNG ZLIB::ZLIB xxHash::xxhash)
