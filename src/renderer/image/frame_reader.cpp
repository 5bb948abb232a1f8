// Row: from 16 bits to 8.
#include "image/frame_reader.hpp"

namespace samebrot {

ByteSpan Row::to_rgb8(Bytes& room) const {
  if (format == PixelFormat::rgb8) return bytes;
  room.resize(3 * width());
  for (std::size_t x = 0; x < width(); ++x) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      room[3 * x + channel] =
          static_cast<std::uint8_t>((sample(x, channel) + sample_step / 2) / sample_step);
    }
  }
  return room;
}

bool Row::fits_rgb8() const {
  if (format == PixelFormat::rgb8) return true;
  for (std::size_t x = 0; x < width(); ++x) {
    if (sample(x, alpha_channel) != full_sample) return false;
    for (std::size_t channel = 0; channel < 3; ++channel) {
      if (sample(x, channel) % sample_step != 0) return false;
    }
  }
  return true;
}

}  // namespace samebrot
