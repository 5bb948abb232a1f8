// The driver's API for tensor maps.
#include <cstring>

#include "api/call.hpp"
#include "machine/tensor_map.hpp"

namespace samebrot::device::api {
namespace {

using machine::TensorMap;

/// The last four arguments of both encodings.
struct MapSettings {
  int interleave, swizzle, promotion, fill;
};

TensorMap map_of(int type, unsigned axes, void* start, const std::uint64_t* sizes,
                 const std::uint64_t* strides, const std::uint32_t* steps, unsigned row_elements,
                 MapSettings settings) {
  // The driver and PTX number three of the types differently.
  constexpr std::array<std::uint8_t, TensorMap::types.size()> types{0, 1, 2,  3, 4,  5, 6,
                                                                    7, 9, 10, 8, 11, 12};
  const auto is_up_to = [](int setting, int most) { return setting >= 0 && setting <= most; };
  require(is_up_to(type, types.size() - 1) && axes != 0 && axes <= TensorMap::most_axes &&
          is_up_to(settings.interleave, 2) && is_up_to(settings.swizzle, 3) &&
          is_up_to(settings.promotion, 3) && is_up_to(settings.fill, 1));
  TensorMap map{address_of(start),
                types.at(static_cast<std::size_t>(type)),
                static_cast<std::uint8_t>(axes - 1),
                0,
                static_cast<std::uint8_t>(settings.swizzle),
                static_cast<std::uint8_t>(settings.interleave),
                static_cast<std::uint8_t>(settings.fill)};
  const ptx::Type element = TensorMap::types.at(map.type);
  const unsigned alignment = settings.interleave == 2 ? 32 : 16,
                 row_bytes = row_elements * width(element) / 8;
  require(map.start % alignment == 0 && (settings.fill == 0 || is_float(element)));
  require(settings.interleave != 0
              ? axes >= 3
              : row_bytes % 16 == 0 && (settings.swizzle == 0 || row_bytes <= 16U << map.swizzle));
  for (unsigned axis = 0; axis < axes; ++axis) {
    const std::uint64_t size = at(sizes, axes)[axis], step = at(steps, axes)[axis];
    require(size != 0 && size <= UINT32_MAX && step != 0 && step <= 8);
    map.sizes[axis] = static_cast<std::uint32_t>(size);
    map.steps[axis] = static_cast<std::uint8_t>(step);
    if (axis == 0) continue;
    map.strides[axis - 1] = at(strides, axes)[axis - 1];
    require(map.strides[axis - 1] % alignment == 0 && map.strides[axis - 1] >> 40U == 0);
  }
  return map;
}

void put_map(void* place, const TensorMap& map) {
  require(place != nullptr && address_of(place) % 64 == 0);
  std::memcpy(place, &map, sizeof map);
}

}  // namespace

void cuTensorMapEncodeTiled(Query& /*query*/, void* place, int type, unsigned axes, void* start,
                            const std::uint64_t* sizes, const std::uint64_t* strides,
                            const std::uint32_t* box, const std::uint32_t* steps, int interleave,
                            int swizzle, int promotion, int fill) {
  TensorMap map = map_of(type, axes, start, sizes, strides, steps, at(box),
                         {interleave, swizzle, promotion, fill});
  for (unsigned axis = 0; axis < axes; ++axis) {
    require(box[axis] != 0 && box[axis] <= 256);
    map.box[axis] = static_cast<std::uint16_t>(box[axis]);
  }
  put_map(place, map);
}

void cuTensorMapEncodeIm2col(Query& /*query*/, void* place, int type, unsigned axes, void* start,
                             const std::uint64_t* sizes, const std::uint64_t* strides,
                             const int* lower, const int* upper, unsigned channels, unsigned pixels,
                             const std::uint32_t* steps, int interleave, int swizzle, int promotion,
                             int fill) {
  TensorMap map = map_of(type, axes, start, sizes, strides, steps, channels,
                         {interleave, swizzle, promotion, fill});
  require(axes >= 3 && channels != 0 && channels <= 256 && pixels != 0 && pixels <= 1024);
  map.box[0] = static_cast<std::uint16_t>(channels);
  map.pixels = static_cast<std::uint16_t>(pixels);
  std::ranges::copy(at(lower, axes - 2), map.lower.begin());
  std::ranges::copy(at(upper, axes - 2), map.upper.begin());
  put_map(place, map);
}

void cuTensorMapReplaceAddress(Query& /*query*/, void* place, void* start) {
  TensorMap map = at(static_cast<TensorMap*>(place));
  map.start = address_of(start);
  require(map.start % 16 == 0);
  put_map(place, map);
}

}  // namespace samebrot::device::api
