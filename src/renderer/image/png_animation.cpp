// PngAnimation: APNG's rules for blending a frame and disposing of it, in 16-bit integers.
#include "image/png_animation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "samebrot/error.hpp"

namespace samebrot {
namespace {

constexpr std::size_t canvas_pixel_bytes = bytes_per_pixel(PixelFormat::rgba16);
constexpr std::uint64_t max_pixels = std::uint64_t{1} << 27U;

void copy_pixel(const Row& source, std::size_t x, std::uint8_t* target) {
  for (std::size_t channel = 0; channel <= alpha_channel; ++channel) {
    store_sample(target, x, channel, static_cast<unsigned>(source.sample(x, channel)));
  }
}

void blend_pixel(const Row& source, std::size_t x, std::uint8_t* target) {
  const Row under{{target, source.width() * canvas_pixel_bytes}, PixelFormat::rgba16};
  const std::int64_t alpha = source.sample(x, alpha_channel);
  if (alpha == 0) return;
  const std::int64_t source_weight = alpha * full_sample;
  const std::int64_t under_weight = (full_sample - alpha) * under.sample(x, alpha_channel);
  const std::int64_t weight = source_weight + under_weight;
  for (std::size_t channel = 0; channel < alpha_channel; ++channel) {
    const std::int64_t sum =
        source.sample(x, channel) * source_weight + under.sample(x, channel) * under_weight;
    store_sample(target, x, channel, static_cast<unsigned>((sum + weight / 2) / weight));
  }
  store_sample(target, x, alpha_channel,
               static_cast<unsigned>((weight + full_sample / 2) / full_sample));
}

}  // namespace

PngAnimation::PngAnimation(PngReader& stored)
    : stored_(stored), size_(stored.size()), row_bytes_(size_.width * canvas_pixel_bytes) {
  if (std::uint64_t{size_.width} * size_.height > max_pixels) {
    throw InputError(fmt::format("{} is an animation of {}x{}, over the limit of {} pixels a frame",
                                 stored.name(), size_.width, size_.height, max_pixels));
  }
  // Filled a row at a time, so that memory follows what the file holds and not what it claims.
  canvas_.reserve(row_bytes_ * size_.height);
}

Row PngAnimation::next_row() {
  if (first_frame_) canvas_.resize(canvas_.size() + row_bytes_);
  std::uint8_t* const row = &canvas_[y_ * row_bytes_];
  const FramePlacement frame = first_frame_ ? FramePlacement{size_} : *stored_.placement();
  if (y_ >= frame.y && y_ - frame.y < frame.size.height) paint_row(frame, row);
  ++y_;
  return {{row, row_bytes_}, PixelFormat::rgba16};
}

bool PngAnimation::next_frame() {
  // Before the animation there is nothing to restore, and a picture outside it leaves no trace.
  using Disposal = FramePlacement::Disposal;
  const auto& frame = stored_.placement();
  if (!first_frame_) {
    dispose(*frame);
  } else if (!frame || frame->disposal != Disposal::leave) {
    dispose({size_, 0, 0, Disposal::clear});
  }
  first_frame_ = false;
  y_ = 0;
  return stored_.next_frame();
}

void PngAnimation::paint_row(const FramePlacement& frame, std::uint8_t* row) {
  std::uint8_t* const target = row + frame.x * canvas_pixel_bytes;
  if (frame.disposal == FramePlacement::Disposal::restore) {
    covered_.insert(covered_.end(), target, target + frame.size.width * canvas_pixel_bytes);
  }
  const Row source = stored_.next_row();
  const auto paint = frame.blends ? blend_pixel : copy_pixel;
  for (std::size_t x = 0; x < frame.size.width; ++x) paint(source, x, target);
}

void PngAnimation::dispose(const FramePlacement& frame) {
  if (frame.disposal == FramePlacement::Disposal::leave) return;
  const std::size_t count = frame.size.width * canvas_pixel_bytes;
  for (std::size_t y = 0; y < frame.size.height; ++y) {
    std::uint8_t* const target =
        &canvas_[(frame.y + y) * row_bytes_ + frame.x * canvas_pixel_bytes];
    if (frame.disposal == FramePlacement::Disposal::clear) {
      std::fill_n(target, count, std::uint8_t{0});
    } else {
      std::copy_n(&covered_[y * count], count, target);
    }
  }
  covered_.clear();
}

}  // namespace samebrot
