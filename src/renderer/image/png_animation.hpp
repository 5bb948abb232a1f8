// An animated PNG's frames as a viewer shows them, however the file cuts them into patches.
#pragma once

#include <cstddef>
#include <cstdint>

#include "image/frame_reader.hpp"
#include "image/png_reader.hpp"

namespace samebrot {

/// Holds one whole frame, and the rectangle that a frame asks to have restored. The first frame is
/// the picture that a viewer without animation shows, even if the animation leaves that out.
class PngAnimation final : public FrameReader {
 public:
  /// `stored` stands at its first row, and outlives this.
  explicit PngAnimation(PngReader& stored);

  [[nodiscard]] FrameSize size() const override { return size_; }
  Row next_row() override;
  bool next_frame() override;
  [[nodiscard]] bool may_have_several_frames() const override { return true; }

 private:
  void paint_row(const FramePlacement& frame, std::uint8_t* row);
  void dispose(const FramePlacement& frame);

  PngReader& stored_;
  FrameSize size_;
  std::size_t row_bytes_;
  /// In PixelFormat::rgba16.
  Bytes canvas_, covered_;
  bool first_frame_ = true;
  std::uint32_t y_ = 0;
};

}  // namespace samebrot
