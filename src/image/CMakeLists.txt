target_sources(samebrot_render PRIVATE
  compare.cpp digest.cpp image_writer.cpp npy.cpp output.cpp output_file.cpp png_chunks.cpp
  png_reader.cpp png_writer.cpp strip_compressor.cpp)
target_link_libraries(samebrot_render PRIVATE PNG::PNG ZLIB::ZLIB xxHash::xxhash)
