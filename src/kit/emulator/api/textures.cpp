// The API for texture objects and surface objects.
#include <optional>

#include "api/arrays.hpp"
#include "api/driver_abi.hpp"
#include "api/memory.hpp"
#include "device/card.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

using machine::Texture;

constexpr unsigned reads_integers = 1, has_unit_coordinates = 2, is_srgb = 0x10,
                   blends_levels_fully = 0x20, is_seamless = 0x40;

struct Description {
  cudaResourceDesc resource;
  cudaTextureDesc sampling{};
  std::optional<cudaResourceViewDesc> view{};
};

void take_array(const Device& device, const Description& given, Texture& texture) {
  const Array& array = look_up(device.arrays, Handle{address_of(given.resource.start)});
  require(array.levels.empty() == (given.resource.resType == cudaResourceTypeArray),
          cudaErrorInvalidResourceHandle);
  require(!texture.is_surface || array.levels.empty());
  if (array.levels.empty()) texture.levels.push_back(array.image);
  for (const Handle level : array.levels) texture.levels.push_back(device.arrays.at(level).image);
  texture.format = array.format;
  texture.has_unit_values = array.has_unit_values;
  const bool has_layers = (array.flags & array_has_layers) != 0;
  const bool has_slices = array.extent[2] != 0 && !has_layers;
  texture.shape = (array.flags & array_is_cube) != 0 ? Texture::Shape::cube
                  : has_slices                       ? Texture::Shape::solid
                                                     : Texture::Shape::flat;
  const auto [width, height, depth] = array.extent;
  std::array told{width, height, depth};
  if (height == 0) told = {width, has_layers ? depth : array.levels.empty() ? 0 : 1, 0};
  if (texture.shape == Texture::Shape::cube && !texture.is_surface)
    told[2] = has_layers ? depth / 6 : 0;
  std::ranges::transform(told, texture.told_size.begin(),
                         [](std::size_t size) { return static_cast<std::uint32_t>(size); });
  texture.has_rows = height != 0 || !has_layers;
}

void take_memory(const Device& device, const cudaResourceDesc& resource, Texture& texture) {
  const Array like = array_of(resource.desc);
  texture.format = like.format;
  texture.has_unit_values = like.has_unit_values;
  auto [width, height, pitch] = resource.sizes;
  if (resource.resType == cudaResourceTypeLinear) {
    texture.shape = Texture::Shape::buffer;
    width /= like.format.bytes();
    height = 1;
    require(std::cmp_less_equal(width, h100_12.maxTexture1DLinear));
  } else {
    const auto [most_width, most_height, most_pitch] = h100.maxTexture2DLinear;
    require(std::cmp_less_equal(width, most_width) && height != 0 &&
            std::cmp_less_equal(height, most_height) && std::cmp_less_equal(pitch, most_pitch) &&
            pitch % h100.texturePitchAlignment == 0 && width * like.format.bytes() <= pitch);
  }
  const Address first = address_of(resource.start);
  require(width != 0 && first % h100.textureAlignment == 0 && find_allocation(device, first));
  texture.levels = {
      {first, pitch, {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), 1}}};
  texture.told_size = {texture.levels[0].size[0], texture.levels[0].size[1], 0};
}

// Formats of views are integers of 8, 16 and 32 bits, unsigned and signed, then halves and floats.
void narrow_to_view(const cudaResourceViewDesc& view, bool has_layers, Texture& texture) {
  constexpr int plain_view_formats = 24;
  using enum machine::TexelFormat::Kind;
  if (view.format > plain_view_formats) refuse("compressed formats of textures");
  require(view.format >= 0 && view.firstMipmapLevel <= view.lastMipmapLevel &&
          view.lastMipmapLevel < texture.levels.size());
  if (view.format != 0) {
    const auto group = static_cast<unsigned>(view.format - 1) / 3;
    const machine::TexelFormat format{group >= 6       ? floating
                                      : group % 2 == 0 ? unsigned_integer
                                                       : signed_integer,
                                      1U << (view.format - 1) % 3,
                                      group >= 6 ? 16U << (group - 6) : 8U << group / 2};
    require(format.bytes() == texture.format.bytes());
    texture.format = format;
  }
  texture.levels.resize(view.lastMipmapLevel + 1);
  texture.levels.erase(texture.levels.begin(), texture.levels.begin() + view.firstMipmapLevel);
  for (machine::Image& image : texture.levels) {
    if (!has_layers) break;
    require(view.firstLayer <= view.lastLayer && view.lastLayer < image.size[2]);
    image.first += view.firstLayer * image.slice_pitch();
    image.size[2] = view.lastLayer - view.firstLayer + 1;
  }
}

void take_sampling(const cudaTextureDesc& given, bool is_mipmap, Texture& texture) {
  const auto [kind, channels, bits] = texture.format;
  const bool is_float = kind == machine::TexelFormat::Kind::floating;
  texture.has_unit_values = texture.has_unit_values || given.readMode != 0;
  texture.filters = given.filterMode != 0;
  texture.filters_levels = is_mipmap && given.mipmapFilterMode != 0;
  require(!texture.filters || is_float || (texture.has_unit_values && bits < 32),
          cudaErrorInvalidFilterSetting);
  require(given.readMode == 0 || (!is_float && bits < 32), cudaErrorInvalidNormSetting);
  require(given.seamlessCubemap == 0 || texture.shape == Texture::Shape::cube);
  texture.is_seamless = given.seamlessCubemap != 0 && texture.filters;
  texture.has_unit_coordinates =
      given.normalizedCoords != 0 || is_mipmap || texture.shape == Texture::Shape::cube;
  std::ranges::transform(given.addressMode, texture.edges.begin(), [&](int mode) {
    require(mode >= 0 && mode <= static_cast<int>(Texture::Edge::border));
    const auto edge = static_cast<Texture::Edge>(mode);
    const bool is_kept = edge == Texture::Edge::border || given.normalizedCoords != 0 ||
                         texture.shape == Texture::Shape::cube;
    return is_kept && given.seamlessCubemap == 0 ? edge : Texture::Edge::clamp;
  });
  if (!texture.has_rows) texture.edges[1] = Texture::Edge::clamp;
  texture.is_srgb = given.sRGB != 0 && texture.has_unit_values && bits == 8 &&
                    kind == machine::TexelFormat::Kind::unsigned_integer;
  texture.is_anisotropic = given.maxAnisotropy > 1;
  texture.border = given.borderColor;
  texture.level_bias = given.mipmapLevelBias;
  texture.least_level = given.minMipmapLevelClamp;
  texture.most_level = given.maxMipmapLevelClamp;
}

std::uint64_t add_object(Call& call, const Description& given, bool is_surface) {
  Texture texture;
  texture.is_surface = is_surface;
  const cudaResourceType type = given.resource.resType;
  const bool has_array = type == cudaResourceTypeArray || type == cudaResourceTypeMipmappedArray;
  require(has_array || (!is_surface && !given.view &&
                        (type == cudaResourceTypeLinear || type == cudaResourceTypePitch2D)));
  has_array ? take_array(call.device, given, texture)
            : take_memory(call.device, given.resource, texture);
  if (given.view) narrow_to_view(*given.view, texture.shape == Texture::Shape::flat, texture);
  take_sampling(given.sampling, type == cudaResourceTypeMipmappedArray, texture);
  Context& context = call.context();
  texture.gpu = context.gpu;
  const std::uint64_t object = call.device.textures.add(std::move(texture));
  call.device.texture_objects[object] = {&context, given};
  return object;
}

const Description& description_of(Call& call, std::uint64_t object) {
  return std::any_cast<const Description&>(
      look_up(call.device.texture_objects, object, cudaErrorInvalidValue).description);
}

cudaResourceDesc resource_of(const CUDA_RESOURCE_DESC& given) {
  if (given.resType < cudaResourceTypeLinear) return {given.resType, given.start, {}, {}};
  return {given.resType, given.start, channels_of(DriverFormat{given.format, given.numChannels}),
          given.sizes};
}

}  // namespace

void cudaCreateTextureObject(Call& call, std::uint64_t* object, const cudaResourceDesc* resource,
                             const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
  require(object != nullptr);
  *object = add_object(
      call, {at(resource), at(sampling), view == nullptr ? std::nullopt : std::optional(*view)},
      false);
}

void cudaCreateSurfaceObject(Call& call, std::uint64_t* object, const cudaResourceDesc* resource) {
  require(object != nullptr);
  *object = add_object(call, {at(resource)}, true);
}

// On a GPU a kernel that is under way mostly still finds it.
void cudaDestroyTextureObject(Call& call, std::uint64_t object) {
  call.device.queue.advance();
  call.device.texture_objects.erase(object);
  call.device.textures.remove(object);
}

void cudaGetTextureObjectResourceDesc(Call& call, cudaResourceDesc* resource,
                                      std::uint64_t object) {
  at(resource) = description_of(call, object).resource;
}

void cudaGetTextureObjectTextureDesc(Call& call, cudaTextureDesc* sampling, std::uint64_t object) {
  at(sampling) = description_of(call, object).sampling;
}

void cudaGetTextureObjectResourceViewDesc(Call& call, cudaResourceViewDesc* view,
                                          std::uint64_t object) {
  const auto& kept = description_of(call, object).view;
  require(kept.has_value());
  at(view) = kept.value_or(cudaResourceViewDesc{});
}

void cudaDeviceGetTexture1DLinearMaxWidth(Query& /*query*/, std::size_t* width,
                                          const cudaChannelFormatDesc* channels, int device) {
  require_device(device);
  array_of(at(channels));
  at(width) = static_cast<std::size_t>(h100_12.maxTexture1DLinear);
}

void cuDeviceGetTexture1DLinearMaxWidth(Query& query, std::size_t* width, int format,
                                        unsigned count, int device) {
  const cudaChannelFormatDesc channels = channels_of(DriverFormat{format, count});
  cudaDeviceGetTexture1DLinearMaxWidth(query, width, &channels, device);
}

// The driver reads narrow integers as fractions unless it is told not to, and filters no others.
void cuTexObjectCreate(Call& call, std::uint64_t* object, const CUDA_RESOURCE_DESC* given,
                       const CUDA_TEXTURE_DESC* settings, const cudaResourceViewDesc* view) {
  const cudaResourceDesc resource = resource_of(at(given));
  const bool has_array = resource.resType < cudaResourceTypeLinear;
  const machine::TexelFormat format =
      has_array ? look_up(call.device.arrays, Handle{address_of(resource.start)}).format
                : array_of(resource.desc).format;
  const auto has = [flags = at(settings).flags](unsigned flag) {
    return (flags & flag) != 0 ? 1 : 0;
  };
  const bool is_float = format.kind == machine::TexelFormat::Kind::floating;
  const int has_units = !is_float && format.bits < 32 && has(reads_integers) == 0 ? 1 : 0;
  const bool may_filter =
      (is_float || has_units != 0) && resource.resType != cudaResourceTypeLinear;
  const cudaTextureDesc sampling{settings->addressMode,
                                 may_filter ? settings->filterMode : 0,
                                 has_units,
                                 has(is_srgb),
                                 settings->borderColor,
                                 has(has_unit_coordinates),
                                 settings->maxAnisotropy,
                                 settings->mipmapFilterMode,
                                 settings->mipmapLevelBias,
                                 settings->minMipmapLevelClamp,
                                 settings->maxMipmapLevelClamp,
                                 has(blends_levels_fully),
                                 has(is_seamless)};
  cudaCreateTextureObject(call, object, &resource, &sampling, view);
}

void cuSurfObjectCreate(Call& call, std::uint64_t* object, const CUDA_RESOURCE_DESC* given) {
  const cudaResourceDesc resource = resource_of(at(given));
  cudaCreateSurfaceObject(call, object, &resource);
}

void cuTexObjectGetResourceDesc(Call& call, CUDA_RESOURCE_DESC* resource, std::uint64_t object) {
  const cudaResourceDesc& kept = description_of(call, object).resource;
  const DriverFormat format =
      kept.resType < cudaResourceTypeLinear ? DriverFormat{} : driver_format_of(kept.desc);
  at(resource) = {kept.resType, kept.start, format.format, format.channels, kept.sizes};
}

void cuTexObjectGetTextureDesc(Call& call, CUDA_TEXTURE_DESC* settings, std::uint64_t object) {
  const cudaTextureDesc& kept = description_of(call, object).sampling;
  const auto flag_if = [](int setting, unsigned flag) { return setting != 0 ? flag : 0; };
  const unsigned flags = flag_if(kept.readMode ^ 1, reads_integers) |
                         flag_if(kept.normalizedCoords, has_unit_coordinates) |
                         flag_if(kept.sRGB, is_srgb) |
                         flag_if(kept.disableTrilinearOptimization, blends_levels_fully) |
                         flag_if(kept.seamlessCubemap, is_seamless);
  at(settings) = {kept.addressMode,         kept.filterMode,          flags,
                  kept.maxAnisotropy,       kept.mipmapFilterMode,    kept.mipmapLevelBias,
                  kept.minMipmapLevelClamp, kept.maxMipmapLevelClamp, kept.borderColor};
}

}  // namespace samebrot::device::api
