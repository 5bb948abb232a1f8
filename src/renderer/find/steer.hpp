// From one picture to the next: a new centre, and a deeper zoom.
#pragma once

#include <string_view>

#include "samebrot/scene.hpp"

namespace samebrot {

/// Centres `next` on the middle of a pixel of `picture`, to a millionth of either's pixels. `at` is
/// X,Y from the top left. Throws InputError if that is not in the picture.
void center_on_pixel(Scene& next, const Scene& picture, std::string_view at);

/// Multiplies the zoom by the decimal number `factor`.
void zoom_by(Scene& scene, std::string_view factor);

}  // namespace samebrot
