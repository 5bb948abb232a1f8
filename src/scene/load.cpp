// Tells a scene file's format from its content, and reads samebrot's own.
#include <fmt/format.h>

#include "image/png_reader.hpp"
#include "samebrot/error.hpp"
#include "samebrot/scene.hpp"
#include "scene/document.hpp"
#include "scene/palette.hpp"
#include "scene/text.hpp"

namespace samebrot {
namespace {

LoadedScene read_own_format(const Document& document, const std::filesystem::path& folder) {
  Scene scene;
  const auto apply = [&](const Entry& entry) {
    document.read(entry, [&](std::string_view text) {
      if (entry.key == "palette") {
        scene.palette = load_palette(trim(text), folder);
      } else {
        set_scene_value(scene, entry.key, text);
      }
    });
  };
  // A later recipe explains any unknown keys, so it is the error to report.
  if (const Entry* recipe = document.find("recipe")) apply(*recipe);
  for (const Entry& entry : document.entries) apply(entry);
  return {scene, {}};
}

LoadedScene parse_any_format(std::string_view bytes, std::string_view origin,
                             const std::filesystem::path& folder) {
  const std::string text = normalize_text(bytes);
  const Document document = parse_toml(text, origin);
  if (document.entries.empty()) throw InputError(fmt::format("{} holds no scene", origin));
  return read_own_format(document, folder);
}

}  // namespace

LoadedScene parse_scene(std::string_view text, std::string_view origin) {
  return parse_any_format(text, origin, {});
}

LoadedScene load_scene(const std::filesystem::path& file) {
  const std::string origin = path_to_utf8(file);
  if (!is_png(file)) return parse_any_format(read_small_file(file), origin, file.parent_path());
  const std::optional<std::string> text = read_png_text(file, {scene_keyword});
  if (!text) throw InputError(fmt::format("{} holds no scene", origin));
  return parse_any_format(*text, origin, file.parent_path());
}

}  // namespace samebrot
