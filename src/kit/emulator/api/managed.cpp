// The API for advice on managed memory.
#include <algorithm>

#include "api/memory.hpp"

namespace samebrot::device::api {
namespace {

using Subject = Advice::Subject;

machine::Allocation managed_at(const Call& call, const void* pointer, std::size_t size) {
  const auto allocation = call.device.memory.find(address_of(pointer));
  require(allocation && is_managed(call.device, *allocation) && size > 0 &&
          fits(*allocation, address_of(pointer), size));
  return *allocation;
}

Advice& advice_on(const Call& call, const void* pointer, std::size_t size) {
  return call.device.allocations.advice[managed_at(call, pointer, size).address];
}

int place_of(cudaMemLocation location) {
  require(location.type >= cudaMemLocationTypeDevice &&
          location.type <= cudaMemLocationTypeHostNumaCurrent);
  if (location.type != cudaMemLocationTypeDevice) return Advice::host;
  return static_cast<int>(require_device(location.id));
}

/// The host's comes just before the first GPU's.
Subject accessed_by(int place) {
  return static_cast<Subject>(static_cast<int>(Subject::accessed_by_device) + place);
}

cudaMemLocation location_of(int device) {
  return {device == cpu_device ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

}  // namespace

void cudaMemAdvise(Call& call, const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                   cudaMemLocation location) {
  require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
  Advice& kept = advice_on(call, pointer, size);
  const bool has_place =
      advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
  const int place = has_place ? place_of(location) : 0;
  const Subject subject = advice < cudaMemAdviseSetPreferredLocation ? Subject::read_mostly
                          : advice < cudaMemAdviseSetAccessedBy      ? Subject::preferred_place
                                                                     : accessed_by(place);
  const bool sets = advice % 2 != 0;
  kept.set(address_of(pointer), size, subject, sets ? place : Advice::none);
}

void cudaMemAdvise_12(Call& call, const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                      int device) {
  cudaMemAdvise(call, pointer, size, advice, location_of(device));
}

void cudaMemPrefetchAsync(Call& call, const void* pointer, std::size_t size,
                          cudaMemLocation location, unsigned flags, Handle stream) {
  Stream& used = call.use_uncaptured(stream);
  require(flags == 0);
  Advice& kept = advice_on(call, pointer, size);
  kept.set(address_of(pointer), size, Subject::last_prefetch, place_of(location));
  submit(call.device, used, Marker{});
}

void cudaMemPrefetchAsync_12(Call& call, const void* pointer, std::size_t size, int device,
                             Handle stream) {
  cudaMemPrefetchAsync(call, pointer, size, location_of(device), 0, stream);
}

void cudaMemRangeGetAttribute(Call& call, int* data, std::size_t data_size,
                              cudaMemRangeAttribute attribute, const void* pointer,
                              std::size_t size) {
  Advice& kept = advice_on(call, pointer, size);
  const auto place = [&](Subject subject) { return kept.get(address_of(pointer), size, subject); };
  if (attribute == cudaMemRangeAttributeAccessedBy) {
    require(data_size != 0 && data_size % sizeof(int) == 0);
    std::vector<int> places;
    while (places.size() < visible_gpus().size())
      places.push_back(place(accessed_by(static_cast<int>(places.size()))));
    places.push_back(place(Subject::accessed_by_host));
    std::erase(places, Advice::none);
    places.resize(data_size / sizeof(int), Advice::none);
    std::ranges::copy(places, &at(data));
    return;
  }
  require(data_size == sizeof(int) && attribute >= cudaMemRangeAttributeReadMostly &&
          attribute <= cudaMemRangeAttributeLastPrefetchLocationId);
  const bool is_of_prefetch = attribute == cudaMemRangeAttributeLastPrefetchLocation ||
                              attribute >= cudaMemRangeAttributeLastPrefetchLocationType;
  at(data) = place(is_of_prefetch ? Subject::last_prefetch : Subject::preferred_place);
  if (attribute == cudaMemRangeAttributeReadMostly) {
    *data = place(Subject::read_mostly) == Advice::none ? 0 : 1;
  } else if (attribute == cudaMemRangeAttributePreferredLocationType ||
             attribute == cudaMemRangeAttributeLastPrefetchLocationType) {
    *data = *data == Advice::none ? 0 : int{location_of(*data).type};
  }
}

void cudaMemRangeGetAttributes(Call& call, int** data, const std::size_t* data_sizes,
                               const cudaMemRangeAttribute* attributes, std::size_t count,
                               const void* pointer, std::size_t size) {
  for (std::size_t index = 0; index < count; ++index) {
    cudaMemRangeGetAttribute(call, at(data, count)[index], at(data_sizes, count)[index],
                             at(attributes, count)[index], pointer, size);
  }
}

void cudaStreamAttachMemAsync(Call& call, Handle stream, void* pointer, std::size_t size,
                              unsigned flags) {
  Stream& used = call.use_uncaptured(stream);
  require(flags == attach_global || flags == attach_host ||
          (flags == attach_single && used.handle != Handle::legacy_stream));
  const machine::Allocation whole = managed_at(call, pointer, 1);
  require(whole.address == address_of(pointer) && (size == 0 || size == whole.size));
  submit(call.device, used, Marker{});
}

}  // namespace samebrot::device::api
