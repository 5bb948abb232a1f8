// The API for CUDA arrays.
#include "api/arrays.hpp"

#include <bit>

#include "api/driver_abi.hpp"
#include "api/memory.hpp"
#include "device/card.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

using ChannelKind = machine::TexelFormat::Kind;

// Kinds of channel for fractions come in twelve: unsigned and signed, of 8 and 16 bits, and with
// one, two and four channels. The driver's formats are in the same order.
constexpr int no_kind = 3, first_unit_kind = 5, first_unit_format = 0xc0, unit_kinds = 12;

struct PlainFormat {
  int format, bits, kind;
};
constexpr std::array<PlainFormat, 8> plain_formats{{{1, 8, 1},
                                                    {2, 16, 1},
                                                    {3, 32, 1},
                                                    {8, 8, 0},
                                                    {9, 16, 0},
                                                    {10, 32, 0},
                                                    {16, 16, 2},
                                                    {32, 32, 2}}};

cudaChannelFormatDesc channels_like(unsigned count, int bits, int kind) {
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind};
}

cudaChannelFormatDesc channels_of(const Array& array) {
  const auto [kind, channels, bits] = array.format;
  const int unit_kind = first_unit_kind + (kind == ChannelKind::signed_integer ? 6 : 0) +
                        (bits == 16 ? 3 : 0) + std::countr_zero(channels);
  return channels_like(channels, static_cast<int>(bits),
                       array.has_unit_values ? unit_kind : static_cast<int>(kind));
}

void check_extent(const std::array<std::size_t, 3>& extent, unsigned flags) {
  const auto [width, height, depth] = extent;
  const bool has_layers = (flags & array_has_layers) != 0, is_cube = (flags & array_is_cube) != 0;
  if (flags >= 2 * array_gathers) refuse("sparse arrays, and those for graphics");
  const auto is_within = [&](const Ints<3>& most) {
    return std::ranges::equal(
        extent, most, [](std::size_t size, int limit) { return std::cmp_less_equal(size, limit); });
  };
  require(width != 0 && (has_layers ? depth != 0 : height != 0 || depth == 0));
  require(!is_cube || (width == height && depth % 6 == 0 && (has_layers || depth == 6)));
  require((flags & array_gathers) == 0 || (height != 0 && depth == 0));
  require(has_layers || is_cube ? is_within(h100.maxTexture2DLayered)
          : depth != 0          ? is_within(h100.maxTexture3D) || is_within(h100.maxTexture3DAlt)
                                : is_within({h100.maxTexture2D[0], h100.maxTexture2D[1], 0}));
}

Handle add_array(Call& call, Array array) {
  machine::Image& image = array.image;
  std::ranges::transform(array.extent, image.size.begin(), [](std::size_t size) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(size, 1));
  });
  image.pitch = Address{image.size[0]} * array.format.bytes();
  void* first = nullptr;
  allocate(call, &first, image.slice_pitch() * image.size[2], MemoryKind::device);
  image.first = address_of(first);
  const Handle handle = call.device.new_handle();
  call.device.arrays[handle] = std::move(array);
  return handle;
}

Array described_array(Call& call, const cudaChannelFormatDesc* channels, cudaExtent extent,
                      unsigned flags) {
  Array array = array_of(at(channels));
  array.context = &call.context();
  array.extent = {extent.width, extent.height, extent.depth};
  array.flags = flags;
  check_extent(array.extent, flags);
  return array;
}

void free_array(Call& call, Handle handle, bool is_mipmapped) {
  forbid_unsafe_call(call.device);
  if (handle == Handle::none && call.caller.library == Caller::Library::runtime) return;
  const Array array = look_up(call.device.arrays, handle);
  require(array.levels.empty() != is_mipmapped && !array.is_level, cudaErrorInvalidResourceHandle);
  call.device.wait_for_all(*array.context);
  for (const Handle each : is_mipmapped ? array.levels : std::vector{handle}) {
    call.device.allocations.free_now(call.device, look_up(call.device.arrays, each).image.first,
                                     {MemoryKind::device});
    call.device.arrays.erase(each);
  }
  call.device.arrays.erase(handle);
}

}  // namespace

Array array_of(const cudaChannelFormatDesc& channels) {
  const auto [x, y, z, w, kind] = channels;
  const int unit = kind - first_unit_kind;
  if (kind > no_kind && (unit < 0 || unit >= unit_kinds))
    refuse("compressed, packed and planar formats of arrays");
  require(kind >= 0 && kind != no_kind && (x == 16 || x == 32 || (x == 8 && kind != 2)) &&
              (y == x || (y == 0 && z == 0)) && (z == x || z == 0) && w == z,
          cudaErrorInvalidChannelDescriptor);
  Array array{.has_unit_values = unit >= 0};
  array.format = {static_cast<ChannelKind>(unit < 0   ? kind
                                           : unit < 6 ? 1
                                                      : 0),
                  z != 0   ? 4U
                  : y != 0 ? 2U
                           : 1U,
                  static_cast<unsigned>(x)};
  require(channels_of(array).f == kind, cudaErrorInvalidChannelDescriptor);
  return array;
}

cudaChannelFormatDesc channels_of(DriverFormat format) {
  require(format.channels == 1 || format.channels == 2 || format.channels == 4);
  const auto plain = std::ranges::find(plain_formats, format.format, &PlainFormat::format);
  if (plain != plain_formats.end()) return channels_like(format.channels, plain->bits, plain->kind);
  constexpr int least_other_format = 0x50;
  require(format.format >= least_other_format);
  const int unit = format.format - first_unit_format;
  return channels_like(format.channels, unit % 6 < 3 ? 8 : 16,
                       first_unit_kind + (unit < 0 ? unit_kinds : unit));
}

DriverFormat driver_format_of(const cudaChannelFormatDesc& channels) {
  const auto plain = std::ranges::find_if(plain_formats, [&](const PlainFormat& each) {
    return each.bits == channels.x && each.kind == channels.f;
  });
  return {plain != plain_formats.end() ? plain->format
                                       : first_unit_format + channels.f - first_unit_kind,
          array_of(channels).format.channels};
}

const Array& plain_array(const Device& device, Handle array) {
  const Array& found = look_up(device.arrays, array);
  require(found.levels.empty(), cudaErrorInvalidResourceHandle);
  return found;
}

// Headers call it for any texture or array, even one that is never used.
cudaChannelFormatDesc cudaCreateChannelDesc(Caller /*caller*/, int x, int y, int z, int w, int f) {
  return {x, y, z, w, f};
}

void cudaMalloc3DArray(Call& call, Handle* array, const cudaChannelFormatDesc* channels,
                       cudaExtent extent, unsigned flags) {
  at(array) = Handle::none;
  *array = add_array(call, described_array(call, channels, extent, flags));
}

void cudaMallocArray(Call& call, Handle* array, const cudaChannelFormatDesc* channels,
                     std::size_t width, std::size_t height, unsigned flags) {
  cudaMalloc3DArray(call, array, channels, {width, height, 0}, flags);
}

void cudaMallocMipmappedArray(Call& call, Handle* array, const cudaChannelFormatDesc* channels,
                              cudaExtent extent, unsigned levels, unsigned flags) {
  at(array) = Handle::none;
  Array whole = described_array(call, channels, extent, flags), level = whole;
  const std::span shrinking(level.extent.data(),
                            (flags & (array_has_layers | array_is_cube)) != 0 ? 2 : 3);
  level.is_level = true;
  levels =
      std::clamp(levels, 1U, static_cast<unsigned>(std::bit_width(std::ranges::max(shrinking))));
  while (whole.levels.size() < levels) {
    whole.levels.push_back(add_array(call, level));
    for (std::size_t& size : shrinking) size = size > 1 ? size / 2 : size;
  }
  call.device.arrays[*array = call.device.new_handle()] = std::move(whole);
}

void cudaGetMipmappedArrayLevel(Call& call, Handle* level, Handle array, unsigned index) {
  const std::vector<Handle>& levels = look_up(call.device.arrays, array).levels;
  require(index < levels.size());
  at(level) = levels[index];
}

void cudaFreeArray(Call& call, Handle array) { free_array(call, array, false); }

void cudaFreeMipmappedArray(Call& call, Handle array) { free_array(call, array, true); }

void cudaArrayGetInfo(Call& call, cudaChannelFormatDesc* channels, cudaExtent* extent,
                      unsigned* flags, Handle array) {
  const Array& found = plain_array(call.device, array);
  give(channels, channels_of(found));
  give(extent, cudaExtent{found.extent[0], found.extent[1], found.extent[2]});
  give(flags, found.flags);
}

void cudaGetChannelDesc(Call& call, cudaChannelFormatDesc* channels, Handle array) {
  cudaArrayGetInfo(call, &at(channels), nullptr, nullptr, array);
}

void cuArray3DCreate_v2(Call& call, Handle* array, const CUDA_ARRAY3D_DESCRIPTOR* given) {
  const cudaChannelFormatDesc channels =
      channels_of(DriverFormat{at(given).Format, given->NumChannels});
  cudaMalloc3DArray(call, array, &channels, {given->Width, given->Height, given->Depth},
                    given->Flags);
}

void cuArrayCreate_v2(Call& call, Handle* array, const CUDA_ARRAY_DESCRIPTOR* given) {
  const CUDA_ARRAY3D_DESCRIPTOR whole{at(given).Width, given->Height,      0,
                                      given->Format,   given->NumChannels, 0};
  cuArray3DCreate_v2(call, array, &whole);
}

void cuMipmappedArrayCreate(Call& call, Handle* array, const CUDA_ARRAY3D_DESCRIPTOR* given,
                            unsigned levels) {
  const cudaChannelFormatDesc channels =
      channels_of(DriverFormat{at(given).Format, given->NumChannels});
  cudaMallocMipmappedArray(call, array, &channels, {given->Width, given->Height, given->Depth},
                           levels, given->Flags);
}

void cuArray3DGetDescriptor_v2(Call& call, CUDA_ARRAY3D_DESCRIPTOR* wanted, Handle array) {
  const Array& found = plain_array(call.device, array);
  const auto [format, channels] = driver_format_of(channels_of(found));
  at(wanted) = {found.extent[0], found.extent[1], found.extent[2], format, channels, found.flags};
}

void cuArrayGetDescriptor_v2(Call& call, CUDA_ARRAY_DESCRIPTOR* wanted, Handle array) {
  CUDA_ARRAY3D_DESCRIPTOR whole{};
  cuArray3DGetDescriptor_v2(call, &whole, array);
  require(whole.Depth == 0);
  at(wanted) = {whole.Width, whole.Height, whole.Format, whole.NumChannels};
}

}  // namespace samebrot::device::api
