// Compiles only if the stand-in's declarations match the toolkit's. test_abi.py tries each toolkit.
#include <cuda_runtime_api.h>

#include <utility>

#include "src/kit/emulator/runtime/abi.hpp"
#include "src/kit/emulator/runtime/device.hpp"

namespace ours = samebrot::runtime;

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define SAME_VALUE(name) static_assert(int{ours::name} == static_cast<int>(name))
#define SAME_SIZE(type) static_assert(sizeof(ours::type) == sizeof(type))
#define SAME_PLACE(our_type, our_field, type, field)                      \
  static_assert(offsetof(our_type, our_field) == offsetof(type, field) && \
                sizeof(std::declval<our_type>().our_field) == sizeof(std::declval<type>().field))
#define SAME_FIELD(type, field) SAME_PLACE(ours::type, field, type, field)

#if CUDART_VERSION >= 13000
using Properties = ours::Properties13;
#define SAMEBROT_ONLY_12(...)
#define SAMEBROT_ONLY_13 SAMEBROT_BOTH
#else
using Properties = ours::Properties12;
#define SAMEBROT_ONLY_12 SAMEBROT_BOTH
#define SAMEBROT_ONLY_13(...)
#endif

static_assert(sizeof(Properties) == sizeof(cudaDeviceProp));
SAME_PLACE(Properties, names.name, cudaDeviceProp, name);
SAME_PLACE(Properties, names.uuid, cudaDeviceProp, uuid);
SAME_PLACE(Properties, names.luid, cudaDeviceProp, luid);
SAME_PLACE(Properties, names.luidDeviceNodeMask, cudaDeviceProp, luidDeviceNodeMask);
#define SAMEBROT_BOTH(type, field, ...) SAME_PLACE(Properties, field, cudaDeviceProp, field);
#include "src/kit/emulator/runtime/properties.inc"
#undef SAMEBROT_BOTH
#define SAMEBROT_BOTH(name, number, value) static_assert(cudaDevAttr##name == number);
#include "src/kit/emulator/runtime/attributes.inc"

SAME_VALUE(cudaSuccess);
SAME_VALUE(cudaErrorInvalidValue);
SAME_VALUE(cudaErrorMemoryAllocation);
SAME_VALUE(cudaErrorInitializationError);
SAME_VALUE(cudaErrorInvalidConfiguration);
SAME_VALUE(cudaErrorInvalidPitchValue);
SAME_VALUE(cudaErrorInvalidSymbol);
SAME_VALUE(cudaErrorInvalidMemcpyDirection);
SAME_VALUE(cudaErrorDevicesUnavailable);
SAME_VALUE(cudaErrorMissingConfiguration);
SAME_VALUE(cudaErrorInvalidDeviceFunction);
SAME_VALUE(cudaErrorNoDevice);
SAME_VALUE(cudaErrorInvalidDevice);
SAME_VALUE(cudaErrorUnsupportedLimit);
SAME_VALUE(cudaErrorPeerAccessUnsupported);
SAME_VALUE(cudaErrorInvalidResourceHandle);
SAME_VALUE(cudaErrorPeerAccessNotEnabled);
SAME_VALUE(cudaErrorAssert);
SAME_VALUE(cudaErrorHostMemoryAlreadyRegistered);
SAME_VALUE(cudaErrorHostMemoryNotRegistered);
SAME_VALUE(cudaErrorLaunchFailure);
SAME_VALUE(cudaErrorCooperativeLaunchTooLarge);
SAME_VALUE(cudaErrorNoKernelImageForDevice);
SAME_VALUE(cudaErrorSymbolNotFound);
SAME_VALUE(cudaErrorIllegalAddress);
SAME_VALUE(cudaErrorLaunchOutOfResources);
SAME_VALUE(cudaErrorNotSupported);
SAME_VALUE(cudaErrorInvalidClusterSize);

SAME_VALUE(cudaMemcpyHostToHost);
SAME_VALUE(cudaMemcpyHostToDevice);
SAME_VALUE(cudaMemcpyDeviceToHost);
SAME_VALUE(cudaMemcpyDeviceToDevice);
SAME_VALUE(cudaMemcpyDefault);

SAME_VALUE(cudaMemoryTypeUnregistered);
SAME_VALUE(cudaMemoryTypeHost);
SAME_VALUE(cudaMemoryTypeDevice);
SAME_VALUE(cudaMemoryTypeManaged);

SAME_VALUE(cudaMemLocationTypeDevice);
SAME_VALUE(cudaMemLocationTypeHost);
SAME_VALUE(cudaMemLocationTypeHostNumaCurrent);

SAME_VALUE(cudaMemAdviseSetReadMostly);
SAME_VALUE(cudaMemAdviseSetPreferredLocation);
SAME_VALUE(cudaMemAdviseSetAccessedBy);
SAME_VALUE(cudaMemAdviseUnsetAccessedBy);

SAME_VALUE(cudaMemPoolReuseFollowEventDependencies);
SAME_VALUE(cudaMemPoolReuseAllowOpportunistic);
SAME_VALUE(cudaMemPoolReuseAllowInternalDependencies);
SAME_VALUE(cudaMemPoolAttrReleaseThreshold);
SAME_VALUE(cudaMemPoolAttrReservedMemCurrent);
SAME_VALUE(cudaMemPoolAttrReservedMemHigh);
SAME_VALUE(cudaMemPoolAttrUsedMemCurrent);
SAME_VALUE(cudaMemPoolAttrUsedMemHigh);

SAME_VALUE(cudaLimitStackSize);
SAME_VALUE(cudaLimitPrintfFifoSize);
SAME_VALUE(cudaLimitMallocHeapSize);
SAME_VALUE(cudaLimitDevRuntimeSyncDepth);
SAME_VALUE(cudaLimitDevRuntimePendingLaunchCount);
SAME_VALUE(cudaLimitMaxL2FetchGranularity);
SAME_VALUE(cudaLimitPersistingL2CacheSize);

SAME_VALUE(cudaFuncAttributeMaxDynamicSharedMemorySize);
SAME_VALUE(cudaFuncAttributePreferredSharedMemoryCarveout);
SAME_VALUE(cudaFuncAttributeClusterDimMustBeSet);
SAME_VALUE(cudaFuncAttributeNonPortableClusterSizeAllowed);
SAME_VALUE(cudaFuncAttributeClusterSchedulingPolicyPreference);

SAME_VALUE(cudaLaunchAttributeIgnore);
SAME_VALUE(cudaLaunchAttributeCooperative);
SAME_VALUE(cudaLaunchAttributeClusterDimension);
SAME_VALUE(cudaLaunchAttributeProgrammaticEvent);
SAME_VALUE(cudaLaunchAttributeLaunchCompletionEvent);

SAME_SIZE(dim3);
SAME_FIELD(dim3, x);
SAME_FIELD(dim3, y);
SAME_FIELD(dim3, z);

SAME_SIZE(cudaExtent);
SAME_FIELD(cudaExtent, width);
SAME_FIELD(cudaExtent, height);
SAME_FIELD(cudaExtent, depth);

SAME_SIZE(cudaPos);
SAME_FIELD(cudaPos, x);
SAME_FIELD(cudaPos, y);
SAME_FIELD(cudaPos, z);

SAME_SIZE(cudaPitchedPtr);
SAME_FIELD(cudaPitchedPtr, ptr);
SAME_FIELD(cudaPitchedPtr, pitch);
SAME_FIELD(cudaPitchedPtr, xsize);
SAME_FIELD(cudaPitchedPtr, ysize);

SAME_SIZE(cudaMemcpy3DParms);
SAME_FIELD(cudaMemcpy3DParms, srcArray);
SAME_FIELD(cudaMemcpy3DParms, srcPos);
SAME_FIELD(cudaMemcpy3DParms, srcPtr);
SAME_FIELD(cudaMemcpy3DParms, dstArray);
SAME_FIELD(cudaMemcpy3DParms, dstPos);
SAME_FIELD(cudaMemcpy3DParms, dstPtr);
SAME_FIELD(cudaMemcpy3DParms, extent);
SAME_FIELD(cudaMemcpy3DParms, kind);

SAME_SIZE(cudaMemLocation);
SAME_FIELD(cudaMemLocation, type);
SAME_FIELD(cudaMemLocation, id);

SAME_SIZE(cudaMemAccessDesc);
SAME_FIELD(cudaMemAccessDesc, location);
SAME_FIELD(cudaMemAccessDesc, flags);

SAME_FIELD(cudaMemPoolProps, allocType);
SAME_FIELD(cudaMemPoolProps, handleTypes);
SAME_FIELD(cudaMemPoolProps, location);

SAME_FIELD(cudaPointerAttributes, type);
SAME_FIELD(cudaPointerAttributes, device);
SAME_FIELD(cudaPointerAttributes, devicePointer);
SAME_FIELD(cudaPointerAttributes, hostPointer);

SAME_FIELD(cudaFuncAttributes, sharedSizeBytes);
SAME_FIELD(cudaFuncAttributes, constSizeBytes);
SAME_FIELD(cudaFuncAttributes, localSizeBytes);
SAME_FIELD(cudaFuncAttributes, maxThreadsPerBlock);
SAME_FIELD(cudaFuncAttributes, numRegs);
SAME_FIELD(cudaFuncAttributes, ptxVersion);
SAME_FIELD(cudaFuncAttributes, binaryVersion);
SAME_FIELD(cudaFuncAttributes, cacheModeCA);
SAME_FIELD(cudaFuncAttributes, maxDynamicSharedSizeBytes);
SAME_FIELD(cudaFuncAttributes, preferredShmemCarveout);
SAME_FIELD(cudaFuncAttributes, clusterDimMustBeSet);
SAME_FIELD(cudaFuncAttributes, requiredClusterWidth);
SAME_FIELD(cudaFuncAttributes, requiredClusterHeight);
SAME_FIELD(cudaFuncAttributes, requiredClusterDepth);
SAME_FIELD(cudaFuncAttributes, clusterSchedulingPolicyPreference);
SAME_FIELD(cudaFuncAttributes, nonPortableClusterSizeAllowed);

SAME_SIZE(cudaLaunchAttribute);
SAME_FIELD(cudaLaunchAttribute, id);
SAME_FIELD(cudaLaunchAttribute, val);

SAME_SIZE(cudaLaunchConfig_t);
SAME_FIELD(cudaLaunchConfig_t, gridDim);
SAME_FIELD(cudaLaunchConfig_t, blockDim);
SAME_FIELD(cudaLaunchConfig_t, dynamicSmemBytes);
SAME_FIELD(cudaLaunchConfig_t, stream);
SAME_FIELD(cudaLaunchConfig_t, attrs);
SAME_FIELD(cudaLaunchConfig_t, numAttrs);

SAME_FIELD(cudaLaunchAttributeValue, cooperative);
SAME_FIELD(cudaLaunchAttributeValue, clusterDim);
SAME_PLACE(ours::cudaLaunchAttributeValue, event, cudaLaunchAttributeValue,
           programmaticEvent.event);
SAME_PLACE(ours::cudaLaunchAttributeValue, event, cudaLaunchAttributeValue,
           launchCompletionEvent.event);
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

static_assert(ours::attach_global == cudaMemAttachGlobal);
static_assert(ours::attach_host == cudaMemAttachHost);
static_assert(ours::attach_single == cudaMemAttachSingle);
static_assert(ours::host_mapped == cudaHostAllocMapped);
static_assert(ours::host_alloc_flags ==
              (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
static_assert(ours::host_register_flags == (cudaHostRegisterPortable | cudaHostRegisterMapped |
                                            cudaHostRegisterIoMemory | cudaHostRegisterReadOnly));
static_assert(ours::stream_flags == cudaStreamNonBlocking);
static_assert(ours::event_without_timing == cudaEventDisableTiming);
static_assert(ours::event_flags ==
              (cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
static_assert(ours::schedule_flags == cudaDeviceScheduleMask);
static_assert(ours::device_maps_host == cudaDeviceMapHost);
static_assert(ours::device_flags == cudaDeviceMask);
static_assert(ours::cpu_device == cudaCpuDeviceId);
static_assert(ours::no_device == cudaInvalidDeviceId);
static_assert(ours::pinned_allocation == cudaMemAllocationTypePinned);
static_assert(ours::read_write_access == cudaMemAccessFlagsProtReadWrite);
static_assert(ours::most_cache_config == cudaFuncCachePreferEqual);
static_assert(ours::four_byte_banks == cudaSharedMemBankSizeFourByte);
static_assert(ours::most_bank_config == cudaSharedMemBankSizeEightByte);
