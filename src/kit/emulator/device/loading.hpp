// Code that the program loads as it runs: PTX, a fatbin, or what NVRTC or the driver's linker made.
#pragma once

#include <string>
#include <string_view>

#include "device/images.hpp"

namespace samebrot::device {

/// What stands before each object of a link. Its options for ptxas end the line.
inline constexpr std::string_view link_seam = "\n// Linked with:";

/// A copy of the image that starts there, whose own bytes say how long it is.
std::string copy_image(const void* start);

/// It points into `image` and `options`. Throws InputError for a damaged one.
CardCode choose_loaded_code(const std::string& image, const std::string& options);

}  // namespace samebrot::device
