// Tells a flag between two commands from data. A kernel may wait for one that another command sets,
// and the host may copy one out.
#pragma once

#include <span>

#include "checks/claims.hpp"

namespace samebrot::checks {

/// For claims that share bytes. `own` has all those of the reader's command, by their pages.
bool may_signal(const Claim& writer, const Claim& reader, std::span<const Claim> own);

}  // namespace samebrot::checks
