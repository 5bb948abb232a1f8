// What the calls on loaded code share.
#pragma once

#include <string>

#include "api/call.hpp"

namespace samebrot::device::api {

/// A module if it has a context, and otherwise a library.
Handle load_image(Call& call, std::string image, const std::string& options, Context* context);
const void* kernel_handle(Device& device, Handle module, const std::string& symbol);

}  // namespace samebrot::device::api
