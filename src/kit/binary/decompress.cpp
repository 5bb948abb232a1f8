// An image's contents. Memory follows what the payload really holds, not what its header claims.
#include <lz4.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>

#include "binary/fatbin.hpp"
#include "samebrot/error.hpp"

namespace samebrot::fatbin {
namespace {

constexpr std::uint64_t max_text_bytes = std::uint64_t{1} << 30;
// The most that LZ4 can achieve, and more than zstd does with ordinary PTX.
constexpr std::uint64_t high_ratio = 255;

[[noreturn]] void fail_to_decompress(const Image& image, const std::string& reason) {
  throw InputError("damaged fatbin: its code for " + architecture_name(image) +
                   " cannot be decompressed: " + reason);
}

std::string room_for(const Image& image, std::uint64_t known_size) {
  std::string room(std::min(image.full_size, (known_size + 1) * high_ratio), '\0');
  return room;
}

std::string from_lz4(const Image& image, std::string_view payload) {
  std::string text = room_for(image, payload.size());
  const int size = LZ4_decompress_safe(
      payload.data(), text.data(), static_cast<int>(payload.size()), static_cast<int>(text.size()));
  if (size < 0) fail_to_decompress(image, "it is not LZ4");
  text.resize(static_cast<std::size_t>(size));
  return text;
}

std::string from_zstd(const Image& image, std::string_view payload) {
  for (std::string text = room_for(image, payload.size());; text = room_for(image, text.size())) {
    const std::size_t size =
        ZSTD_decompress(text.data(), text.size(), payload.data(), payload.size());
    if (ZSTD_isError(size) == 0) {
      text.resize(size);
      return text;
    }
    if (ZSTD_getErrorCode(size) != ZSTD_error_dstSize_tooSmall || text.size() == image.full_size) {
      fail_to_decompress(image, ZSTD_getErrorName(size));
    }
  }
}

std::string decompress(const Image& image) {
  const std::string_view payload(reinterpret_cast<const char*>(image.payload.data()),
                                 image.payload.size());
  if (image.compression == Compression::lz4) return from_lz4(image, payload);
  if (image.compression == Compression::zstd) return from_zstd(image, payload);
  return std::string(payload);
}

}  // namespace

std::string contents(const Image& image) {
  if (image.full_size > max_text_bytes || image.payload.size() > max_text_bytes) {
    throw InputError("a fatbin's code for " + architecture_name(image) + " is longer than 1 GiB");
  }
  std::string text = decompress(image);
  if (text.size() != image.full_size) fail_to_decompress(image, "it is shorter than stated");
  return std::move(text.erase(image.offset + image.size).erase(0, image.offset));
}

std::string ptx_text(const Image& image) {
  if (image.kind != Kind::ptx) throw InputError("this image of a fatbin is not PTX");
  std::string text = contents(image);
  text.resize(text.find_last_not_of('\0') + 1);
  return text;
}

}  // namespace samebrot::fatbin
