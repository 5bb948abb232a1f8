// The API for the one device: what it is, its settings, and its reset.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "api/call.hpp"
#include "device/card.hpp"

namespace samebrot::device::api {
namespace {

struct Attribute {
  int number;
  std::int64_t value;
};

#define SAMEBROT_BOTH(name, number, value) {number, static_cast<std::int64_t>(value)},
#define SAMEBROT_ONLY_12 SAMEBROT_BOTH
#define SAMEBROT_ONLY_13 SAMEBROT_BOTH
constexpr Attribute device_attributes[] = {
#include "attributes.inc"
};

constexpr const char* pci_bus_id = "0000:00:00.0";

}  // namespace

cudaError cudaRuntimeGetVersion(Caller caller, int* version) {
  return guarded(caller, [&] { at(version) = caller.major == 12 ? 12090 : 13000; });
}

cudaError cudaDriverGetVersion(Caller caller, int* version) {
  return cudaRuntimeGetVersion(caller, version);
}

void cudaGetDeviceCount(Query& /*query*/, int* count) { at(count) = 1; }

void cudaGetDevice(Query& /*query*/, int* device) { at(device) = 0; }

void cudaSetDevice(Query& query, int device) {
  require_device(device);
  query.device.context.is_active = true;
}

void cudaChooseDevice(Query& /*query*/, int* device, const void* wishes) {
  require(wishes != nullptr);
  at(device) = 0;
}

void cudaSetValidDevices(Query& /*query*/, const int* devices, int count) {
  require(count == 0 || count == 1);
  if (count == 1) require_device(at(devices));
}

void cudaGetDeviceProperties_v2(Query& /*query*/, void* properties, int device) {
  require_device(device);
  at(static_cast<Properties12*>(properties)) = h100_12;
}

void cudaGetDeviceProperties_13(Query& /*query*/, void* properties, int device) {
  require_device(device);
  at(static_cast<Properties13*>(properties)) = h100;
}

void cudaDeviceGetAttribute(Query& /*query*/, int* value, int number, int device) {
  require_device(device);
  require(number > 0 && number <= std::rbegin(device_attributes)->number);
  // A number that the runtime leaves unnamed asks after a feature of the driver's.
  at(value) = 0;
  for (const Attribute& attribute : device_attributes) {
    if (attribute.number == number) *value = static_cast<int>(attribute.value);
  }
}

void cudaDeviceGetPCIBusId(Query& /*query*/, char* text, int length, int device) {
  require_device(device);
  require(length > 0);
  require(std::snprintf(&at(text), static_cast<std::size_t>(length), "%s", pci_bus_id) < length);
}

void cudaDeviceGetByPCIBusId(Query& /*query*/, int* device, const char* text) {
  const std::string_view id = &at(text);
  require(id.find(':') != id.npos && id.find_first_not_of("0123456789abcdefABCDEF:.") == id.npos);
  require(id.find_first_not_of("0:.") == id.npos, cudaErrorInvalidDevice);
  at(device) = 0;
}

void cudaSetDeviceFlags(Call& call, unsigned flags) {
  const unsigned schedule = flags & schedule_flags;
  require(flags <= device_flags && (schedule & (schedule - 1)) == 0);
  call.device.context.flags = flags;
}

void cudaGetDeviceFlags(Query& query, unsigned* flags) {
  const Device& device = query.device;
  const bool was_reset = device.has_been_reset && !device.context.is_active;
  at(flags) = was_reset ? 0 : device.context.flags | device_maps_host;
}

void cudaInitDevice(Call& call, int device, unsigned flags, unsigned use_flags) {
  require_device(device);
  if (use_flags != 0) cudaSetDeviceFlags(call, flags);
}

void cudaDeviceGetLimit(Call& call, std::size_t* value, int limit) {
  at(value) = call.device.context.limits.get(call.device, Limit{limit});
}

void cudaDeviceSetLimit(Call& call, int limit, std::size_t value) {
  call.device.context.limits.set(call.device, Limit{limit}, value);
}

void cudaDeviceGetCacheConfig(Call& call, int* config) {
  at(config) = call.device.context.cache_config;
}

void cudaDeviceSetCacheConfig(Call& call, int config) {
  require(config >= 0 && config <= most_cache_config);
  call.device.context.cache_config = config;
}

void cudaDeviceGetSharedMemConfig(Call& /*call*/, int* config) { at(config) = four_byte_banks; }

void cudaDeviceSetSharedMemConfig(Call& /*call*/, int config) {
  require(config >= 0 && config <= most_bank_config);
}

void cudaDeviceCanAccessPeer(Query& /*query*/, int* can, int device, int peer) {
  require_device(device);
  require_device(peer);
  at(can) = 0;
}

// No device is its own peer.
void cudaDeviceGetP2PAttribute(Query& /*query*/) { throw Failure{cudaErrorInvalidDevice}; }

void cudaDeviceEnablePeerAccess(Query& /*query*/, int peer) {
  require_device(peer);
  throw Failure{cudaErrorPeerAccessUnsupported};
}

void cudaDeviceDisablePeerAccess(Query& /*query*/, int peer) {
  require_device(peer);
  throw Failure{cudaErrorPeerAccessNotEnabled};
}

void cudaDeviceSynchronize(Call& call) {
  forbid_if(call.device, cudaErrorStreamCaptureUnsupported, [](const Capture&) { return true; });
  call.device.wait_for_all();
}

void cudaDeviceReset(Query& query) {
  require(!Queue::is_in_host_function(), cudaErrorNotPermitted);
  query.device.reset();
}

// There is neither a cache nor a profiler to tell.
void cudaCtxResetPersistingL2Cache(Call& /*call*/) {}
void cudaProfilerStart(Call& /*call*/) {}
void cudaProfilerStop(Call& /*call*/) {}

}  // namespace samebrot::device::api
