// Makes the commands that copy and fill, for a stream or for a graph. Each throws Failure where
// CUDA would refuse the arguments, and takes anything for no bytes.
#pragma once

#include "api/call.hpp"
#include "api/driver_abi.hpp"

namespace samebrot::device::api {

bool is_empty(const Size& size);

Copy copy_between(const Device& device, Box to, Box from, Size size, cudaMemcpyKind kind);
Copy copy_of(Device& device, const CUDA_MEMCPY3D& given);
Copy copy_of(Device& device, void* to, const void* from, std::size_t size, cudaMemcpyKind kind);
Copy copy_of(Device& device, const cudaMemcpy3DParms& given);
Copy copy_to_symbol(Device& device, const void* symbol, const void* from, std::size_t size,
                    std::size_t offset, cudaMemcpyKind kind);
Copy copy_from_symbol(Device& device, void* to, const void* symbol, std::size_t size,
                      std::size_t offset, cudaMemcpyKind kind);
Fill fill_of(Device& device, Box to, Size size, unsigned value, unsigned value_bytes = 1);

/// Gives the copy to the stream, and waits as a call of this name does.
void send(Call& call, const Copy& copy, Handle stream);

}  // namespace samebrot::device::api
