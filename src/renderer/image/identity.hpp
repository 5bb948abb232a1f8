// The two hashes of a stored picture, from one pass over it.
#pragma once

#include <cstdint>
#include <string>

#include "image/frame_reader.hpp"

namespace samebrot {

struct PictureHashes {
  /// Of the first frame.
  FrameSize size;
  std::uint64_t frames = 0;
  /// As `render` reports it: of the first frame's colours in 8 bits. Blind to the shape, to alpha,
  /// to finer steps and to later frames.
  std::string digest;
  /// Equal for two pictures just when all their frames have the same sizes and pixels.
  std::string identity;
};

/// Reads `picture` to its end.
PictureHashes hash_picture(FrameReader& picture, const Progress& progress = {});

}  // namespace samebrot
