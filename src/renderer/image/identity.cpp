// hash_picture(). Users store identities, so these bytes are fixed: see docs/kit/compare.md.
#include "image/identity.hpp"

#include <fmt/format.h>

#include <string_view>

#include "image/digest.hpp"

namespace samebrot {

PictureHashes hash_picture(FrameReader& picture, const Progress& progress) {
  const FrameSize first_size = picture.size();
  std::uint64_t frames = 0;
  Digest digest;
  Digest identity;
  Bytes room;
  do {
    const FrameSize size = picture.size();
    identity.update(bytes_of(fmt::format("{}x{}\n", size.width, size.height)));
    for (std::uint32_t y = 0; y < size.height; ++y) {
      const Row row = picture.next_row();
      const ByteSpan rgb = row.to_rgb8(room);
      if (frames == 0) digest.update(rgb);
      // The pixels choose the form, and not the way that the file stores them.
      const bool narrow = row.fits_rgb8();
      identity.update(bytes_of(std::string_view(narrow ? "3" : "8")));
      identity.update(narrow ? rgb : row.bytes);
      if (progress) progress((y + 1.0) / size.height);
    }
    ++frames;
  } while (picture.next_frame());
  return {first_size, frames, digest.hex(), identity.hex()};
}

}  // namespace samebrot
