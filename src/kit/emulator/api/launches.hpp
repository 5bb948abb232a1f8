// Makes the command that launches a kernel, for a stream or for a graph.
#pragma once

#include "api/call.hpp"
#include "api/driver_abi.hpp"

namespace samebrot::device::api {

/// With no arguments yet, and not checked against the card.
Launch launch_of(Call& call, Context& context, const void* function, dim3 grid, dim3 block,
                 std::size_t shared_bytes);
/// They come one by one, or else in a buffer that `extra` names.
void pack_arguments(Launch& launch, void* const* arguments, void* const* extra);
cudaLaunchConfig_t config_of(const CUlaunchConfig& given);
void set_attribute(Launch& launch, cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value);

}  // namespace samebrot::device::api
