// The types and numbers of CUDA's API for arrays and textures, as in abi.hpp.
#pragma once

#include "api/abi.hpp"

namespace samebrot::device::api {

enum cudaResourceType : int {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D,
};

inline constexpr unsigned array_has_layers = 1, array_is_surface = 2, array_is_cube = 4,
                          array_gathers = 8;

struct cudaResourceDesc {
  cudaResourceType resType;
  /// An array's handle, or else the memory.
  void* start;
  cudaChannelFormatDesc desc;
  /// A buffer's bytes; or the width, the height and the pitch.
  std::array<std::size_t, 3> sizes;
};

struct cudaTextureDesc {
  std::array<int, 3> addressMode;
  int filterMode, readMode, sRGB;
  std::array<std::uint32_t, 4> borderColor;
  int normalizedCoords;
  unsigned maxAnisotropy;
  int mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  int disableTrilinearOptimization, seamlessCubemap;
};

/// The driver's is the same.
struct cudaResourceViewDesc {
  int format;
  std::size_t width, height, depth;
  unsigned firstMipmapLevel, lastMipmapLevel, firstLayer, lastLayer;
};

struct cudaMemcpy3DPeerParms {
  struct Side {
    Handle array;
    cudaPos position;
    cudaPitchedPtr memory;
    int device;
  } from, to;
  cudaExtent extent;
};

}  // namespace samebrot::device::api
