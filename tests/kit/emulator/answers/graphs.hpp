// What the questions on graphs share.
#pragma once

#include <array>
#include <vector>

#include "ask.hpp"
#include "kernels.hpp"

using Nodes = std::vector<cudaGraphNode_t>;

// CUDA 13 has given the plain names to the newest forms of these calls.
#if CUDART_VERSION < 13000
#undef cudaStreamGetCaptureInfo
#define cudaGraphAddDependencies cudaGraphAddDependencies_v2
#define cudaGraphAddNode cudaGraphAddNode_v2
#define cudaGraphGetEdges cudaGraphGetEdges_v2
#define cudaGraphNodeGetDependencies cudaGraphNodeGetDependencies_v2
#define cudaGraphNodeGetDependentNodes cudaGraphNodeGetDependentNodes_v2
#define cudaGraphRemoveDependencies cudaGraphRemoveDependencies_v2
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v3
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_v2
#endif

/// A kernel node's parameters, and the arguments that they point to.
struct KernelCall {
  KernelCall(Kernel kernel, int* place_given, int number_given);
  KernelCall(const KernelCall&) = delete;
  KernelCall& operator=(const KernelCall&) = delete;

  int* place;
  int number;
  std::array<void*, 2> arguments{static_cast<void*>(&place), &number};
  cudaKernelNodeParams parameters{};
};

cudaGraph_t new_graph();
cudaGraphNode_t add_kernel(cudaGraph_t graph, const Nodes& after, Kernel kernel, int* place,
                           int number);
cudaGraphNode_t add_empty(cudaGraph_t graph, const Nodes& after = {});
cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags = 0);

Nodes nodes_of(cudaGraph_t graph);
/// The nodes' types, and the edges between their places in that list.
std::string shape_of(cudaGraph_t graph);
/// Launches it, waits, and takes the digits that it has appended.
int digits_after(cudaGraphExec_t executable, int* digits);
