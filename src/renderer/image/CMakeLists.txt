samebrot_add_layer(image TOGETHER
  SOURCES compare.cpp compare_folders.cpp deflate_block.cpp digest.cpp frame_reader.cpp
    huffman_code.cpp identity.cpp input_file.cpp netpbm_reader.cpp npy.cpp picture_file.cpp
    pixel_matcher.cpp png_animation.cpp png_chunks.cpp png_cursor.cpp png_decoder.cpp png_reader.cpp
    png_texts.cpp png_writer.cpp strip_compressor.cpp
  USES support
  LIBRARIES fmt::fmt PNG::PNG Threads::Threads xxHash::xxhash ZLIB::ZLIB)

# samebrot::portable stops GCC from vectorising, for the sake of floating point. This file has none.
set_source_files_properties(strip_compressor.cpp
  PROPERTIES COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-ftree-vectorize>")
