// Tells a scene file's format from its content, and reads samebrot's own.
#include "scene/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "image/png_reader.hpp"
#include "samebrot/error.hpp"
#include "samebrot/scene.hpp"
#include "scene/document.hpp"
#include "scene/import.hpp"
#include "scene/palette.hpp"
#include "scene/par_file.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// A stored scene is plain numbers.
void refuse_fit(std::string_view key, std::string_view text) {
  const std::string word = lowercase(trim(text));
  if ((key == "iterations" && word == "auto") || (key == "color_density" && word == "fit")) {
    throw InputError(fmt::format("{0}: a file cannot say {1}; give the flag --{2} {1}", key, word,
                                 key == "iterations" ? key : "color-density"));
  }
}

LoadedScene read_own_format(const Document& document, const std::filesystem::path& folder,
                            Paths& files_read) {
  Scene scene;
  const auto apply = [&](const Entry& entry) {
    document.read(entry, [&](std::string_view text) {
      if (entry.key == "palette") {
        scene.palette = load_palette(trim(text), folder, files_read);
      } else {
        refuse_fit(entry.key, text);
        set_scene_value(scene, entry.key, text);
      }
    });
  };
  // A later recipe explains any unknown keys, so it is the error to report.
  if (const Entry* recipe = document.find("recipe")) apply(*recipe);
  for (const Entry& entry : document.entries) apply(entry);
  return {scene, {}};
}

/// A file with one of these is ours, so a stray `imag` in it is an error and not a new format.
bool has_own_keys(const Document& document) {
  constexpr std::array keys{"recipe", "re", "im", "center", "size", "width", "height", "flip"};
  return std::any_of(keys.begin(), keys.end(),
                     [&](const char* key) { return document.find(key) != nullptr; });
}

LoadedScene parse_any_format(std::string_view bytes, std::string_view origin,
                             const std::filesystem::path& folder, Paths& files_read,
                             std::string_view entry = {}) {
  const std::string text = normalize_text(bytes);
  if (text.find('\0') != std::string::npos) {
    throw InputError(fmt::format("{} is neither a scene's text nor a PNG file", origin));
  }
  const bool has_keys = has_key_lines(text);
  if (!has_keys && is_par_file(text)) {
    return read_fractint(parse_par_entry(text, origin, entry, ParUse::scene), folder, files_read);
  }
  refuse_entry_name(origin, entry);
  if (has_keys) {
    const Document lines = parse_key_lines(text, origin);
    return is_imagina(text, lines) ? read_imagina(lines) : read_kalles_fraktaler(lines);
  }

  const Document document = parse_toml(text, origin);
  if (document.entries.empty()) throw InputError(fmt::format("{} holds no scene", origin));
  if (!has_own_keys(document)) {
    if (is_rust_fractal(document)) return read_rust_fractal(document);
    if (is_fraktaler3(document) && document.find("zoom") == nullptr) {
      return read_fraktaler3(document);
    }
  }
  return read_own_format(document, folder, files_read);
}

/// Whether a line of the text begins as only a fractal program's parameters do.
bool has_parameter_lines(std::string_view bytes) {
  std::string text = '\n' + lowercase(normalize_text(bytes));
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
  const auto has = [&](const char* start) { return text.find(start) != std::string::npos; };
  return (has("\nre:") && has("\nim:")) || has("\nfractaltype:") || has("\nlocation.real=") ||
         has("\n[location]") || has("\nprogram=\"fraktaler-3\"");
}

/// Any program may leave a comment, such as "quality = 90" or "Re: your photo", so a fault in one
/// counts only if it was meant as parameters.
std::optional<LoadedScene> parse_comment(std::string_view comment, const std::string& origin,
                                         const std::filesystem::path& folder, Paths& files_read) {
  try {
    return parse_any_format(comment, origin + " (Comment)", folder, files_read);
  } catch (const InputError&) {
    if (has_parameter_lines(comment)) throw;
    return {};
  }
}

}  // namespace

LoadedScene parse_scene(std::string_view text, std::string_view origin) {
  Paths files_read;
  return parse_any_format(text, origin, {}, files_read);
}

LoadedScene load_scene(const PngNotes& notes, const std::filesystem::path& file,
                       Paths& files_read) {
  files_read.push_back(file);
  const std::string origin = path_to_utf8(file);
  if (const std::optional<std::string> text = notes.texts.find(scene_keyword)) {
    return parse_any_format(*text, origin, file.parent_path(), files_read);
  }
  std::optional<LoadedScene> loaded = parse_comment(notes.texts.find("Comment").value_or(""),
                                                    origin, file.parent_path(), files_read);
  if (!loaded) throw PngWithoutScene(fmt::format("{} is a PNG that holds no scene", origin));
  // The text may give another size, such as a window's, or none.
  loaded->scene.width = notes.size.width;
  loaded->scene.height = notes.size.height;
  return *loaded;
}

LoadedScene load_scene(InputFile input, const EntryPath& path, Paths& files_read) {
  const auto& [file, entry] = path;
  if (is_png(input)) {
    refuse_entry_name(input.name(), entry);
    return load_scene(read_png_notes(std::move(input)), file, files_read);
  }
  files_read.push_back(file);
  const std::string_view bytes = input.view(0, max_text_file_bytes + 1);
  check_text_file_size(file, bytes.size());
  return parse_any_format(bytes, input.name(), file.parent_path(), files_read, entry);
}

LoadedScene load_scene(const std::filesystem::path& file, Paths& files_read) {
  const EntryPath path = split_entry_path(file);
  return load_scene(InputFile(path.file), path, files_read);
}

LoadedScene load_scene(const std::filesystem::path& file) {
  Paths files_read;
  return load_scene(file, files_read);
}

}  // namespace samebrot
