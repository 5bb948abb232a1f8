// The calls that the emulator lacks. They must neither run on a real GPU nor be told that there is
// none.
#include <algorithm>
#include <array>
#include <string_view>

#include "api/call.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

constexpr std::array<std::string_view, 12> closed_libraries{
    "libcublas",   "libcudnn",    "libcudss",    "libcufft", "libcufile", "libcurand",
    "libcusolver", "libcusparse", "libcutensor", "libnccl",  "libnpp",    "libnvjpeg"};

std::string file_name(const Frame& frame) {
  return frame.module.substr(frame.module.find_last_of("/\\") + 1);
}

bool in_closed_library(const Frame& frame) {
  return std::ranges::any_of(
      closed_libraries, [&](std::string_view name) { return file_name(frame).starts_with(name); });
}

}  // namespace

// A runtime or a library that is not ours asks for these first. NVRTC only wants a cache.
cudaError cuGetExportTable(Caller /*caller*/) {
  const std::vector<Frame> frames = callers();
  const std::string module = frames.empty() ? "the program" : frames.front().module;
  const std::string name = frames.empty() ? "" : file_name(frames.front());
  if (name.find("nvrtc") != name.npos || name.find("nvJitLink") != name.npos)
    return cudaErrorNotSupported;
  const auto entry = std::find_if(frames.rbegin(), frames.rend(), in_closed_library);
  if (entry != frames.rend() && entry != frames.rbegin()) {
    const std::string call = entry->function.empty() ? "" : entry->function + " of ";
    refuse(call + "the closed library " + file_name(*entry), *entry.base());
  }
  if (!name.starts_with("libcudart")) refuse_static_runtime(module);
  stop(Cause::bad_build,
       "the emulator stands in for libcudart.so.12 and libcudart.so.13, not " + module);
}

void refuse_call(const char* name) {
  const std::string call = name;
  refuse(call.starts_with("cu") && call[2] < 'a' ? call + " of the driver API" : call);
}

}  // namespace samebrot::device::api
