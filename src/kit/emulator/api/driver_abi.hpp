// The types of CUDA's driver API that the runtime has no twin for, as in abi.hpp.
#pragma once

#include "api/graph_abi.hpp"
#include "api/texture_abi.hpp"

namespace samebrot::device::api {

enum CUmemorytype : int {
  no_memory_type,
  CU_MEMORYTYPE_HOST,
  CU_MEMORYTYPE_DEVICE,
  CU_MEMORYTYPE_ARRAY,
  CU_MEMORYTYPE_UNIFIED
};

/// One side of each of the three structs below. They do not name their sides.
struct Side2D {
  std::size_t x, y;
  CUmemorytype type;
  void *host, *device;
  Handle array;
  std::size_t pitch;
};

struct Side3D {
  std::size_t x, y, z, level;
  CUmemorytype type;
  void *host, *device;
  Handle array, context;
  std::size_t pitch, height;
};

struct CUDA_MEMCPY2D {
  Side2D from, to;
  std::size_t WidthInBytes, Height;
};

/// CUDA_MEMCPY3D_PEER is the same.
struct CUDA_MEMCPY3D {
  Side3D from, to;
  std::size_t WidthInBytes, Height, Depth;
};

inline CUDA_MEMCPY3D in_three_axes(const CUDA_MEMCPY2D& given) {
  const auto side = [](const Side2D& flat) {
    return Side3D{flat.x,     flat.y,       0,          0, flat.type, flat.host, flat.device,
                  flat.array, Handle::none, flat.pitch, 0};
  };
  return {side(given.from), side(given.to), given.WidthInBytes, given.Height, 1};
}

struct CUlaunchConfig {
  dim3 grid, block;
  unsigned sharedMemBytes;
  Handle hStream;
  const cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

struct CUDA_KERNEL_NODE_PARAMS {
  cudaKernelNodeParams common;
  const void* kern;
  Handle ctx;
};

struct CUDA_MEMCPY_NODE_PARAMS {
  int flags, reserved;
  Handle copyCtx;
  CUDA_MEMCPY3D copyParams;
};

struct CUmemAllocationProp {
  int type, requestedHandleTypes;
  cudaMemLocation location;
  void* win32HandleMetaData;
  std::array<unsigned char, 8> allocFlags;
};

struct CUDA_ARRAY_DESCRIPTOR {
  std::size_t Width, Height;
  int Format;
  unsigned NumChannels;
};

struct CUDA_ARRAY3D_DESCRIPTOR {
  std::size_t Width, Height, Depth;
  int Format;
  unsigned NumChannels, Flags;
};

struct CUDA_RESOURCE_DESC {
  cudaResourceType resType;
  /// An array's handle, or else the memory.
  void* start;
  int format;
  unsigned numChannels;
  /// A buffer's bytes; or the width, the height and the pitch.
  std::array<std::size_t, 3> sizes;
};

struct CUDA_TEXTURE_DESC {
  std::array<int, 3> addressMode;
  int filterMode;
  unsigned flags, maxAnisotropy;
  int mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  std::array<std::uint32_t, 4> borderColor;
};

union CUstreamBatchMemOpParams {
  struct {
    int operation;
    void* address;
    std::uint64_t value;
    unsigned flags;
  } onValue;
  std::array<std::uint64_t, 6> pad;
};

using Address = std::uint64_t;
using SharedBytesOf = std::size_t (*)(int threads);

/// cuBLAS counts in int, or in 64 bits where a name ends in _64.
using Count = std::int64_t;

}  // namespace samebrot::device::api
