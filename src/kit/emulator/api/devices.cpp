// The API for the GPUs: what they are, their settings, and their reset.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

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

/// The driver's last attribute, as of CUDA 13.5.
constexpr int last_attribute = 161;
// Those that only the driver names, and that are not 0: virtual memory and its compression, a
// stream's waits for 64 bits and with `nor`, tensor maps, and unified function pointers.
constexpr std::array driver_features{102, 107, 122, 123, 127, 129};

int bus_of(int device) { return static_cast<int>(visible_gpus()[require_device(device)]); }

template <class Properties>
Properties properties_of(Properties properties, int device) {
  properties.pciBusID = bus_of(device);
  properties.names.uuid[sizeof properties.names.uuid - 1] = static_cast<char>(properties.pciBusID);
  return properties;
}

}  // namespace

void cudaGetDeviceCount(Query& /*query*/, int* count) {
  at(count) = static_cast<int>(visible_gpus().size());
}

void cudaGetDevice(Query& /*query*/, int* device) {
  at(device) = Contexts::current() == nullptr ? 0 : static_cast<int>(Contexts::current()->gpu);
}

void cudaSetDevice(Query& query, int device) {
  Contexts::make_current(query.device.contexts.primary(query.device, require_device(device)));
  static_cast<void>(query.context());
}

void cudaChooseDevice(Query& /*query*/, int* device, const void* wishes) {
  require(wishes != nullptr);
  at(device) = 0;
}

void cudaSetValidDevices(Query& query, const int* devices, int count) {
  require(count >= 0 && std::cmp_less_equal(count, visible_gpus().size()));
  for (const int device : at(devices, static_cast<std::size_t>(count))) require_device(device);
  if (count != 0 && Contexts::current() == nullptr)
    Contexts::push(query.device.contexts.primary(query.device, require_device(*devices)));
}

void cudaGetDeviceProperties_v2(Query& /*query*/, void* properties, int device) {
  at(static_cast<Properties12*>(properties)) = properties_of(h100_12, device);
}

void cudaGetDeviceProperties_13(Query& /*query*/, void* properties, int device) {
  at(static_cast<Properties13*>(properties)) = properties_of(h100, device);
}

void cudaDeviceGetAttribute(Query& /*query*/, int* value, int number, int device) {
  constexpr int bus_attribute = 33;
  const int bus = bus_of(device);
  require(number > 0 && number <= last_attribute);
  at(value) = static_cast<int>(std::ranges::count(driver_features, number));
  for (const Attribute& attribute : device_attributes) {
    if (attribute.number == number)
      *value = number == bus_attribute ? bus : static_cast<int>(attribute.value);
  }
}

void cudaDeviceGetPCIBusId(Query& /*query*/, char* text, int length, int device) {
  const int bus = bus_of(device);
  require(length > 0);
  require(std::snprintf(&at(text), static_cast<std::size_t>(length), "0000:%02X:00.0",
                        static_cast<unsigned>(bus)) < length);
}

void cudaDeviceGetByPCIBusId(Query& /*query*/, int* device, const char* text) {
  std::string id = &at(text);
  require(id.find(':') != id.npos && id.find_first_not_of("0123456789abcdefABCDEF:.") == id.npos);
  const std::size_t end = id.rfind(':'), start = id.find(':') == end ? 0 : id.find(':') + 1;
  const auto found = std::ranges::find(visible_gpus(), std::strtoul(&id[start], nullptr, 16));
  require(id.erase(start, end - start).find_first_not_of("0:.") == id.npos &&
              found != visible_gpus().end(),
          cudaErrorInvalidDevice);
  at(device) = static_cast<int>(found - visible_gpus().begin());
}

void cudaInitDevice(Query& query, int device, unsigned flags, unsigned use_flags) {
  Context& context = query.device.contexts.primary(query.device, require_device(device));
  require(use_flags == 0 || flags <= device_flags);
  context.is_active = context.has_runtime = true;
  if (use_flags != 0) context.flags = flags;
}

void cuDeviceGet(Query& /*query*/, int* device, int ordinal) {
  at(device) = static_cast<int>(require_device(ordinal));
}

void cuDeviceGetName(Query& /*query*/, char* name, int length, int device) {
  require(length > 0);
  std::snprintf(&at(name), static_cast<std::size_t>(length), "%s",
                properties_of(h100, device).names.name);
}

void cuDeviceGetUuid_v2(Query& /*query*/, char* uuid, int device) {
  const Properties13 properties = properties_of(h100, device);
  std::ranges::copy(properties.names.uuid, &at(uuid));
}

void cuDeviceTotalMem_v2(Query& /*query*/, std::size_t* bytes, int device) {
  at(bytes) = properties_of(h100, device).totalGlobalMem;
}

void cuDeviceComputeCapability(Query& /*query*/, int* major, int* minor, int device) {
  at(major) = properties_of(h100, device).major;
  at(minor) = h100.minor;
}

void cudaDeviceGetLimit(Call& call, std::size_t* value, int limit) {
  at(value) = call.context().limits.get(call.device, call.context(), Limit{limit});
}

void cudaDeviceSetLimit(Call& call, int limit, std::size_t value) {
  call.context().limits.set(call.device, call.context().gpu, Limit{limit}, value);
}

void cudaDeviceGetCacheConfig(Call& call, int* config) { at(config) = call.context().cache_config; }

void cudaDeviceSetCacheConfig(Call& call, int config) {
  require(config >= 0 && config <= most_cache_config);
  call.context().cache_config = config;
}

void cudaDeviceGetSharedMemConfig(Call& /*call*/, int* config) { at(config) = four_byte_banks; }

void cudaDeviceSetSharedMemConfig(Call& /*call*/, int config) {
  require(config >= 0 && config <= most_bank_config);
}

void cudaDeviceReset(Query& query) {
  require(!Queue::is_in_host_function(), cudaErrorNotPermitted);
  query.device.reset(query.bound_context());
}

// There is neither a cache nor a profiler to tell.
void cudaCtxResetPersistingL2Cache(Call& /*call*/) {}
void cudaProfilerStart(Call& /*call*/) {}
void cudaProfilerStop(Call& /*call*/) {}

}  // namespace samebrot::device::api
