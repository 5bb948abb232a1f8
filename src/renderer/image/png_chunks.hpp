// The container of a PNG, through libpng: header, scene, and chunks of data compressed elsewhere.
#pragma once

#include <exception>
#include <string>

#include "image/png_writer.hpp"
#include "support/byte_sink.hpp"

struct png_struct_def;
struct png_info_def;

namespace samebrot {

class PngChunks {
 public:
  explicit PngChunks(ByteSink sink);
  PngChunks(const PngChunks&) = delete;
  PngChunks& operator=(const PngChunks&) = delete;
  ~PngChunks();

  void write_header(const PngDescription& description);
  /// The next part of the zlib stream.
  void write_data(ByteSpan data);
  void write_end();

 private:
  template <typename Calls>
  void call_libpng(Calls calls);
  void write_chunk(const char* name, ByteSpan data);

  ByteSink sink_;
  /// What the sink threw, held until libpng's C frames are off the stack.
  std::exception_ptr failure_;
  std::string libpng_message_;
  png_struct_def* png_ = nullptr;
  png_info_def* info_ = nullptr;
};

}  // namespace samebrot
