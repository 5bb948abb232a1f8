// FilmFolder: which of the files already there are finished frames of this film.
#include "film/film_folder.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>
#include <string>
#include <utility>

#include "film/frame_check.hpp"
#include "samebrot/error.hpp"
#include "support/output_file.hpp"
#include "support/partial_file.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

std::string frame_name(std::uint32_t index) { return fmt::format("frame-{:06}.png", index); }

std::optional<std::uint32_t> frame_index(const fs::path& file) {
  const std::string name = path_to_utf8(file.filename());
  std::uint32_t index = 0;
  std::from_chars(name.data() + (name.find('-') + 1), name.data() + name.size(), index);
  return name == frame_name(index) ? std::optional(index) : std::nullopt;
}

[[noreturn]] void refuse(const fs::path& file, std::string_view reason) {
  throw InputError(fmt::format("{} is not a frame of this film: {}; choose another folder",
                               path_to_utf8(file), reason));
}

std::string first_difference(const Scene& found, const Scene& wanted) {
  const std::string found_text = to_toml(found);
  const std::string wanted_text = to_toml(wanted);
  std::string_view found_lines = found_text;
  std::string_view wanted_lines = wanted_text;
  while (true) {
    const std::string_view has = take_until(found_lines, '\n');
    const std::string_view wants = take_until(wanted_lines, '\n');
    if (has != wants || found_lines.empty()) {
      return fmt::format("it has {} in place of {}", excerpt(has), excerpt(wants));
    }
  }
}

/// Whether the frame can be kept; if not, it is damaged and can be made again.
bool is_finished(const fs::path& file, const Scene& wanted) {
  const StoredFrame frame = check_frame(file);
  if (frame.state == FrameState::not_png) refuse(file, "it is not a PNG that can be read");
  const bool whole = frame.state == FrameState::whole;
  if (frame.scene_text.empty()) {
    if (whole) refuse(file, "it holds no scene");
    return false;
  }
  const Scene found = parse_scene(frame.scene_text, path_to_utf8(file)).scene;
  if (found != wanted) refuse(file, first_difference(found, wanted));
  return whole;
}

}  // namespace

FilmFolder::FilmFolder(fs::path folder, const Film& film) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw_write_error(folder_, error);
  lock_ = try_lock_folder(folder_);
  if (!lock_) throw InputError(path_to_utf8(folder_) + " is in use by another samebrot zoom");

  std::vector<bool> finished(film.frames);
  std::vector<fs::path> others;
  for (const fs::path& file : fs::directory_iterator(folder_, error)) {
    const std::optional<std::uint32_t> index = frame_index(file);
    if (!index) {
      others.push_back(file);
      continue;
    }
    if (*index >= film.frames) refuse(file, fmt::format("the last is number {}", film.frames - 1));
    finished[*index] = is_finished(file, film.frame(*index));
  }
  if (error) throw_write_error(folder_, error);

  for (const fs::path& file : others) PartialFile::remove_if_abandoned(file);
  for (std::uint32_t index = 0; index < film.frames; ++index) {
    if (!finished[index]) missing_.push_back(index);
  }
}

fs::path FilmFolder::frame_path(std::uint32_t index) const { return folder_ / frame_name(index); }

}  // namespace samebrot
