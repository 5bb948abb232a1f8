// The wrapper by which a running program points at its fatbins, as NVIDIA documents it.
#include "binary/bytes.hpp"
#include "binary/fatbin.hpp"
#include "binary/readable.hpp"

namespace samebrot::fatbin {
namespace {

constexpr std::uint32_t wrapper_magic = 0x466243B1;
constexpr std::uint32_t plain_wrapper = 1, linked_wrapper = 2;

struct Wrapper {
  std::uint32_t magic, version;
  const void* fatbin;
  /// In a linked wrapper only: a list of pointers to fatbins, which ends with a null one.
  const void* objects;
};

}  // namespace

Bytes readable_from(const void* start, const std::vector<AddressRange>& ranges) {
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  std::uintptr_t end = first;
  for (const AddressRange& range : ranges) {
    if (range.first <= end && end < range.end) end = range.end;
  }
  if (end == first) throw InputError("damaged fatbin: a pointer to it leads nowhere");
  return {static_cast<const std::byte*>(start), end - first};
}

Registration read_registration(const void* wrapper) {
  const std::vector<AddressRange> ranges = readable_ranges();
  const auto fields = load<Wrapper>(readable_from(wrapper, ranges));
  if (fields.magic != wrapper_magic) {
    throw InputError("not a fatbin's wrapper: it does not begin with 0x466243B1");
  }
  if (fields.version != plain_wrapper && fields.version != linked_wrapper) {
    throw InputError("a fatbin's wrapper has version " + std::to_string(fields.version) +
                     ", and only 1 and 2 are known");
  }
  Registration registration{read(readable_from(fields.fatbin, ranges)), {}};
  if (fields.version == linked_wrapper && fields.objects != nullptr) {
    Bytes list = readable_from(fields.objects, ranges);
    while (const void* object = take<const void*>(list)) {
      registration.objects.push_back(read(readable_from(object, ranges)));
    }
  }
  return registration;
}

}  // namespace samebrot::fatbin
