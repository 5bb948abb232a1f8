// What every picture format is read as: one or more frames, a row at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "support/byte_sink.hpp"

namespace samebrot {

/// Stored samples are widened to one of these, with no gamma or colour profile applied.
enum class PixelFormat : std::uint8_t {
  /// Three bytes a pixel, and opaque.
  rgb8,
  /// Eight bytes a pixel, high byte first.
  rgba16,
};

inline constexpr int full_sample = 0xFFFF;
/// One 8-bit step, in 16-bit steps.
inline constexpr int sample_step = 257;
inline constexpr std::size_t alpha_channel = 3;

constexpr std::size_t bytes_per_pixel(PixelFormat format) {
  return format == PixelFormat::rgb8 ? 3 : 8;
}

/// Writes one sample of a row in PixelFormat::rgba16.
inline void store_sample(std::uint8_t* row, std::size_t x, std::size_t channel, unsigned value) {
  row[8 * x + 2 * channel] = static_cast<std::uint8_t>(value >> 8U);
  row[8 * x + 2 * channel + 1] = static_cast<std::uint8_t>(value);
}

struct Row {
  ByteSpan bytes;
  PixelFormat format = PixelFormat::rgb8;

  [[nodiscard]] std::size_t width() const { return bytes.size() / bytes_per_pixel(format); }

  /// Red, green, blue or alpha, in 16 bits whatever the format.
  [[nodiscard]] int sample(std::size_t x, std::size_t channel) const {
    if (format == PixelFormat::rgba16) {
      return bytes[8 * x + 2 * channel] * 256 + bytes[8 * x + 2 * channel + 1];
    }
    return channel == alpha_channel ? full_sample : bytes[3 * x + channel] * sample_step;
  }

  /// Rounded to 8 bits, without alpha. The result may lie in `room`.
  ByteSpan to_rgb8(Bytes& room) const;
  /// Whether to_rgb8() loses nothing.
  [[nodiscard]] bool fits_rgb8() const;
};

struct FrameSize {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const FrameSize&) const = default;
};

inline constexpr std::uint32_t max_frame_side = 1'000'000;

/// Told the finished fraction of a frame after each row. It may throw, to stop the work.
using Progress = std::function<void(double)>;

/// What follows a PPM's or PGM's last image. Other readers ignore it, so such files are in use.
struct Surplus {
  std::uint64_t bytes = 0;
  std::string hash{};
};

/// Starts at the first frame. Every fault in the file is an InputError.
class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  [[nodiscard]] virtual FrameSize size() const = 0;
  /// The next row from the top, valid until the next call.
  virtual Row next_row() = 0;
  /// After a frame's last row: goes to the next frame, or checks the file's end and returns false.
  virtual bool next_frame() = 0;
  /// False if the header already rules out a second frame.
  [[nodiscard]] virtual bool may_have_several_frames() const = 0;
  /// Known once next_frame() has returned false.
  [[nodiscard]] virtual Surplus surplus() const { return {}; }
};

}  // namespace samebrot
