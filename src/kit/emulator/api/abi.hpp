// The types and numbers of CUDA's runtime API, under CUDA's names, so that no toolkit is needed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/errors.hpp"

namespace samebrot::device::api {

enum cudaMemcpyKind : int {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

enum cudaMemoryType : int {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged,
};

enum cudaMemLocationType : int {
  cudaMemLocationTypeDevice = 1,
  cudaMemLocationTypeHost = 2,
  cudaMemLocationTypeHostNumaCurrent = 4,
};

enum cudaMemoryAdvise : int {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};

enum cudaMemRangeAttribute : int {
  cudaMemRangeAttributeReadMostly = 1,
  cudaMemRangeAttributePreferredLocation,
  cudaMemRangeAttributeAccessedBy,
  cudaMemRangeAttributeLastPrefetchLocation,
  cudaMemRangeAttributePreferredLocationType,
  cudaMemRangeAttributePreferredLocationId,
  cudaMemRangeAttributeLastPrefetchLocationType,
  cudaMemRangeAttributeLastPrefetchLocationId,
};

enum cudaMemPoolAttr : int {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic,
  cudaMemPoolReuseAllowInternalDependencies,
  cudaMemPoolAttrReleaseThreshold,
  cudaMemPoolAttrReservedMemCurrent,
  cudaMemPoolAttrReservedMemHigh,
  cudaMemPoolAttrUsedMemCurrent,
  cudaMemPoolAttrUsedMemHigh,
};

enum cudaFuncAttribute : int {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeClusterDimMustBeSet = 10,
  cudaFuncAttributeRequiredClusterWidth = 11,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
  cudaFuncAttributeClusterSchedulingPolicyPreference = 15,
};

enum cudaLaunchAttributeID : int {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeAccessPolicyWindow = 1,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeSynchronizationPolicy = 3,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributeProgrammaticEvent = 7,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributeMemSyncDomainMap = 9,
  cudaLaunchAttributeMemSyncDomain = 10,
  cudaLaunchAttributeLaunchCompletionEvent = 12,
};

// CUDA has macros for most of these, so they cannot bear its names.
inline constexpr unsigned attach_global = 1, attach_host = 2, attach_single = 4;
inline constexpr unsigned host_portable = 1, host_mapped = 2, host_alloc_flags = 7,
                          host_register_flags = 15;
inline constexpr unsigned stream_flags = 1, event_without_timing = 2, event_between_processes = 4,
                          event_flags = 7, external_event = 1;
inline constexpr unsigned schedule_flags = 7, device_maps_host = 8, device_flags = 0xff;
// Launch attributes that CUDA 12.0 has no names for.
inline constexpr int updatable_node_attribute = 13, carveout_attribute = 14,
                     nvlink_scheduling_attribute = 16;
inline constexpr int cpu_device = -1, no_device = -2;
inline constexpr int pinned_allocation = 1, read_write_access = 3;
inline constexpr int read_in_stream_order = 1, read_during_call = 2, read_at_any_time = 3;
inline constexpr int most_cache_config = 3, four_byte_banks = 1, most_bank_config = 2;

using cudaHostFn_t = void (*)(void*);
using cudaStreamCallback_t = void (*)(Handle, cudaError, void*);

struct dim3 {
  unsigned x, y, z;
};

struct cudaExtent {
  std::size_t width, height, depth;
};

struct cudaPos {
  std::size_t x, y, z;
};

struct cudaPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};

struct cudaMemcpy3DParms {
  Handle srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  Handle dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

struct cudaChannelFormatDesc {
  int x, y, z, w, f;
};

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

struct cudaMemcpyAttributes {
  int srcAccessOrder;
  cudaMemLocation srcLocHint, dstLocHint;
  unsigned flags;
};

struct cudaMemAccessDesc {
  cudaMemLocation location;
  int flags;
};

/// Each of those by which processes share memory or an event.
struct IpcHandle {
  std::array<char, 64> reserved;
};

struct cudaMemPoolProps {
  int allocType, handleTypes;
  cudaMemLocation location;
  void* win32SecurityAttributes;
  std::size_t maxSize;
  std::array<unsigned char, 56> reserved;
};

// These two end in reserved bytes, which are left alone.
struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  const void *devicePointer, *hostPointer;
};

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout, clusterDimMustBeSet;
  int requiredClusterWidth, requiredClusterHeight, requiredClusterDepth;
  int clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
};

union cudaLaunchAttributeValue {
  std::array<char, 64> pad;
  int cooperative, priority, programmaticStreamSerializationAllowed;
  dim3 clusterDim;
  Handle event;
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  std::size_t dynamicSmemBytes;
  Handle stream;
  const cudaLaunchAttribute* attrs = nullptr;
  unsigned numAttrs = 0;
};

}  // namespace samebrot::device::api
