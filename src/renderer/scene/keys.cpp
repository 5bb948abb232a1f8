// The keys of a scene. One table gives each its text form and its limits, so that flags, files and
// validate() cannot disagree.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstddef>
#include <type_traits>

#include "samebrot/error.hpp"
#include "samebrot/scene.hpp"
#include "scene/decimal.hpp"
#include "scene/palette.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// The words for each enumeration, in its order.
constexpr auto words_for(Method /*type*/) { return std::array{"auto", "direct", "perturbation"}; }
constexpr auto words_for(Precision /*type*/) { return std::array{"double", "single"}; }
constexpr auto words_for(Shading /*type*/) { return std::array{"none", "distance"}; }
constexpr auto words_for(ColorScale /*type*/) { return std::array{"sqrt", "linear"}; }
constexpr auto words_for(bool /*type*/) { return std::array{"false", "true"}; }

template <class T>
concept Worded = std::is_enum_v<T> || std::is_same_v<T, bool>;

template <Worded T>
std::string_view word_for(T value) {
  constexpr auto words = words_for(T{});
  const auto index = static_cast<std::size_t>(value);
  return index < words.size() ? words[index] : "?";
}

struct Key {
  std::string_view name;
  /// The range of a number.
  std::string_view least, most;
  void (*read)(Scene&, std::string_view text, const Key&);
  /// The value as TOML; empty if the scene leaves it open.
  std::string (*write)(const Scene&);
};

void read_value(std::string& value, std::string_view text, const Key& key) {
  parse_in_range(text, key.name, key.least, key.most);
  value = text;
}

void read_value(std::uint64_t& value, std::string_view text, const Key& key) {
  value = parse_whole(text, key.name, key.least, key.most);
}

void read_value(std::uint32_t& value, std::string_view text, const Key& key) {
  value = static_cast<std::uint32_t>(parse_whole(text, key.name, key.least, key.most));
}

void read_value(double& value, std::string_view text, const Key& key) {
  value = to_double(parse_in_range(text, key.name, key.least, key.most));
}

void read_value(Rgb& value, std::string_view text, const Key& key) {
  value = parse_color(text, key.name);
}

void read_value(Palette& value, std::string_view text, const Key& /*key*/) {
  value = load_palette(text);
}

template <Worded T>
void read_value(T& value, std::string_view text, const Key& key) {
  constexpr auto words = words_for(T{});
  const std::string word = lowercase(text);
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (word == words[index]) {
      value = static_cast<T>(index);
      return;
    }
  }
  throw InputError(
      fmt::format("{}: {} is not one of {}", key.name, excerpt(text), fmt::join(words, ", ")));
}

template <class T>
void read_value(std::optional<T>& value, std::string_view text, const Key& key) {
  if (lowercase(text) == "auto") {
    value.reset();
    return;
  }
  T given{};
  read_value(given, text, key);
  value = given;
}

std::string write_value(std::string_view value) { return fmt::format("\"{}\"", value); }
std::string write_value(std::uint64_t value) { return fmt::to_string(value); }
std::string write_value(std::uint32_t value) { return fmt::to_string(value); }
/// The shortest digits that read back; equal scenes get equal text, so there is no -0.
std::string write_value(double value) { return value == 0 ? "0" : fmt::format("{}", value); }
std::string write_value(Rgb value) { return write_value(format_color(value)); }

std::string write_value(const Palette& palette) {
  constexpr std::size_t colors_per_line = 8;
  std::string text = "[";
  for (std::size_t index = 0; index < palette.size(); ++index) {
    text += index % colors_per_line == 0 ? "\n  " : " ";
    text += write_value(palette[index]) + ",";
  }
  return text + "\n]";
}

template <Worded T>
std::string write_value(T value) {
  return std::is_enum_v<T> ? write_value(word_for(value)) : std::string(word_for(value));
}

template <class T>
std::string write_value(const std::optional<T>& value) {
  return value ? write_value(*value) : std::string();
}

template <auto member>
constexpr Key key_for(std::string_view name, std::string_view least = {},
                      std::string_view most = {}) {
  return {name, least, most,
          [](Scene& scene, std::string_view text, const Key& key) {
            read_value(scene.*member, text, key);
          },
          [](const Scene& scene) { return write_value(scene.*member); }};
}

constexpr Key recipe_key{
    "recipe",
    {},
    {},
    [](Scene& scene, std::string_view text, const Key& key) {
      if (to_double(parse_decimal(text, key.name)) != 1) {
        throw InputError(fmt::format("recipe: {} is unknown to this version, which has recipe 1",
                                     excerpt(text)));
      }
      scene.recipe = 1;
    },
    [](const Scene& scene) { return write_value(scene.recipe); }};

/// In the order of a written file.
constexpr std::array scene_keys{
    recipe_key,
    key_for<&Scene::re>("re", "-1e6", "1e6"),
    key_for<&Scene::im>("im", "-1e6", "1e6"),
    key_for<&Scene::zoom>("zoom", "1e-6", "1e1000000"),
    key_for<&Scene::width>("width", "1", "1000000"),
    key_for<&Scene::height>("height", "1", "1000000"),
    key_for<&Scene::iterations>("iterations", "1", "1e18"),
    key_for<&Scene::samples>("samples", "1", "16"),
    key_for<&Scene::rotate>("rotate", "-1e9", "1e9"),
    key_for<&Scene::flip>("flip"),
    key_for<&Scene::escape_radius>("escape_radius", "2", "1e9"),
    key_for<&Scene::method>("method"),
    key_for<&Scene::precision>("precision"),
    key_for<&Scene::orbit_bits>("orbit_bits", "128", "4000000"),
    key_for<&Scene::shading>("shading"),
    key_for<&Scene::color_scale>("color_scale"),
    key_for<&Scene::color_density>("color_density", "1e-300", "1e6"),
    key_for<&Scene::color_offset>("color_offset", "-1e9", "1e9"),
    key_for<&Scene::interior_color>("interior_color"),
    key_for<&Scene::palette>("palette"),
};

/// A key that stands for two others.
struct Pair {
  std::string_view name, form, separators, first, second;
};

constexpr std::array pairs{Pair{"center", "RE,IM", ",", "re", "im"},
                           Pair{"size", "WxH", "xX", "width", "height"}};

void set_single_value(Scene& scene, std::string_view name, std::string_view text) {
  std::vector<std::string_view> names;
  for (const Key& key : scene_keys) {
    if (key.name == name) {
      key.read(scene, trim(text), key);
      return;
    }
    names.push_back(key.name);
  }
  throw InputError(
      fmt::format("unknown key {}; the keys are {}", excerpt(name), fmt::join(names, ", ")));
}

}  // namespace

void set_scene_value(Scene& scene, std::string_view key, std::string_view text) {
  for (const Pair& pair : pairs) {
    if (pair.name != key) continue;
    const std::size_t split = text.find_first_of(pair.separators);
    if (split == std::string_view::npos || split != text.find_last_of(pair.separators)) {
      throw InputError(fmt::format("{}: {} is not of the form {}", key, excerpt(text), pair.form));
    }
    set_single_value(scene, pair.first, text.substr(0, split));
    set_single_value(scene, pair.second, text.substr(split + 1));
    return;
  }
  set_single_value(scene, key, text);
}

void validate(const Scene& scene) {
  check_palette_size(scene.palette.size(), "palette");
  // A value is valid if its text would be accepted.
  Scene scratch;
  for (const Key& key : scene_keys) {
    if (key.name == "palette") continue;
    std::string text = key.write(scene);
    if (text.empty()) continue;
    if (text.starts_with('"')) text = text.substr(1, text.size() - 2);
    key.read(scratch, text, key);
  }
}

std::string to_toml(const Scene& scene) {
  validate(scene);
  std::string text;
  for (const Key& key : scene_keys) {
    const std::string value = key.write(scene);
    if (!value.empty()) text += fmt::format("{} = {}\n", key.name, value);
  }
  return text;
}

std::string_view to_string(Method method) { return word_for(method); }
std::string_view to_string(Precision precision) { return word_for(precision); }

}  // namespace samebrot
