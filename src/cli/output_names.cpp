// The extensions that promise a format.
#include "cli/output_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::array videos{".avi",  ".flv", ".gif", ".m4v",  ".mkv", ".mov", ".mp4",
                            ".mpeg", ".mpg", ".ogv", ".webm", ".wmv", ".y4m"};
constexpr std::array pictures{".avif", ".bmp",  ".eps", ".exr",  ".hdr", ".heic", ".heif",
                              ".ico",  ".jfif", ".jp2", ".jpeg", ".jpg", ".jxl",  ".pam",
                              ".pbm",  ".pdf",  ".pfm", ".pgm",  ".png", ".pnm",  ".ppm",
                              ".psd",  ".qoi",  ".svg", ".tga",  ".tif", ".tiff", ".webp"};
constexpr std::array data{".csv", ".fits", ".gz",  ".h5",  ".hdf5", ".json",
                          ".kfb", ".mat",  ".npy", ".npz", ".tsv",  ".zip"};

template <typename Extensions>
bool is_one_of(const std::string& extension, const Extensions& extensions) {
  return std::ranges::find(extensions, extension) != extensions.end();
}

std::string extension_of(const fs::path& path) { return lowercase(path_to_utf8(path.extension())); }

}  // namespace

void check_extension(const std::string& option, const fs::path& path, std::string_view extension) {
  const std::string given = extension_of(path);
  const bool video = is_one_of(given, videos);
  if (given == extension || !(video || is_one_of(given, pictures) || is_one_of(given, data)))
    return;
  throw InputError(fmt::format("{} writes only {} files, not {}{}", option, extension,
                               path_to_utf8(path),
                               video ? "; `samebrot zoom` makes the frames of a video" : ""));
}

void check_film_folder_name(const fs::path& folder) {
  std::error_code ignored;
  if (!is_one_of(extension_of(folder), videos) || fs::is_directory(folder, ignored)) return;
  throw InputError(
      fmt::format("--output names a folder of frames, not a video such as {}; for a video, pipe "
                  "`-o -` to ffmpeg, as `samebrot zoom --help` shows",
                  path_to_utf8(folder)));
}

}  // namespace samebrot::cli
