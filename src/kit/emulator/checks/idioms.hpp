// Code that breaks a rule by the letter, and is right on every GPU.
#pragma once

#include "checks/tally.hpp"

namespace samebrot::checks {

bool is_harmless(const KernelSites& kernel, const Tally::Key& found);

}  // namespace samebrot::checks
