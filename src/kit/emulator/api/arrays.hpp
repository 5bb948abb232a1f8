// What the calls on arrays and textures share.
#pragma once

#include "api/call.hpp"
#include "api/texture_abi.hpp"

namespace samebrot::device::api {

/// The driver's name for a format.
struct DriverFormat {
  int format = 0;
  unsigned channels = 0;
};

/// Sets the format of an array that has nothing else yet.
Array array_of(const cudaChannelFormatDesc& channels);
cudaChannelFormatDesc channels_of(DriverFormat format);
DriverFormat driver_format_of(const cudaChannelFormatDesc& channels);
/// One with texels of its own.
const Array& plain_array(const Device& device, Handle array);

}  // namespace samebrot::device::api
