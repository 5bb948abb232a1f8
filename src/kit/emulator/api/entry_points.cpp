// The API that finds a function of the driver's by its name, and says which release this is.
#include <algorithm>
#include <string>

#include "api/call.hpp"
#include "api/forms.hpp"
#include "device/host.hpp"

namespace samebrot::device::api {
namespace {

constexpr int newest_release = 13050;

/// That of the toolkit which built the program's first kernels, if they are of this major release.
int built_release(Caller caller, int otherwise) {
  const std::scoped_lock lock(the_device().mutex);
  const auto& modules = the_device().modules;
  const int release = modules.empty() || !modules.front()->is_registered()
                          ? 0
                          : release_of(modules.front()->code());
  return release / 1000 == caller.major ||
                 (release != 0 && caller.library == Caller::Library::driver)
             ? release
             : otherwise;
}

}  // namespace

cudaError cudaRuntimeGetVersion(Caller caller, int* version) {
  return guarded(caller,
                 [&] { at(version) = built_release(caller, caller.major == 12 ? 12090 : 13000); });
}

cudaError cudaDriverGetVersion(Caller caller, int* version) {
  return guarded(caller, [&] { at(version) = built_release(caller, newest_release); });
}

cudaError cuGetProcAddress_v2(Caller caller, const char* symbol, void** function, int release,
                              std::uint64_t flags, int* status) {
  return guarded(caller, [&] {
    require(symbol != nullptr && flags <= 2 && release <= newest_release);
    const std::string name =
        form_of(symbol, release, flags, caller.has_own_stream, driver_function);
    at(function) = name.starts_with("cu") ? driver_function(name) : nullptr;
    give(status, *function == nullptr ? 1 : 0);
  });
}

cudaError cuGetProcAddress(Caller caller, const char* symbol, void** function, int release,
                           std::uint64_t flags) {
  const cudaError error = cuGetProcAddress_v2(caller, symbol, function, release, flags, nullptr);
  return error == cudaSuccess && *function == nullptr ? cudaErrorSymbolNotFound : error;
}

cudaError cudaGetDriverEntryPointByVersion(Caller caller, const char* symbol, void** function,
                                           unsigned release, std::uint64_t flags, int* status) {
  const cudaError error = run_query(caller, [](Query&) {});
  return error != cudaSuccess ? error
                              : cuGetProcAddress_v2(caller, symbol, function,
                                                    static_cast<int>(release), flags, status);
}

cudaError cudaGetDriverEntryPoint(Caller caller, const char* symbol, void** function,
                                  std::uint64_t flags, int* status) {
  int release = 0;
  cudaRuntimeGetVersion(caller, &release);
  return cudaGetDriverEntryPointByVersion(caller, symbol, function,
                                          static_cast<unsigned>(std::min(release, newest_release)),
                                          flags, status);
}

}  // namespace samebrot::device::api
