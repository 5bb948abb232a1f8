// Turns one system call to the view.
#pragma once

#include "view/tracee.hpp"
#include "view/view.hpp"

namespace samebrot::view {

/// Changes the call's paths, or answers it. Throws InputError for one that would leave the view.
void redirect(const Call& call, Tracee& tracee, View& view);

}  // namespace samebrot::view
