// One walk through one frame of a PNG, with libpng, which is shown that frame as a file of its own.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include "image/frame_reader.hpp"
#include "image/png_cursor.hpp"

struct png_struct_def;
struct png_info_def;

namespace samebrot {

/// The data of the chunks that say how pixels are stored. The last two may be empty.
struct PngLayout {
  std::string ihdr, plte, trns;
};

/// Rows come as they are stored: pass by pass, if the file is interlaced.
class PngDecoder {
 public:
  /// `data` stands at the start of the frame's first IDAT or fdAT chunk.
  PngDecoder(const PngLayout& layout, PngCursor data);

  [[nodiscard]] FrameSize size() const;
  [[nodiscard]] bool interlaced() const;

  /// Call it once, before the rows. Chooses the smaller format that loses nothing.
  PixelFormat start_rows();
  /// `row` has room for a whole row, whatever the pass; or is null, to skip one.
  void read_row(std::uint8_t* row);
  /// Returns the start of the chunk after the frame's data.
  PngCursor finish();

 private:
  struct Libpng {
    png_struct_def* png = nullptr;
    png_info_def* info = nullptr;

    Libpng() = default;
    Libpng(const Libpng&) = delete;
    Libpng& operator=(const Libpng&) = delete;
    ~Libpng();
  };

  template <class Calls>
  void call_libpng(const Calls& calls);
  void queue_chunk(std::string_view type, std::string_view data);
  void queue_more_data();
  bool feed(std::uint8_t* bytes, std::size_t count) noexcept;

  PngCursor cursor_;
  std::string data_type_;
  bool at_chunk_start_ = true;
  /// What libpng reads next, from `fed_` on.
  std::string queued_;
  std::size_t fed_ = 0;
  /// What the cursor threw, held until libpng's C frames are off the stack.
  std::exception_ptr failure_;
  std::array<char, 200> libpng_message_{};
  Libpng state_;
};

}  // namespace samebrot
