// What a texture object or a surface object stands for.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "machine/memory.hpp"

namespace samebrot::machine {

struct TexelFormat {
  /// Numbered as CUDA does it.
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, floating };

  [[nodiscard]] unsigned bytes() const { return channels * bits / 8; }

  Kind kind = Kind::floating;
  unsigned channels = 1, bits = 32;
};

/// Texels in rows, and rows in slices. A layer, and each face of a cube, is a slice.
struct Image {
  [[nodiscard]] Address slice_pitch() const { return pitch * size[1]; }

  Address first = 0, pitch = 0;
  std::array<std::uint32_t, 3> size{1, 1, 1};
};

struct Texture {
  enum class Shape : std::uint8_t { buffer, flat, solid, cube };
  /// What lies outside, numbered as CUDA does it.
  enum class Edge : std::uint8_t { wrap, clamp, mirror, border };

  /// More than one only for a mipmap.
  std::vector<Image> levels;
  TexelFormat format;
  Shape shape = Shape::flat;
  /// A line that has no layers is a plane of one row, with an edge above and below it.
  bool has_rows = true;
  /// What a kernel that asks is told.
  std::array<std::uint32_t, 3> told_size{};
  bool is_surface = false;
  /// Only its kernels know the object.
  unsigned gpu = 0;

  std::array<Edge, 3> edges{};
  bool filters = false, filters_levels = false, is_anisotropic = false, is_seamless = false;
  /// Whether coordinates, and integer texels, are fractions.
  bool has_unit_coordinates = false, has_unit_values = false;
  bool is_srgb = false;
  /// As floats, or as integers where those are read as they are.
  std::array<std::uint32_t, 4> border{};
  float level_bias = 0, least_level = 0, most_level = 0;
};

/// By their handles. Any thread may call any function.
class Textures {
 public:
  /// Takes the lowest handle that is free, from 1, as a GPU does.
  std::uint64_t add(Texture texture) {
    const std::scoped_lock lock(mutex_);
    while (all_.contains(next_)) ++next_;
    all_[next_] = std::make_shared<Texture>(std::move(texture));
    return next_;
  }
  void remove(std::uint64_t handle) {
    const std::scoped_lock lock(mutex_);
    if (all_.erase(handle) != 0) next_ = std::min(next_, handle);
  }
  /// Null if there is none.
  [[nodiscard]] std::shared_ptr<const Texture> find(std::uint64_t handle) const {
    const std::scoped_lock lock(mutex_);
    const auto found = all_.find(handle);
    return found == all_.end() ? nullptr : found->second;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const Texture>> all_;
  std::uint64_t next_ = 1;
};

}  // namespace samebrot::machine
