// What the device keeps for handles of the program's, beyond streams, events and graphs.
#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "device/errors.hpp"
#include "device/module.hpp"
#include "machine/texture.hpp"

namespace samebrot::device {

struct Context;

/// A CUDA array, or a mipmapped one. Its texels are an allocation, in plain rows.
struct Array {
  Context* context = nullptr;
  machine::TexelFormat format{};
  /// Whether its integers stand for fractions, however they are read.
  bool has_unit_values = false;
  /// As the program gave them, with 0 for an axis that it lacks.
  std::array<std::size_t, 3> extent{};
  unsigned flags = 0;
  machine::Image image{};
  /// The arrays of a mipmapped one, which has no image of its own.
  std::vector<Handle> levels{};
  bool is_level = false;
};

struct TextureObject {
  Context* context = nullptr;
  /// What the program made it from, to be read back.
  std::any description;
};

/// A module, or a library. Only the first belongs to a context.
struct Loaded {
  std::shared_ptr<Module> module;
  Context* context = nullptr;
  /// The address of a name here is the handle of its kernel.
  std::set<std::string> kernels{};
};

/// The objects of a link, as PTX.
struct Link {
  std::string options, text;
};

struct BlasHandle {
  Context* context = nullptr;
  Handle stream = Handle::none;
  /// Its pointer mode, atomics mode, mathematics mode and count of multiprocessors.
  std::array<int, 4> settings{};
};

}  // namespace samebrot::device
