// Which of a driver function's exported names a program gets when it asks for it by release.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace samebrot::device::api {

/// The forms that came after CUDA 11.0. The others are the newest of their names in any release.
inline constexpr std::pair<std::string_view, int> late_forms[] = {
    {"cuCtxCreate_v3", 11040},
    {"cuCtxCreate_v4", 12050},
    {"cuCtxGetDevice_v2", 13000},
    {"cuCtxSynchronize_v2", 13000},
    {"cuEventElapsedTime_v2", 12080},
    {"cuGetProcAddress_v2", 12000},
    {"cuGraphAddDependencies_v2", 12030},
    {"cuGraphAddKernelNode_v2", 12000},
    {"cuGraphAddNode_v2", 12030},
    {"cuGraphAddNode_v3", 13040},
    {"cuGraphExecKernelNodeSetParams_v2", 12000},
    {"cuGraphExecUpdate_v2", 12000},
    {"cuGraphGetEdges_v2", 12030},
    {"cuGraphKernelNodeGetParams_v2", 12000},
    {"cuGraphKernelNodeSetParams_v2", 12000},
    {"cuGraphNodeGetDependencies_v2", 12030},
    {"cuGraphNodeGetDependentNodes_v2", 12030},
    {"cuGraphNodeSetParams_v2", 13040},
    {"cuGraphRemoveDependencies_v2", 12030},
    {"cuLaunchHostFunc_v2", 13010},
    {"cuMemAdvise_v2", 12020},
    {"cuMemPrefetchAsync_v2", 12020},
    {"cuMemcpy3DBatchAsync_v2", 13000},
    {"cuMemcpyBatchAsync_v2", 13000},
    {"cuStreamGetCaptureInfo_v2", 11030},
    {"cuStreamGetCaptureInfo_v3", 12030},
    {"cuStreamGetCtx_v2", 12050},
    {"cuStreamUpdateCaptureDependencies_v2", 12030}};

/// The flags are cuGetProcAddress's. Empty if `exists` admits no name.
template <class Exists>
std::string form_of(const char* symbol, int release, std::uint64_t flags,
                    bool caller_has_own_stream, const Exists& exists) {
  const bool has_own_stream = flags == 2 || (flags == 0 && caller_has_own_stream);
  for (const char* form : {"_v4", "_v3", "_v2", ""}) {
    const std::string name = std::string(symbol) + form;
    if (std::ranges::any_of(late_forms, [&](const auto& late) {
          return late.first == name && late.second > release;
        }))
      continue;
    for (const char* stream : {"_ptsz", "_ptds", ""}) {
      if ((has_own_stream || *stream == '\0') && exists(name + stream)) return name + stream;
    }
  }
  return {};
}

}  // namespace samebrot::device::api
