// PictureFile: the choice of reader.
#include "image/picture_file.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "image/netpbm_reader.hpp"
#include "image/png_animation.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {

bool is_picture(InputFile& file) { return is_png(file) || is_netpbm(file); }

bool has_picture_name(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 6> known{".png", ".apng", ".ppm", ".pgm", ".pbm", ".pnm"};
  return std::ranges::count(known, lowercase(path_to_utf8(file.extension()))) != 0;
}

PictureFile::PictureFile(InputFile file, PngReader::Texts texts) {
  if (is_png(file)) {
    png_ = std::make_unique<PngReader>(std::move(file), texts);
    if (png_->may_have_several_frames())
      composed_or_netpbm_ = std::make_unique<PngAnimation>(*png_);
  } else if (is_netpbm(file)) {
    composed_or_netpbm_ = std::make_unique<NetpbmReader>(std::move(file));
  } else if (const std::string_view start = file.view(0, 32); start.empty()) {
    throw InputError(file.name() + " is empty");
  } else {
    throw InputError(file.name() + " is not a PNG, PPM, PGM or PBM: it starts with " +
                     excerpt(start));
  }
}

}  // namespace samebrot
