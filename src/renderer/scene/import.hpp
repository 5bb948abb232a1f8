// Other programs' parameter files, and what their readers share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/scene.hpp"
#include "scene/document.hpp"

namespace samebrot {

/// `document` holds the key lines of `text`.
bool is_imagina(std::string_view text, const Document& document);
LoadedScene read_imagina(const Document& document);

LoadedScene read_kalles_fraktaler(const Document& document);
/// Like the other readers of a palette alone, it gives no colours if the file has none.
Palette kalles_fraktaler_palette(const Document& document);

bool is_fraktaler3(const Document& document);
LoadedScene read_fraktaler3(const Document& document);

bool is_rust_fractal(const Document& document);
LoadedScene read_rust_fractal(const Document& document);
Palette rust_fractal_palette(const Document& document);

/// `document` is one entry of a .par file in `folder`. A map that it names joins `files_read`.
LoadedScene read_fractint(const Document& document, const std::filesystem::path& folder,
                          std::vector<std::filesystem::path>& files_read);
Palette fractint_palette(const Document& document, const std::filesystem::path& folder,
                         std::vector<std::filesystem::path>& files_read);

/// Builds a scene from another program's keys. Messages spell a key as the caller does.
class Import {
 public:
  /// Sign for a scene's `rotate`, given the file's angle.
  enum class Turn : std::uint8_t { same, opposite };

  explicit Import(const Document& document) : document_(document) {}

  Scene scene;

  /// Sets the scene's `our_key` from the file's `key`, or else from `fallback` if there is one.
  void copy(std::string_view key, std::string_view our_key, std::string_view fallback = {});
  void copy_rotation(std::string_view key, Turn turn);

  [[nodiscard]] double number(std::string_view key, double fallback) const;
  /// True for `true` and for any number but 0.
  [[nodiscard]] bool flag(std::string_view key, bool fallback = false) const;
  /// Whether the file gives `key` any value but `usual`, with true as 1 and false as 0. Never
  /// throws.
  [[nodiscard]] bool differs(std::string_view key, double usual) const;
  /// A list of levels from 0 to 255, in threes; empty if the file lacks the key.
  [[nodiscard]] Palette colors(std::string_view key) const;

  /// Throws InputError if `condition` holds: the file's `key` asks for another fractal.
  void refuse_formula_if(bool condition, std::string_view key) const;
  /// The same for a transform, which `name` describes.
  void refuse_transform_if(bool condition, std::string_view key, std::string_view name) const;
  /// Adds `key` to the one warning about colouring, if `condition` holds.
  void lack_coloring_if(bool condition, std::string_view key);
  /// The same for the one warning about other settings that would change the picture.
  void ignore_if(bool condition, std::string_view key);
  /// Names the file's keys that the comma list `known` lacks, and the program whose file this was
  /// taken for. A `*` at the end of an item stands for any text.
  void warn_of_other_keys(std::string_view program, std::string_view known);

  [[nodiscard]] LoadedScene finish() const;

 private:
  [[noreturn]] void refuse(std::string_view key, std::string_view why) const;

  const Document& document_;
  std::vector<std::string> lacking_, ignored_, warnings_;
};

/// A stretch by 2 to this power moves no pixel of the largest image by a whole step. Saved files
/// carry such amounts as rounding noise.
inline constexpr double negligible_stretch = 1e-6;

}  // namespace samebrot
