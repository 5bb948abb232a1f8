// PngDecoder: the calls to libpng, and the bytes that it is fed.
#include "image/png_decoder.hpp"

#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <new>
#include <utility>

namespace samebrot {

PngDecoder::Libpng::~Libpng() { png_destroy_read_struct(&png, &info, nullptr); }

/// libpng reports errors by longjmp, so `calls` must own nothing that has a destructor.
template <class Calls>
void PngDecoder::call_libpng(const Calls& calls) {
  if (setjmp(png_jmpbuf(state_.png)) != 0) {
    if (failure_) std::rethrow_exception(failure_);
    cursor_.refuse(libpng_message_.data());
  }
  calls(state_.png, state_.info);
}

PngDecoder::PngDecoder(const PngLayout& layout, PngCursor data)
    : cursor_(std::move(data)), data_type_(cursor_.type()), queued_(png_signature) {
  queue_chunk("IHDR", layout.ihdr);
  if (!layout.plte.empty()) queue_chunk("PLTE", layout.plte);
  if (!layout.trns.empty()) queue_chunk("tRNS", layout.trns);

  const auto on_error = [](png_structp png, png_const_charp message) {
    auto& kept = static_cast<PngDecoder*>(png_get_error_ptr(png))->libpng_message_;
    kept[std::string_view(message).copy(kept.data(), kept.size() - 1)] = '\0';
    png_longjmp(png, 1);
  };
  const auto on_read = [](png_structp png, png_bytep bytes, std::size_t count) {
    if (!static_cast<PngDecoder*>(png_get_io_ptr(png))->feed(bytes, count)) png_longjmp(png, 1);
  };
  state_.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error,
                                      [](png_structp, png_const_charp) {});
  state_.info = png_create_info_struct(state_.png);
  if (state_.info == nullptr) throw std::bad_alloc();
  call_libpng([&](png_structp png, png_infop info) {
    png_set_read_fn(png, this, on_read);
    // The cursor checks the file's own CRCs.
    png_set_crc_action(png, PNG_CRC_QUIET_USE, PNG_CRC_QUIET_USE);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
  });
}

FrameSize PngDecoder::size() const {
  return {png_get_image_width(state_.png, state_.info),
          png_get_image_height(state_.png, state_.info)};
}

bool PngDecoder::interlaced() const {
  return png_get_interlace_type(state_.png, state_.info) != PNG_INTERLACE_NONE;
}

PixelFormat PngDecoder::start_rows() {
  const bool wide = png_get_bit_depth(state_.png, state_.info) > 8 ||
                    (png_get_color_type(state_.png, state_.info) & PNG_COLOR_MASK_ALPHA) != 0 ||
                    png_get_valid(state_.png, state_.info, PNG_INFO_tRNS) != 0;
  call_libpng([&](png_structp png, png_infop info) {
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    if (wide) {
      png_set_expand_16(png);
      png_set_add_alpha(png, full_sample, PNG_FILLER_AFTER);
    } else {
      png_set_strip_alpha(png);
    }
    png_read_update_info(png, info);
  });
  return wide ? PixelFormat::rgba16 : PixelFormat::rgb8;
}

void PngDecoder::read_row(std::uint8_t* row) {
  call_libpng([&](png_structp png, png_infop) { png_read_row(png, row, nullptr); });
}

PngCursor PngDecoder::finish() {
  call_libpng(png_read_end);
  return cursor_;
}

void PngDecoder::queue_chunk(std::string_view type, std::string_view data) {
  std::array<png_byte, 4> length{};
  png_save_uint_32(length.data(), static_cast<png_uint_32>(data.size()));
  queued_.append(length.begin(), length.end()).append(type).append(data).append(4, '\0');
}

void PngDecoder::queue_more_data() {
  if (cursor_.type() != data_type_) {
    queue_chunk("IEND", {});
    return;
  }
  constexpr std::size_t sequence_number_bytes = 4;
  if (at_chunk_start_ && data_type_ == "fdAT") cursor_.read(sequence_number_bytes);
  queue_chunk("IDAT", cursor_.read(std::min<std::uint32_t>(cursor_.left(), 1U << 16U)));
  at_chunk_start_ = cursor_.left() == 0;
  if (at_chunk_start_) cursor_.next_chunk();
}

bool PngDecoder::feed(std::uint8_t* bytes, std::size_t count) noexcept {
  try {
    while (queued_.size() - fed_ < count) {
      queued_.erase(0, std::exchange(fed_, 0));
      queue_more_data();
    }
  } catch (...) {
    failure_ = std::current_exception();
    return false;
  }
  std::copy_n(bytes_of(queued_).subspan(fed_).begin(), count, bytes);
  fed_ += count;
  return true;
}

}  // namespace samebrot
