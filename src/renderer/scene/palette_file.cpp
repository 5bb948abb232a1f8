// The palette in a file of any known format. Its view and formula do not matter.
#include <fmt/format.h>

#include <utility>

#include "image/png_reader.hpp"
#include "scene/import.hpp"
#include "scene/palette.hpp"
#include "scene/par_file.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

/// The first that is neither blank nor a comment.
std::string_view first_line(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trim(take_until(text, '\n'));
    if (!line.empty() && !line.starts_with('#') && !line.starts_with(';')) return line;
  }
  return {};
}

/// A map's notes may look like any other format, but it starts with a number.
bool starts_as_map(std::string_view text) {
  const std::string_view line = first_line(text);
  return line.find_first_of("0123456789") == 0 && line.find('{') == std::string_view::npos;
}

Palette toml_palette(const Document& document, const fs::path& folder,
                     std::vector<fs::path>& files_read) {
  const Entry* entry = document.find("palette");
  if (entry == nullptr) return {};
  if (entry->value.find_first_not_of("0123456789,.+- ") == std::string::npos) {
    return rust_fractal_palette(document);
  }
  return document.read(
      *entry, [&](std::string_view text) { return load_palette(trim(text), folder, files_read); });
}

/// Empty if the text has none.
Palette parse_palette(std::string_view bytes, const EntryPath& path, bool may_be_map,
                      std::vector<fs::path>& files_read) {
  const std::string origin = path_to_utf8(path.file);
  const fs::path folder = path.file.parent_path();
  const std::string text = normalize_text(bytes);
  const bool is_map = may_be_map && starts_as_map(text);
  const bool has_keys = !is_map && has_key_lines(text);
  if (!is_map && !has_keys && is_par_file(text)) {
    return fractint_palette(parse_par_entry(text, origin, path.entry, ParUse::palette), folder,
                            files_read);
  }
  refuse_entry_name(origin, path.entry);
  if (has_keys) return kalles_fraktaler_palette(parse_key_lines(text, origin));
  if (!is_map && first_line(text).find_first_of("=[") != std::string_view::npos) {
    return toml_palette(parse_toml(text, origin), folder, files_read);
  }
  return may_be_map ? parse_fractint_map(bytes, origin) : Palette();
}

}  // namespace

Palette read_palette_file(const fs::path& file, std::vector<fs::path>& files_read) {
  constexpr std::size_t most_files = 6;
  if (files_read.size() >= most_files) {
    throw InputError("palette: too many files each name another as their palette");
  }
  const EntryPath path = split_entry_path(file);
  files_read.push_back(path.file);
  InputFile input(path.file);
  Palette palette;
  if (is_png(input)) {
    const PngNotes notes = read_png_notes(std::move(input));
    const std::string text =
        notes.texts.find(scene_keyword).value_or(notes.texts.find("Comment").value_or(""));
    palette = parse_palette(text, path, false, files_read);
  } else {
    const std::string_view bytes = input.view(0, max_text_file_bytes + 1);
    check_text_file_size(path.file, bytes.size());
    palette = parse_palette(bytes, path, true, files_read);
  }
  if (palette.empty()) throw InputError(fmt::format("{} holds no palette", path_to_utf8(file)));
  return palette;
}

}  // namespace samebrot
