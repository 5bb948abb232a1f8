// The hazard checks, as one listener of the device.
#pragma once

#include "device/device.hpp"

namespace samebrot::checks {

/// Does what the environment asks for. It must come before the device's first use.
void start(device::Device& device);

}  // namespace samebrot::checks
