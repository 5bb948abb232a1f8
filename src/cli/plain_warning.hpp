// Warnings of pictures with nothing to see, which name the flag to try.
#pragma once

#include "cli/tally.hpp"
#include "find/fit.hpp"

namespace samebrot::cli {

/// `tried` says which flags were given already.
void warn_of_plain_picture(const Tally& tally, const Scene& scene, const FitRequest& tried);
void warn_of_plain_frames(const Tally& tally, const Scene& scene, const FitRequest& tried);

}  // namespace samebrot::cli
