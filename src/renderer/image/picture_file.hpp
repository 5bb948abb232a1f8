// A picture in any format that is read. The format is told from the content.
#pragma once

#include <filesystem>
#include <memory>

#include "image/frame_reader.hpp"
#include "image/input_file.hpp"
#include "image/png_reader.hpp"

namespace samebrot {

/// Takes nothing from the file, which can still be read from its start.
bool is_picture(InputFile& file);

/// Whether the extension is that of a format which is read.
bool has_picture_name(const std::filesystem::path& file);

class PictureFile {
 public:
  explicit PictureFile(InputFile file, PngReader::Texts texts = PngReader::Texts::skip);

  /// Whole frames, as a viewer shows them.
  FrameReader& frames() { return composed_or_netpbm_ ? *composed_or_netpbm_ : *png_; }
  /// Null for another format. Whole once the last frame has been left.
  [[nodiscard]] const PngNotes* png_notes() const { return png_ ? &png_->notes() : nullptr; }

 private:
  std::unique_ptr<PngReader> png_;
  std::unique_ptr<FrameReader> composed_or_netpbm_;
};

}  // namespace samebrot
