// The types and numbers of CUDA's API for graphs, as in abi.hpp.
#pragma once

#include "api/abi.hpp"

namespace samebrot::device::api {

enum cudaGraphNodeType : int {
  cudaGraphNodeTypeKernel,
  cudaGraphNodeTypeMemcpy,
  cudaGraphNodeTypeMemset,
  cudaGraphNodeTypeHost,
  cudaGraphNodeTypeGraph,
  cudaGraphNodeTypeEmpty,
  cudaGraphNodeTypeWaitEvent,
  cudaGraphNodeTypeEventRecord,
  cudaGraphNodeTypeMemAlloc = 10,
  cudaGraphNodeTypeMemFree,
  cudaGraphNodeTypeConditional = 13,
};

enum cudaGraphInstantiateFlags : int {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUpload = 2,
  cudaGraphInstantiateFlagDeviceLaunch = 4,
  cudaGraphInstantiateFlagUseNodePriority = 8,
};

enum cudaGraphMemAttributeType : int {
  cudaGraphMemAttrUsedMemCurrent,
  cudaGraphMemAttrUsedMemHigh,
  cudaGraphMemAttrReservedMemCurrent,
  cudaGraphMemAttrReservedMemHigh,
};

struct cudaGraphEdgeData {
  unsigned char from_port, to_port, type;
  std::array<unsigned char, 5> reserved;
};

struct cudaKernelNodeParams {
  const void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
};

struct cudaMemcpyNodeParams {
  int flags;
  std::array<int, 3> reserved;
  cudaMemcpy3DParms copyParams;
};

struct cudaMemsetParams {
  void* dst;
  std::size_t pitch;
  unsigned value, elementSize;
  std::size_t width, height;
};

struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void* userData;
};

struct cudaChildGraphNodeParams {
  Handle graph;
  /// 1 gives the graph itself, and not a clone.
  int ownership;
};

struct cudaMemAllocNodeParams {
  cudaMemPoolProps poolProps;
  const cudaMemAccessDesc* accessDescs;
  std::size_t accessDescCount, bytesize;
  void* dptr;
};

struct cudaConditionalNodeParams {
  Handle handle;
  int type;
  unsigned size;
  void** phGraph_out;
};

struct cudaGraphNodeParams {
  cudaGraphNodeType type;
  std::array<int, 3> reserved0;
  union {
    std::array<long long, 29> reserved1;
    cudaKernelNodeParams kernel;
    cudaMemcpyNodeParams memcpy;
    cudaMemsetParams memset;
    cudaHostNodeParams host;
    cudaChildGraphNodeParams graph;
    Handle eventRecord;
    cudaMemAllocNodeParams alloc;
    void* free;
    cudaConditionalNodeParams conditional;
  };
  long long reserved2;
};

struct cudaGraphInstantiateParams {
  unsigned long long flags;
  Handle uploadStream, errNode_out;
  int result_out;
};

struct cudaGraphExecUpdateResultInfo {
  int result;
  Handle errorNode, errorFromNode;
};

}  // namespace samebrot::device::api
