// A PNG's text chunks. They stay packed until one is asked for, so the others cost only their size.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot {

class PngCursor;

/// The keyword of the text chunk that holds a picture's scene.
inline constexpr std::string_view scene_keyword = "samebrot";

/// For all of a file's text chunks as stored, and again for the one that is unpacked. It is four
/// times the longest scene file.
inline constexpr std::size_t max_png_text_bytes = std::size_t{64} << 20U;

class PngTexts {
 public:
  explicit PngTexts(std::string file_name);

  /// Keeps the chunk at `cursor`, if it is text.
  void collect(PngCursor& cursor);

  /// The first text under `keyword`, in either case. Throws InputError if it cannot be unpacked.
  [[nodiscard]] std::optional<std::string> find(std::string_view keyword) const;

 private:
  struct Chunk {
    std::string type, data;
  };

  [[nodiscard]] std::string unpack(std::string_view packed) const;
  [[noreturn]] void refuse_size() const;

  std::string file_name_;
  std::vector<Chunk> chunks_;
  std::size_t room_ = max_png_text_bytes;
};

}  // namespace samebrot
