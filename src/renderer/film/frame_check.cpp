// check_frame(): a walk along a PNG's chunks.
#include "film/frame_check.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <span>
#include <string_view>

#include "image/png_reader.hpp"
#include "support/byte_sink.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

bool read(std::istream& stream, std::span<std::uint8_t> bytes) {
  stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
  return !stream.fail();
}

/// Reads a chunk's type and data; of a chunk too long to be a scene, `chunk` keeps the type alone.
/// Returns false if it is cut short or fails its checksum.
bool read_chunk(std::istream& stream, Bytes& chunk) {
  std::array<std::uint8_t, 4> number{};
  chunk.resize(4);
  if (!read(stream, number) || !read(stream, chunk)) return false;
  uLong crc = crc32_z(0, chunk.data(), chunk.size());
  const std::size_t length = png_get_uint_32(number.data());
  constexpr std::size_t most_kept = 2 * max_text_file_bytes;
  for (std::size_t left = length; left != 0; left -= chunk.size() - 4) {
    chunk.resize(4 + std::min(left, most_kept));
    const auto data = std::span(chunk).subspan(4);
    if (!read(stream, data)) return false;
    crc = crc32_z(crc, data.data(), data.size());
  }
  if (length > most_kept) chunk.resize(4);
  return read(stream, number) && png_get_uint_32(number.data()) == crc;
}

}  // namespace

StoredFrame check_frame(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) return {FrameState::not_png};
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return {FrameState::not_png};

  std::array<std::uint8_t, 8> signature{};
  read(stream, signature);
  if (signature == decltype(signature){}) return {FrameState::damaged};
  if (png_sig_cmp(signature.data(), 0, static_cast<std::size_t>(stream.gcount())) != 0) {
    return {FrameState::not_png};
  }

  // The zeros end the keyword, and say: not compressed, no language, no translation.
  const std::string scene_prefix = "iTXt" + std::string(scene_keyword) + std::string(5, '\0');
  StoredFrame frame{FrameState::damaged};
  for (Bytes chunk; frame.state != FrameState::whole && read_chunk(stream, chunk);) {
    const std::string_view text(reinterpret_cast<const char*>(chunk.data()), chunk.size());
    if (text.starts_with(scene_prefix)) frame.scene_text = text.substr(scene_prefix.size());
    if (text == "IEND") frame.state = FrameState::whole;
  }
  return frame;
}

}  // namespace samebrot
