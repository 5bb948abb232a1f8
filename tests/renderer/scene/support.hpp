// What the scene tests share: scratch files, PNGs of every kind, and checks on messages.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/scene.hpp"

namespace samebrot::test {

/// A new folder with a name that is not ASCII, removed with its files at the end.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// Makes any folders on the way.
  std::filesystem::path write(std::string_view name, std::string_view bytes);
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

/// A PNG as another program might write it.
struct PngSample {
  std::uint32_t width = 5, height = 4;
  /// As in the header: 0 grey, 2 RGB, 3 indexed, 4 grey and alpha, 6 RGBA.
  int color_type = 2;
  int bit_depth = 8;
  bool interlaced = false;
  std::function<unsigned(unsigned x, unsigned y, unsigned channel)> sample =
      [](unsigned x, unsigned y, unsigned channel) {
        return (x * 7 + y * 13 + channel * 50) % 256;
      };
  Palette colors;
  /// The alpha of the first `colors`.
  std::vector<std::uint8_t> alphas;

  std::string keyword, text;
  bool text_after_pixels = false;
  bool text_compressed = false;

  [[nodiscard]] std::string encode() const;
};

/// Checks that `action` throws InputError, with a short line that contains `part`.
void check_refusal(const std::function<void()>& action, std::string_view part);
/// The same for scene text, whose origin is "file".
void check_refused(std::string_view text, std::string_view part);

/// Scene text that must give no warning.
Scene parse(std::string_view text);

}  // namespace samebrot::test
