// Compiles only if the stand-in's declarations match the toolkit's. test_abi.py tries each toolkit.
#include <cuda.h>
#include <cuda_runtime_api.h>

#include <utility>

#include "api/driver_abi.hpp"
#include "device/card.hpp"

namespace ours {
// NOLINTBEGIN(google-build-using-namespace)
using namespace samebrot::device;
using namespace samebrot::device::api;
// NOLINTEND(google-build-using-namespace)
}  // namespace ours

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
#include "src/kit/emulator/device/properties.inc"
#undef SAMEBROT_BOTH
#define SAMEBROT_BOTH(name, number, value) static_assert(cudaDevAttr##name == number);
#include "src/kit/emulator/api/attributes.inc"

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
SAME_VALUE(cudaErrorNoKernelImageForDevice);
SAME_VALUE(cudaErrorUnsupportedLimit);
SAME_VALUE(cudaErrorPeerAccessUnsupported);
SAME_VALUE(cudaErrorOperatingSystem);
SAME_VALUE(cudaErrorInvalidResourceHandle);
SAME_VALUE(cudaErrorIllegalState);
SAME_VALUE(cudaErrorLossyQuery);
SAME_VALUE(cudaErrorSymbolNotFound);
SAME_VALUE(cudaErrorNotReady);
SAME_VALUE(cudaErrorIllegalAddress);
SAME_VALUE(cudaErrorLaunchOutOfResources);
SAME_VALUE(cudaErrorPeerAccessNotEnabled);
SAME_VALUE(cudaErrorAssert);
SAME_VALUE(cudaErrorHostMemoryAlreadyRegistered);
SAME_VALUE(cudaErrorHostMemoryNotRegistered);
SAME_VALUE(cudaErrorLaunchFailure);
SAME_VALUE(cudaErrorCooperativeLaunchTooLarge);
SAME_VALUE(cudaErrorNotPermitted);
SAME_VALUE(cudaErrorNotSupported);
SAME_VALUE(cudaErrorStreamCaptureUnsupported);
SAME_VALUE(cudaErrorStreamCaptureInvalidated);
SAME_VALUE(cudaErrorStreamCaptureMerge);
SAME_VALUE(cudaErrorStreamCaptureUnmatched);
SAME_VALUE(cudaErrorStreamCaptureUnjoined);
SAME_VALUE(cudaErrorStreamCaptureIsolation);
SAME_VALUE(cudaErrorStreamCaptureImplicit);
SAME_VALUE(cudaErrorCapturedEvent);
SAME_VALUE(cudaErrorStreamCaptureWrongThread);
SAME_VALUE(cudaErrorGraphExecUpdateFailure);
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
SAME_VALUE(cudaMemAdviseUnsetReadMostly);
SAME_VALUE(cudaMemAdviseSetPreferredLocation);
SAME_VALUE(cudaMemAdviseUnsetPreferredLocation);
SAME_VALUE(cudaMemAdviseSetAccessedBy);
SAME_VALUE(cudaMemAdviseUnsetAccessedBy);

SAME_VALUE(cudaMemRangeAttributeReadMostly);
SAME_VALUE(cudaMemRangeAttributePreferredLocation);
SAME_VALUE(cudaMemRangeAttributeAccessedBy);
SAME_VALUE(cudaMemRangeAttributeLastPrefetchLocation);
SAME_VALUE(cudaMemRangeAttributePreferredLocationType);
SAME_VALUE(cudaMemRangeAttributePreferredLocationId);
SAME_VALUE(cudaMemRangeAttributeLastPrefetchLocationType);
SAME_VALUE(cudaMemRangeAttributeLastPrefetchLocationId);

SAME_VALUE(cudaMemPoolReuseFollowEventDependencies);
SAME_VALUE(cudaMemPoolReuseAllowOpportunistic);
SAME_VALUE(cudaMemPoolReuseAllowInternalDependencies);
SAME_VALUE(cudaMemPoolAttrReleaseThreshold);
SAME_VALUE(cudaMemPoolAttrReservedMemCurrent);
SAME_VALUE(cudaMemPoolAttrReservedMemHigh);
SAME_VALUE(cudaMemPoolAttrUsedMemCurrent);
SAME_VALUE(cudaMemPoolAttrUsedMemHigh);

SAME_VALUE(cudaFuncAttributeMaxDynamicSharedMemorySize);
SAME_VALUE(cudaFuncAttributePreferredSharedMemoryCarveout);
SAME_VALUE(cudaFuncAttributeClusterDimMustBeSet);
SAME_VALUE(cudaFuncAttributeNonPortableClusterSizeAllowed);
SAME_VALUE(cudaFuncAttributeClusterSchedulingPolicyPreference);

SAME_VALUE(cudaLaunchAttributeIgnore);
SAME_VALUE(cudaLaunchAttributeAccessPolicyWindow);
SAME_VALUE(cudaLaunchAttributeCooperative);
SAME_VALUE(cudaLaunchAttributeSynchronizationPolicy);
SAME_VALUE(cudaLaunchAttributeClusterDimension);
SAME_VALUE(cudaLaunchAttributeProgrammaticStreamSerialization);
SAME_VALUE(cudaLaunchAttributeProgrammaticEvent);
SAME_VALUE(cudaLaunchAttributePriority);
SAME_VALUE(cudaLaunchAttributeMemSyncDomainMap);
SAME_VALUE(cudaLaunchAttributeMemSyncDomain);
SAME_VALUE(cudaLaunchAttributeLaunchCompletionEvent);

SAME_VALUE(cudaGraphNodeTypeKernel);
SAME_VALUE(cudaGraphNodeTypeMemcpy);
SAME_VALUE(cudaGraphNodeTypeMemset);
SAME_VALUE(cudaGraphNodeTypeHost);
SAME_VALUE(cudaGraphNodeTypeGraph);
SAME_VALUE(cudaGraphNodeTypeEmpty);
SAME_VALUE(cudaGraphNodeTypeWaitEvent);
SAME_VALUE(cudaGraphNodeTypeEventRecord);
SAME_VALUE(cudaGraphNodeTypeMemAlloc);
SAME_VALUE(cudaGraphNodeTypeMemFree);
SAME_VALUE(cudaGraphNodeTypeConditional);

SAME_VALUE(cudaGraphInstantiateFlagAutoFreeOnLaunch);
SAME_VALUE(cudaGraphInstantiateFlagUpload);
SAME_VALUE(cudaGraphInstantiateFlagDeviceLaunch);
SAME_VALUE(cudaGraphInstantiateFlagUseNodePriority);

SAME_VALUE(cudaGraphMemAttrUsedMemCurrent);
SAME_VALUE(cudaGraphMemAttrUsedMemHigh);
SAME_VALUE(cudaGraphMemAttrReservedMemCurrent);
SAME_VALUE(cudaGraphMemAttrReservedMemHigh);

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
SAME_FIELD(cudaMemPoolProps, maxSize);
SAME_SIZE(cudaMemPoolProps);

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

SAME_SIZE(cudaGraphEdgeData);
SAME_FIELD(cudaGraphEdgeData, from_port);
SAME_FIELD(cudaGraphEdgeData, to_port);
SAME_FIELD(cudaGraphEdgeData, type);

SAME_SIZE(cudaKernelNodeParams);
SAME_FIELD(cudaKernelNodeParams, func);
SAME_FIELD(cudaKernelNodeParams, gridDim);
SAME_FIELD(cudaKernelNodeParams, blockDim);
SAME_FIELD(cudaKernelNodeParams, sharedMemBytes);
SAME_FIELD(cudaKernelNodeParams, kernelParams);
SAME_FIELD(cudaKernelNodeParams, extra);

SAME_SIZE(cudaMemcpyNodeParams);
SAME_FIELD(cudaMemcpyNodeParams, flags);
SAME_FIELD(cudaMemcpyNodeParams, copyParams);

SAME_SIZE(cudaMemsetParams);
SAME_FIELD(cudaMemsetParams, dst);
SAME_FIELD(cudaMemsetParams, pitch);
SAME_FIELD(cudaMemsetParams, value);
SAME_FIELD(cudaMemsetParams, elementSize);
SAME_FIELD(cudaMemsetParams, width);
SAME_FIELD(cudaMemsetParams, height);

SAME_SIZE(cudaHostNodeParams);
SAME_FIELD(cudaHostNodeParams, fn);
SAME_FIELD(cudaHostNodeParams, userData);

SAME_FIELD(cudaChildGraphNodeParams, graph);

SAME_SIZE(cudaMemAllocNodeParams);
SAME_FIELD(cudaMemAllocNodeParams, poolProps);
SAME_FIELD(cudaMemAllocNodeParams, accessDescs);
SAME_FIELD(cudaMemAllocNodeParams, accessDescCount);
SAME_FIELD(cudaMemAllocNodeParams, bytesize);
SAME_FIELD(cudaMemAllocNodeParams, dptr);

SAME_FIELD(cudaConditionalNodeParams, handle);
SAME_FIELD(cudaConditionalNodeParams, type);
SAME_FIELD(cudaConditionalNodeParams, size);
SAME_FIELD(cudaConditionalNodeParams, phGraph_out);

SAME_SIZE(cudaGraphNodeParams);
SAME_FIELD(cudaGraphNodeParams, type);
SAME_FIELD(cudaGraphNodeParams, memcpy);
SAME_FIELD(cudaGraphNodeParams, eventRecord);
SAME_FIELD(cudaGraphNodeParams, alloc);
SAME_FIELD(cudaGraphNodeParams, free);
#if CUDART_VERSION < 13010
SAME_SIZE(cudaConditionalNodeParams);
SAME_FIELD(cudaGraphNodeParams, kernel);
SAME_FIELD(cudaGraphNodeParams, memset);
SAME_FIELD(cudaGraphNodeParams, host);
SAME_FIELD(cudaGraphNodeParams, conditional);
#else
// These have grown at their ends, by settings that the emulator does not read.
#define GROWN_AT(field, added)                                             \
  static_assert(offsetof(ours::cudaGraphNodeParams, field) ==              \
                    offsetof(cudaGraphNodeParams, field) &&                \
                sizeof(std::declval<ours::cudaGraphNodeParams>().field) == \
                    offsetof(decltype(cudaGraphNodeParams::field), added))
GROWN_AT(kernel, ctx);
GROWN_AT(memset, ctx);
GROWN_AT(conditional, ctx);
#if CUDART_VERSION >= 13020
GROWN_AT(host, syncMode);
#endif
#endif

SAME_SIZE(cudaGraphInstantiateParams);
SAME_FIELD(cudaGraphInstantiateParams, flags);
SAME_FIELD(cudaGraphInstantiateParams, uploadStream);
SAME_FIELD(cudaGraphInstantiateParams, errNode_out);
SAME_FIELD(cudaGraphInstantiateParams, result_out);

SAME_SIZE(cudaGraphExecUpdateResultInfo);
SAME_FIELD(cudaGraphExecUpdateResultInfo, result);
SAME_FIELD(cudaGraphExecUpdateResultInfo, errorNode);
SAME_FIELD(cudaGraphExecUpdateResultInfo, errorFromNode);

SAME_SIZE(cudaChannelFormatDesc);
#if CUDART_VERSION >= 13000
SAME_SIZE(cudaChildGraphNodeParams);
SAME_SIZE(cudaMemcpyAttributes);
SAME_FIELD(cudaMemcpyAttributes, srcAccessOrder);
#endif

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

SAME_PLACE(ours::cudaResourceDesc, start, cudaResourceDesc, res.pitch2D.devPtr);
SAME_PLACE(ours::cudaResourceDesc, desc, cudaResourceDesc, res.pitch2D.desc);
static_assert(offsetof(ours::cudaResourceDesc, sizes) ==
              offsetof(cudaResourceDesc, res.pitch2D.width));
SAME_SIZE(cudaTextureDesc);
SAME_FIELD(cudaTextureDesc, borderColor);
SAME_FIELD(cudaTextureDesc, seamlessCubemap);
SAME_FIELD(cudaResourceViewDesc, lastLayer);
SAME_SIZE(cudaMemcpy3DPeerParms);
SAME_FIELD(cudaMemcpy3DPeerParms, extent);

SAME_SIZE(CUDA_MEMCPY2D);
SAME_PLACE(ours::CUDA_MEMCPY2D, to.array, CUDA_MEMCPY2D, dstArray);
SAME_SIZE(CUDA_MEMCPY3D);
SAME_PLACE(ours::CUDA_MEMCPY3D, to.pitch, CUDA_MEMCPY3D, dstPitch);
SAME_PLACE(ours::CUDA_MEMCPY3D, to.pitch, CUDA_MEMCPY3D_PEER, dstPitch);
SAME_SIZE(CUlaunchConfig);
SAME_FIELD(CUlaunchConfig, hStream);
SAME_SIZE(CUDA_KERNEL_NODE_PARAMS);
SAME_FIELD(CUDA_KERNEL_NODE_PARAMS, kern);
SAME_FIELD(CUDA_MEMCPY_NODE_PARAMS, copyParams);
SAME_SIZE(CUmemAllocationProp);
SAME_SIZE(CUDA_ARRAY_DESCRIPTOR);
SAME_SIZE(CUDA_ARRAY3D_DESCRIPTOR);
SAME_PLACE(ours::CUDA_RESOURCE_DESC, numChannels, CUDA_RESOURCE_DESC, res.linear.numChannels);
SAME_FIELD(CUDA_TEXTURE_DESC, borderColor);
SAME_SIZE(CUstreamBatchMemOpParams);
SAME_PLACE(ours::CUstreamBatchMemOpParams, onValue.flags, CUstreamBatchMemOpParams,
           waitValue.flags);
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
