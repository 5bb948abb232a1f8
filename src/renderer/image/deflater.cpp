// Deflater.
#include "image/deflater.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <new>
#include <stdexcept>

namespace samebrot {

void Deflater::End::operator()(z_stream_s* stream) const {
  deflateEnd(stream);
  delete stream;
}

Deflater::Deflater(int level, int strategy) : stream_(new z_stream{}) {
  constexpr int raw_window = -MAX_WBITS;
  constexpr int memory_level = 8;
  if (deflateInit2(stream_.get(), level, Z_DEFLATED, raw_window, memory_level, strategy) != Z_OK) {
    throw std::bad_alloc();
  }
}

void Deflater::compress(ByteSpan input, Bytes& output) {
  constexpr uLong flush_marker_room = 16;
  deflateReset(stream_.get());
  stream_->next_in = input.data();
  stream_->avail_in = static_cast<uInt>(input.size());
  output.resize(deflateBound(stream_.get(), stream_->avail_in) + flush_marker_room);
  stream_->next_out = output.data();
  stream_->avail_out = static_cast<uInt>(output.size());
  if (deflate(stream_.get(), Z_SYNC_FLUSH) != Z_OK || stream_->avail_out == 0) {
    throw std::logic_error("zlib overran its own bound");
  }
  output.resize(output.size() - stream_->avail_out);
}

}  // namespace samebrot
