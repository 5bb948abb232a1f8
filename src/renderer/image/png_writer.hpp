// Writes an ordinary 8-bit RGB PNG from a stream of rows, compressing on every core.
//
//   OutputFile file(path);
//   PngWriter png(file.sink(), {width, height, to_toml(scene)});
//   png.write(rows);  // as often as needed
//   const std::string digest = png.finish();
//   file.commit();
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "support/byte_sink.hpp"

namespace samebrot {

struct PngDescription {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  /// Stored before the pixels, in an uncompressed iTXt chunk named `samebrot`, unless it is empty.
  std::string scene_text;
};

/// The bytes written depend on the description and the pixels alone: not on the number of threads,
/// nor on how the rows were split among calls. Memory does not grow with the height.
class PngWriter {
 public:
  /// `sink` is called from several threads, one at a time. 0 threads takes every core.
  PngWriter(ByteSink sink, const PngDescription& description, unsigned threads = 0);
  PngWriter(PngWriter&&) noexcept;
  PngWriter& operator=(PngWriter&&) noexcept;
  /// Abandons what is still queued.
  ~PngWriter();

  /// Copies the next rows, three bytes a pixel, and returns once they are queued. Whatever the sink
  /// throws comes out of a later write() or of finish().
  void write(ByteSpan rgb);

  /// Waits for the queue, ends the file and returns the image's digest.
  std::string finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace samebrot
