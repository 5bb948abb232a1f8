// Tells listeners of the loads and stores that the host's code makes.
#pragma once

#include <vector>

#include "machine/native.hpp"

namespace samebrot::machine {

/// The host's code calls these, and gives up if they return false. Nothing has been told then.
/// Loads have been made, and their results have yet to be kept. A store has been checked, and its
/// operands are in the frame.
bool hear_loads(NativeLink* link, const std::vector<NativeCode::Heard>* loads) noexcept;
bool hear_store(NativeLink* link, const std::vector<NativeCode::Heard>* store) noexcept;

}  // namespace samebrot::machine
