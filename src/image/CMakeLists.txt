target_sources(samebrot_render PRIVATE
  compare.cpp deflater.cpp digest.cpp image_writer.cpp npy.cpp output.cpp output_file.cpp
  png_chunks.cpp png_reader.cpp png_writer.cpp strip_compressor.cpp)
target_link_libraries(samebrot_render PRIVATE PNG::PNG ZLIB::ZLIB xxHash::xxhash)

# samebrot::portable stops GCC from vectorising, for the sake of floating point. This file has none.
set_source_files_properties(strip_compressor.cpp TARGET_DIRECTORY samebrot_render
  PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>")
