// The API for the one device: what it is, its settings, and its reset.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "runtime/context.hpp"

namespace samebrot::runtime {
namespace {

struct Attribute {
  int number;
  std::int64_t value;
};

#define SAMEBROT_BOTH(name, number, value) {number, static_cast<std::int64_t>(value)},
#define SAMEBROT_ONLY_12 SAMEBROT_BOTH
#define SAMEBROT_ONLY_13 SAMEBROT_BOTH
constexpr Attribute attributes[] = {
#include "attributes.inc"
};

constexpr const char* pci_bus_id = "0000:00:00.0";

}  // namespace

extern "C" cudaError cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return last_error() = cudaErrorInvalidValue;
  *version = runtime_version;
  return cudaSuccess;
}

extern "C" cudaError cudaDriverGetVersion(int* version) { return cudaRuntimeGetVersion(version); }

extern "C" cudaError cudaGetDeviceCount(int* count) {
  return query([&] { at(count) = 1; });
}

extern "C" cudaError cudaGetDevice(int* device) {
  return query([&] { at(device) = 0; });
}

extern "C" cudaError cudaSetDevice(int device) {
  return query([&] { require_device(device); });
}

extern "C" cudaError cudaChooseDevice(int* device, const void* wishes) {
  return query([&] {
    require(wishes != nullptr);
    at(device) = 0;
  });
}

extern "C" cudaError cudaSetValidDevices(const int* devices, int count) {
  return query([&] {
    require(count == 0 || count == 1);
    if (count == 1) require_device(at(devices));
  });
}

extern "C" cudaError cudaDeviceGetAttribute(int* value, int number, int device) {
  return query([&] {
    require_device(device);
    require(number > 0 && number <= std::rbegin(attributes)->number);
    // A number that the runtime leaves unnamed asks after a feature of the driver's.
    at(value) = 0;
    for (const Attribute& attribute : attributes) {
      if (attribute.number == number) *value = static_cast<int>(attribute.value);
    }
  });
}

extern "C" cudaError cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return query([&] {
    require_device(device);
    require(length > 0);
    require(std::snprintf(&at(text), static_cast<std::size_t>(length), "%s", pci_bus_id) < length);
  });
}

extern "C" cudaError cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return query([&] {
    require(std::string_view(&at(text)).find_first_not_of("0:.") == std::string_view::npos,
            cudaErrorInvalidDevice);
    at(device) = 0;
  });
}

extern "C" cudaError cudaSetDeviceFlags(unsigned flags) {
  return call([&](Context& context) {
    const unsigned schedule = flags & schedule_flags;
    require(flags <= device_flags && (schedule & (schedule - 1)) == 0);
    context.resources.flags = flags;
  });
}

extern "C" cudaError cudaGetDeviceFlags(unsigned* flags) {
  return call([&](Context& context) { at(flags) = context.resources.flags | device_maps_host; });
}

extern "C" cudaError cudaInitDevice(int device, unsigned flags, unsigned use_flags) {
  if (const cudaError error = cudaSetDevice(device)) return error;
  return use_flags != 0 ? cudaSetDeviceFlags(flags) : cudaSuccess;
}

extern "C" cudaError cudaDeviceGetCacheConfig(int* config) {
  return call([&](Context& context) { at(config) = context.resources.cache_config; });
}

extern "C" cudaError cudaDeviceSetCacheConfig(int config) {
  return call([&](Context& context) {
    require(config >= 0 && config <= most_cache_config);
    context.resources.cache_config = config;
  });
}

extern "C" cudaError cudaDeviceGetSharedMemConfig(int* config) {
  return call([&](Context&) { at(config) = four_byte_banks; });
}

extern "C" cudaError cudaDeviceSetSharedMemConfig(int config) {
  return call([&](Context&) { require(config >= 0 && config <= most_bank_config); });
}

extern "C" cudaError cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return query([&] {
    require_device(device);
    require_device(peer);
    at(can) = 0;
  });
}

extern "C" cudaError cudaDeviceEnablePeerAccess(int peer, unsigned /*flags*/) {
  return query(
      [&] { require(false, peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice); });
}

extern "C" cudaError cudaDeviceDisablePeerAccess(int peer) {
  return query(
      [&] { require(false, peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice); });
}

extern "C" cudaError cudaDeviceSynchronize() {
  return call([](Context& context) { context.synchronize(); });
}

extern "C" cudaError cudaDeviceReset() {
  return query([] {
    Context& context = the_context();
    const std::scoped_lock lock(context.mutex);
    context.print_pending();
    // After a failed kernel, only a new process gets the device back.
    if (context.unreported != cudaSuccess) context.sticky = cudaErrorDevicesUnavailable;
    for (const auto& [address, holding] : context.resources.holdings) {
      context.memory.release(address);
    }
    if (auto& heap = context.resources.heap) heap->release_all(context.memory);
    context.resources = {};
    for (Module& module : context.modules) module.reset();
  });
}

// There is neither a cache nor a profiler to tell.
extern "C" cudaError cudaCtxResetPersistingL2Cache() {
  return call([](Context&) {});
}
extern "C" cudaError cudaProfilerStart() {
  return call([](Context&) {});
}
extern "C" cudaError cudaProfilerStop() {
  return call([](Context&) {});
}

}  // namespace samebrot::runtime
