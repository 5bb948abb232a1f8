// Tells whether a picture is all of nearly one colour. An ordinary one costs it a few pixels.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>

#include "samebrot/scene.hpp"

namespace samebrot {

class PlainWatch {
 public:
  void look_at(Rgb color) {
    constexpr int most_levels = 12;
    if (!first_) first_ = color;
    varied_ = varied_ || std::abs(color.r - first_->r) > most_levels ||
              std::abs(color.g - first_->g) > most_levels ||
              std::abs(color.b - first_->b) > most_levels;
  }

  void look_at(std::span<const std::uint8_t> rgb) {
    for (std::size_t at = 0; at < rgb.size() && !varied_; at += 3) {
      look_at(Rgb{rgb[at], rgb[at + 1], rgb[at + 2]});
    }
  }

  /// The first colour, if all the others were near it.
  [[nodiscard]] std::optional<Rgb> color() const { return varied_ ? std::nullopt : first_; }

 private:
  std::optional<Rgb> first_;
  bool varied_ = false;
};

}  // namespace samebrot
