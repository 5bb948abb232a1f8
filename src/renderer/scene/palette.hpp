// Colours and palettes as text.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/scene.hpp"

namespace samebrot {

inline constexpr std::size_t max_palette_colors = 4096;
inline constexpr std::size_t fractint_colors = 256;

/// Reads "#rrggbb". Throws InputError naming `key`.
Rgb parse_color(std::string_view text, std::string_view key);
std::string format_color(Rgb color);

/// Throws InputError unless the palette has from 1 to max_palette_colors colours.
void check_palette_size(std::size_t colors, std::string_view key);

/// Reads the text of a Fractint .map file. `origin` names it in errors.
Palette parse_fractint_map(std::string_view text, std::string_view origin);

/// The palette in a map, a location file of any known format, or a PNG that holds one. Adds the
/// files that it opens to `files_read`.
Palette read_palette_file(const std::filesystem::path& file,
                          std::vector<std::filesystem::path>& files_read);

/// As the public load_palette, with a relative path starting at `folder`. Adds the file, if
/// the palette is one, to `files_read`.
Palette load_palette(std::string_view name_or_file, const std::filesystem::path& folder,
                     std::vector<std::filesystem::path>& files_read);

}  // namespace samebrot
