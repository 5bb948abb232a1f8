// StripCompressor: the choice of PNG filter and zlib settings.
#include "image/strip_compressor.hpp"

#include <zlib.h>

#include <new>

namespace samebrot {
namespace {

constexpr int raw_deflate_window = -15;
constexpr std::uint8_t up_filter = 2;

}  // namespace

void StripCompressor::End::operator()(z_stream_s* stream) const {
  deflateEnd(stream);
  delete stream;
}

StripCompressor::StripCompressor(std::size_t row_bytes)
    : row_bytes_(row_bytes), stream_(new z_stream{}) {
  if (deflateInit2(stream_.get(), 3, Z_DEFLATED, raw_deflate_window, 8, Z_FILTERED) != Z_OK) {
    throw std::bad_alloc();
  }
}

void StripCompressor::compress(ByteSpan rows, CompressedStrip& result) {
  const std::size_t count = rows.size() / row_bytes_ - 1;
  filtered_.resize(count * (row_bytes_ + 1));
  for (std::size_t y = 0; y < count; ++y) {
    const std::uint8_t* above = rows.data() + y * row_bytes_;
    std::uint8_t* out = filtered_.data() + y * (row_bytes_ + 1);
    out[0] = up_filter;
    for (std::size_t i = 0; i < row_bytes_; ++i) {
      out[i + 1] = static_cast<std::uint8_t>(above[i + row_bytes_] - above[i]);
    }
  }
  const auto size = static_cast<uInt>(filtered_.size());
  deflateReset(stream_.get());
  result.deflated.resize(deflateBound(stream_.get(), size) + 16);
  stream_->next_in = filtered_.data();
  stream_->avail_in = size;
  stream_->next_out = result.deflated.data();
  stream_->avail_out = static_cast<uInt>(result.deflated.size());
  deflate(stream_.get(), Z_SYNC_FLUSH);
  result.deflated.resize(result.deflated.size() - stream_->avail_out);
  result.adler = static_cast<std::uint32_t>(adler32(1, filtered_.data(), size));
  result.filtered_size = size;
}

}  // namespace samebrot
