// Whether a frame on disk is whole, told from its checksums: decoding it would take longer than a
// GPU needs to render it again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace samebrot {

enum class FrameState : std::uint8_t {
  whole,
  /// A PNG that is cut short or fails a checksum, or the empty or zeroed file of a power cut.
  damaged,
  not_png
};

struct StoredFrame {
  FrameState state = FrameState::not_png;
  /// Empty if the file has none, or it is damaged.
  std::string scene_text{};
};

StoredFrame check_frame(const std::filesystem::path& file);

}  // namespace samebrot
