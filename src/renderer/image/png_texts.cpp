// PngTexts. libpng would unpack every chunk, and drop one that is too long without an error.
#include "image/png_texts.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>
#include <utility>

#include "image/png_cursor.hpp"
#include "samebrot/error.hpp"
#include "support/byte_sink.hpp"
#include "support/text.hpp"

namespace samebrot {

PngTexts::PngTexts(std::string file_name) : file_name_(std::move(file_name)) {}

void PngTexts::collect(PngCursor& cursor) {
  if (cursor.type() != "tEXt" && cursor.type() != "zTXt" && cursor.type() != "iTXt") return;
  // An empty chunk has a cost too.
  constexpr std::size_t framing_bytes = 64;
  if (room_ < framing_bytes || cursor.left() > room_ - framing_bytes) refuse_size();
  room_ -= cursor.left() + framing_bytes;
  chunks_.push_back({cursor.type(), std::string(cursor.read(cursor.left()))});
}

std::optional<std::string> PngTexts::find(std::string_view keyword) const {
  for (const Chunk& chunk : chunks_) {
    std::string_view rest = chunk.data;
    if (lowercase(take_until(rest, '\0')) != lowercase(keyword)) continue;
    bool packed = chunk.type == "zTXt";
    if (chunk.type == "iTXt" && !rest.empty()) {
      packed = rest.front() != 0;
      rest.remove_prefix(1);
    }
    if (chunk.type != "tEXt" && !rest.empty()) rest.remove_prefix(1);  // The compression method.
    if (chunk.type == "iTXt") {
      take_until(rest, '\0');  // The language.
      take_until(rest, '\0');  // The keyword in that language.
    }
    const std::string text = packed ? unpack(rest) : std::string(rest);
    // Some writers store a C string's terminator.
    return text.substr(0, text.find('\0'));
  }
  return std::nullopt;
}

std::string PngTexts::unpack(std::string_view packed) const {
  // Left uninitialised, so that only the pages which are filled take memory.
  const std::unique_ptr<Bytef[]> text(new Bytef[max_png_text_bytes]);
  uLongf size = max_png_text_bytes;
  const int status =
      uncompress(text.get(), &size, bytes_of(packed).data(), static_cast<uLong>(packed.size()));
  if (status == Z_BUF_ERROR) refuse_size();
  if (status != Z_OK) throw InputError(file_name_ + " is a damaged PNG: its text does not unpack");
  return {text.get(), text.get() + size};
}

void PngTexts::refuse_size() const {
  throw InputError(
      fmt::format("{} holds text over the limit of {} MiB", file_name_, max_png_text_bytes >> 20U));
}

}  // namespace samebrot
