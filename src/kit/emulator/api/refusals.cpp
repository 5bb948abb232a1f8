// The calls that the emulator lacks. Those of the driver have gone round the stand-in runtime, and
// must neither run on a real GPU nor be told that there is none.
#include <algorithm>
#include <array>
#include <string_view>

#include "api/call.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

constexpr std::array<std::string_view, 13> closed_libraries{
    "libcublas",   "libcudnn",    "libcudss", "libcufft", "libcufile", "libcurand", "libcusolver",
    "libcusparse", "libcutensor", "libnccl",  "libnpp",   "libnvjpeg", "libnvrtc"};

std::string file_name(const Frame& frame) {
  return frame.module.substr(frame.module.find_last_of("/\\") + 1);
}

bool in_closed_library(const Frame& frame) {
  return std::ranges::any_of(
      closed_libraries, [&](std::string_view name) { return file_name(frame).starts_with(name); });
}

}  // namespace

// Programs that use the driver without linking it come this way.
void cudaGetDriverEntryPoint(Query& /*query*/, const char* symbol) {
  refuse(std::string(symbol) + " of the driver API");
}

void cudaGetDriverEntryPointByVersion(Query& query, const char* symbol) {
  cudaGetDriverEntryPoint(query, symbol);
}

void refuse_call(const char* name) {
  if (std::string_view(name).find("cuda") != std::string_view::npos) refuse(name);
  const std::vector<Frame> frames = callers();
  const auto entry = std::find_if(frames.rbegin(), frames.rend(), in_closed_library);
  if (entry != frames.rend() && entry != frames.rbegin()) {
    const std::string call = entry->function.empty() ? "" : entry->function + " of ";
    refuse(call + "the closed library " + file_name(*entry), *entry.base());
  }
  // This is how a runtime's first call begins.
  if (std::string_view(name).starts_with("cuGetProcAddress") && !frames.empty()) {
    if (!file_name(frames.front()).starts_with("libcudart")) {
      refuse_static_runtime(frames.front().module);
    }
    stop(Cause::bad_build, "the emulator stands in for libcudart.so.12 and libcudart.so.13, not " +
                               frames.front().module);
  }
  refuse(std::string(name) + " of the driver API");
}

}  // namespace samebrot::device::api
