// PngCursor.
#include "image/png_cursor.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "samebrot/error.hpp"
#include "support/byte_sink.hpp"

namespace samebrot {
namespace {

std::uint32_t add_to_crc(std::uint32_t crc, std::string_view bytes) {
  return static_cast<std::uint32_t>(crc32_z(crc, bytes_of(bytes).data(), bytes.size()));
}

bool is_letter(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }

}  // namespace

std::uint32_t from_big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const std::uint8_t byte : bytes_of(bytes.substr(0, 4))) number = number << 8U | byte;
  return number;
}

PngCursor::PngCursor(InputFile& file) : file_(&file) {
  if (file.view(0, png_signature.size()) != png_signature) {
    throw InputError(file.name() + " is not a PNG");
  }
  start_chunk();
}

std::string_view PngCursor::read(std::size_t count) {
  if (count > left_) refuse("a chunk " + type_ + " is too short");
  const std::string_view bytes = take(count);
  left_ -= static_cast<std::uint32_t>(count);
  crc_ = add_to_crc(crc_, bytes);
  return bytes;
}

void PngCursor::finish_chunk() {
  while (left_ != 0) read(std::min<std::uint32_t>(left_, 1U << 16U));
  if (from_big_endian(take(4)) != crc_) refuse(type_ + ": CRC error");
}

void PngCursor::next_chunk() {
  finish_chunk();
  start_chunk();
}

void PngCursor::refuse(std::string_view damage) const {
  throw InputError(fmt::format("{} is a damaged PNG: {}", file_->name(), damage));
}

std::string_view PngCursor::take(std::size_t count) {
  const std::string_view bytes = file_->view(offset_, count);
  if (bytes.size() != count) refuse("it ends too soon");
  offset_ += count;
  return bytes;
}

void PngCursor::start_chunk() {
  left_ = from_big_endian(take(4));
  type_ = take(4);
  if (!std::all_of(type_.begin(), type_.end(), is_letter)) refuse("a chunk has no name");
  crc_ = add_to_crc(0, type_);
}

}  // namespace samebrot
