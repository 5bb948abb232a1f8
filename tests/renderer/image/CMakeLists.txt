samebrot_add_doctest(image
  SOURCES compare_test.cpp deflate_test.cpp png_reader_test.cpp png_writer_test.cpp
    ../scene/support.cpp
  LIBRARIES samebrot_api PNG::PNG ZLIB::ZLIB)

add_executable(png_benchmark png_benchmark.cpp)
samebrot_configure_target(png_benchmark)
target_link_libraries(png_benchmark PRIVATE samebrot_image PNG::PNG fmt::fmt)
target_include_directories(png_benchmark PRIVATE "${PROJECT_SOURCE_DIR}/tests")
