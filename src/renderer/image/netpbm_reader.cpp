// NetpbmReader.
#include "image/netpbm_reader.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <system_error>
#include <utility>

#include "image/digest.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

// Windows PowerShell's `>` puts one of these before a program's plain output.
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr std::string_view utf16_mark = "\xFF\xFE";

bool is_blank(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// Whether these three characters, of `stride` bytes each, are a magic number and its end.
bool starts_image(std::string_view bytes, std::size_t stride) {
  return bytes.size() == 3 * stride && bytes[0] == 'P' && bytes[stride] >= '1' &&
         bytes[stride] <= '6' && (is_blank(bytes[2 * stride]) || bytes[2 * stride] == '#');
}

std::size_t mark_bytes(InputFile& file) {
  for (const std::string_view mark : {utf8_mark, utf16_mark}) {
    if (file.view(0, mark.size()) == mark) return mark.size();
  }
  return 0;
}

std::optional<std::uint32_t> parse_number(const std::string& word) {
  std::uint32_t number = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

}  // namespace

bool is_netpbm(InputFile& file) {
  const std::size_t start = mark_bytes(file);
  const std::size_t stride = start == utf16_mark.size() ? 2 : 1;
  return starts_image(file.view(0, start + 3 * stride).substr(start), stride);
}

NetpbmReader::NetpbmReader(InputFile file) : file_(std::move(file)), offset_(mark_bytes(file_)) {
  if (offset_ == utf16_mark.size()) character_bytes_ = 2;
  read_header();
}

int NetpbmReader::peek() {
  if (ahead_.size() < character_bytes_) ahead_ = file_.view(offset_, std::size_t{1} << 16U);
  if (ahead_.size() < character_bytes_) return end_of_file;
  if (character_bytes_ == 2 && ahead_[1] != 0) return '?';
  return static_cast<std::uint8_t>(ahead_[0]);
}

int NetpbmReader::take() {
  const int c = peek();
  if (c == end_of_file) refuse("it ends too soon");
  ahead_.remove_prefix(character_bytes_);
  offset_ += character_bytes_;
  return c;
}

std::string_view NetpbmReader::take_bytes(std::size_t count) {
  ahead_ = {};
  const std::string_view bytes = file_.view(offset_, count);
  if (bytes.size() != count) refuse("it ends too soon");
  offset_ += count;
  return bytes;
}

/// Stops before the line's end.
void NetpbmReader::skip_comment() {
  if (peek() != '#') return;
  while (peek() != '\n' && peek() != '\r' && peek() != end_of_file) take();
}

void NetpbmReader::skip_blanks() {
  for (skip_comment(); is_blank(peek()); skip_comment()) take();
}

std::string NetpbmReader::take_word() {
  constexpr std::size_t longest = 40;
  skip_blanks();
  std::string word(1, static_cast<char>(take()));
  for (int c = peek(); c != end_of_file && c != '#' && !is_blank(c); c = peek()) {
    if (word.size() == longest) refuse(excerpt(word) + " is no part of the format");
    word += static_cast<char>(take());
  }
  return word;
}

std::uint32_t NetpbmReader::header_number(std::string_view what, std::uint32_t most) {
  const std::string word = take_word();
  const std::uint32_t number = parse_number(word).value_or(0);
  if (number == 0 || number > most) {
    refuse(fmt::format("its {} is {}, and not from 1 to {}", what, excerpt(word), most));
  }
  return number;
}

void NetpbmReader::read_header() {
  const std::string magic = take_word();
  if (magic.size() != 2) refuse(excerpt(magic) + " is not the start of an image");
  plain_ = magic[1] <= '3';
  bitmap_ = magic[1] == '1' || magic[1] == '4';
  channels_ = magic[1] == '3' || magic[1] == '6' ? 3 : 1;
  if (!plain_ && character_bytes_ != 1) refuse("it is binary, but was saved as UTF-16 text");
  skip_comment();
  const bool crlf_lines = take() == '\r' && peek() == '\n';

  size_.width = header_number("width", max_frame_side);
  size_.height = header_number("height", max_frame_side);
  max_sample_ = bitmap_ ? 1 : header_number("maximum value", full_sample);
  // One blank ends the header: the pixels may begin with bytes that look like more.
  skip_comment();
  if (take() == '\r' && crlf_lines && peek() == '\n') take();
  y_ = 0;
}

unsigned NetpbmReader::plain_sample(std::size_t x) {
  // A bitmap's digits need no blanks between them.
  if (bitmap_) skip_blanks();
  const std::string word = bitmap_ ? std::string(1, static_cast<char>(take())) : take_word();
  const std::optional<std::uint32_t> sample = parse_number(word);
  if (!sample) refuse_sample(word, x);
  return *sample;
}

unsigned NetpbmReader::binary_sample(ByteSpan stored, std::size_t index) const {
  if (bitmap_) return unsigned{stored[index / 8]} >> (7 - index % 8) & 1U;
  return max_sample_ > 255 ? stored[2 * index] * 256U + stored[2 * index + 1] : stored[index];
}

Row NetpbmReader::next_row() {
  const std::size_t samples = channels_ * size_.width;
  ByteSpan stored;
  if (!plain_) {
    stored =
        bytes_of(take_bytes(bitmap_ ? (samples + 7) / 8 : samples * (max_sample_ > 255 ? 2 : 1)));
  }
  if (!plain_ && channels_ == 3 && max_sample_ == 255) {
    ++y_;
    return {stored, PixelFormat::rgb8};
  }

  const PixelFormat format = max_sample_ == 255 ? PixelFormat::rgb8 : PixelFormat::rgba16;
  row_.assign(size_.width * bytes_per_pixel(format), 0xFF);
  for (std::size_t x = 0; x < size_.width; ++x) {
    unsigned sample = 0;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      if (channel < channels_) {
        sample = plain_ ? plain_sample(x) : binary_sample(stored, channels_ * x + channel);
        // Clamping it would hide a difference.
        if (sample > max_sample_) refuse_sample(std::to_string(sample), x);
        if (bitmap_) sample = 1 - sample;
      }
      if (format == PixelFormat::rgb8) {
        row_[3 * x + channel] = static_cast<std::uint8_t>(sample);
      } else {
        store_sample(row_.data(), x, channel,
                     (sample * unsigned{full_sample} + max_sample_ / 2) / max_sample_);
      }
    }
  }
  ++y_;
  return {row_, format};
}

bool NetpbmReader::next_frame() {
  if (plain_) skip_blanks();
  while (is_blank(peek())) take();
  if (peek() == end_of_file) return false;
  ahead_ = {};
  if (!starts_image(file_.view(offset_, 3 * character_bytes_), character_bytes_)) {
    read_surplus();
    return false;
  }
  ++frame_;
  read_header();
  return true;
}

void NetpbmReader::read_surplus() {
  Digest hash;
  while (peek() != end_of_file) {
    surplus_.bytes += ahead_.size();
    hash.update(bytes_of(take_bytes(ahead_.size())));
  }
  surplus_.hash = hash.hex();
}

void NetpbmReader::refuse_sample(std::string_view word, std::size_t x) const {
  refuse(fmt::format("pixel ({}, {}) has {}, which is not from 0 to {}", x, y_, excerpt(word),
                     max_sample_));
}

void NetpbmReader::refuse(std::string_view damage) const {
  throw InputError(fmt::format("{} is a damaged {}: {}{}", file_.name(),
                               bitmap_ ? "PBM" : (channels_ == 3 ? "PPM" : "PGM"),
                               frame_ == 0 ? "" : fmt::format("in frame {}, ", frame_), damage));
}

}  // namespace samebrot
