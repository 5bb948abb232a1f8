// Arrays, textures and surfaces. Formats, modes and coordinates are drawn at random.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "driver.hpp"

namespace {

constexpr unsigned samples = 256;
constexpr const char* solid_gradients =
    "tex.grad.3d.v4.f32.f32 {%f12, %f13, %f14, %f15}, [%a, {%f0, %f1, %f2, %f2}], "
    "{%f5, %f6, %f7, %f7}, {%f8, %f9, %f10, %f10};";

struct Geometry {
  std::string name;
  /// Of the registers %f0 to %f2, and of the layer in %r1.
  std::string coordinates;
  unsigned axes, flags;
};

const std::vector<Geometry> geometries{
    {"1d", "%f0", 1, 0},
    {"2d", "%f0, %f1", 2, 0},
    {"3d", "%f0, %f1, %f2, %f2", 3, 0},
    {"a1d", "%r1, %f0", 1, cudaArrayLayered},
    {"a2d", "%r1, %f0, %f1, %f1", 2, cudaArrayLayered},
    {"cube", "%f0, %f1, %f2, %f2", 2, cudaArrayCubemap},
    {"acube", "%r1, %f0, %f1, %f2", 2, cudaArrayCubemap | cudaArrayLayered}};

cudaChannelFormatDesc draw_format(Dice& dice) {
  const auto kind = cudaChannelFormatKind(std::min(dice.below(4), 2U));
  const int bits = kind == cudaChannelFormatKindFloat ? 16 << dice.below(2) : 8 << dice.below(3);
  const unsigned more = dice.below(3);
  return {bits, more > 0 ? bits : 0, more > 1 ? bits : 0, more > 1 ? bits : 0, kind};
}

std::size_t bytes_of(const cudaChannelFormatDesc& format) {
  return static_cast<std::size_t>(format.x + format.y + format.z + format.w) / 8;
}

cudaExtent draw_extent(Dice& dice, const Geometry& geometry, bool is_power_of_two = false) {
  const auto side = [&]() -> std::size_t {
    return is_power_of_two ? 8U << dice.below(3) : 8 + dice.below(30);
  };
  cudaExtent extent{side(), 0, 0};
  const bool is_cube = (geometry.flags & cudaArrayCubemap) != 0;
  if (geometry.axes > 1) extent.height = is_cube ? extent.width : side();
  if (geometry.axes > 2) extent.depth = side();
  if (geometry.flags != 0)
    extent.depth =
        std::size_t{is_cube ? 6U : 1U} * ((geometry.flags & cudaArrayLayered) != 0 ? 3 : 1);
  return extent;
}

/// Floats keep to a few dozen exponents, so that neighbours count.
std::vector<std::uint32_t> draw_texels(Dice& dice, const cudaChannelFormatDesc& format,
                                       std::size_t count) {
  std::vector<std::uint32_t> words = dice.words(count * bytes_of(format) / 4 + 1);
  for (std::uint32_t& word : words) {
    if (format.f == cudaChannelFormatKindFloat && format.x == 32 && dice.below(32) != 0)
      word = (word & 0x87FFFFFF) | 0x38000000;
  }
  return words;
}

/// Between the whole array and dense rows.
void copy_array(cudaArray_t array, void* rows, bool fills) {
  cudaChannelFormatDesc format{};
  cudaMemcpy3DParms copy{};
  OK(cudaArrayGetInfo(&format, &copy.extent, nullptr, array));
  copy.extent.height = std::max<std::size_t>(copy.extent.height, 1);
  copy.extent.depth = std::max<std::size_t>(copy.extent.depth, 1);
  (fills ? copy.dstArray : copy.srcArray) = array;
  (fills ? copy.srcPtr : copy.dstPtr) = {rows, copy.extent.width * bytes_of(format),
                                         copy.extent.width, copy.extent.height};
  copy.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&copy));
}

std::size_t texels_in(const cudaExtent& extent) {
  return extent.width * std::max<std::size_t>(extent.height, 1) *
         std::max<std::size_t>(extent.depth, 1);
}

cudaResourceDesc draw_resource(Dice& dice, const cudaChannelFormatDesc& format,
                               const cudaExtent& extent, unsigned flags, unsigned levels) {
  cudaResourceDesc resource{};
  const auto fill = [&](cudaArray_t array) {
    copy_array(array, draw_texels(dice, format, texels_in(extent)).data(), true);
  };
  if (levels == 0) {
    OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    fill(resource.res.array.array);
    return resource;
  }
  resource.resType = cudaResourceTypeMipmappedArray;
  OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, extent, levels, flags));
  Topic::mipmaps.push_back(resource.res.mipmap.mipmap);
  for (unsigned level = 0; level < levels; ++level) {
    cudaArray_t array = nullptr;
    OK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    fill(array);
  }
  return resource;
}

float draw_float(Dice& dice, int least, int most) {
  return static_cast<float>(dice.between(least << 16, most << 16)) / 65536;
}

cudaTextureDesc draw_sampling(Dice& dice, const cudaChannelFormatDesc& format, bool has_levels) {
  cudaTextureDesc sampling{};
  for (auto& mode : sampling.addressMode) mode = cudaTextureAddressMode(dice.below(4));
  for (float& colour : sampling.borderColor) colour = draw_float(dice, -1, 2);
  const bool is_float = format.f == cudaChannelFormatKindFloat;
  if (!is_float && format.x < 32 && dice.below(4) != 0)
    sampling.readMode = cudaReadModeNormalizedFloat;
  if (is_float || sampling.readMode == cudaReadModeNormalizedFloat) {
    sampling.filterMode = cudaTextureFilterMode(dice.below(4) != 0);
    sampling.mipmapFilterMode = cudaTextureFilterMode(dice.below(2));
  }
  sampling.sRGB =
      static_cast<int>(format.x == 8 && format.f == cudaChannelFormatKindUnsigned &&
                       sampling.readMode == cudaReadModeNormalizedFloat && dice.below(2) == 0);
  sampling.normalizedCoords = static_cast<int>(has_levels || dice.below(2) == 0);
  sampling.disableTrilinearOptimization = static_cast<int>(dice.below(2));
  sampling.mipmapLevelBias = draw_float(dice, -1, 1);
  sampling.minMipmapLevelClamp = draw_float(dice, 0, 1);
  sampling.maxMipmapLevelClamp = draw_float(dice, 2, 4);
  return sampling;
}

std::string name_of(const cudaChannelFormatDesc& format, const cudaTextureDesc& how) {
  return fmt::format("kind {} {}x{} edges {}{}{} filters {}{} reads {}{} unit {} seamless {}",
                     int{format.f}, bytes_of(format) * 8 / static_cast<unsigned>(format.x),
                     format.x, int{how.addressMode[0]}, int{how.addressMode[1]},
                     int{how.addressMode[2]}, int{how.filterMode}, int{how.mipmapFilterMode},
                     int{how.readMode}, how.sRGB, how.normalizedCoords, how.seamlessCubemap);
}

/// Each thread has twelve words in %f0 to %f11, of which the fourth is in %r1 too, and leaves %f12
/// to %f15.
std::string results_of(const std::string& instruction, std::uint64_t object,
                       const std::vector<std::uint32_t>& words) {
  const CUdeviceptr results = upload(std::vector<std::uint32_t>(std::size_t{samples} * 4));
  run_ptx(R"(
    mad.lo.u64 %b, %t, 48, %b;
    ld.global.v4.f32 {%f0, %f1, %f2, %f3}, [%b];
    ld.global.v4.f32 {%f4, %f5, %f6, %f7}, [%b+16];
    ld.global.v4.f32 {%f8, %f9, %f10, %f11}, [%b+32];
    ld.global.v4.u32 {%r4, %r5, %r6, %r1}, [%b];
    ld.global.v4.f32 {%f12, %f13, %f14, %f15}, [%b+32];
    )" + instruction +
              R"(
    mad.lo.u64 %c, %t, 16, %c;
    st.global.v4.f32 [%c], {%f12, %f13, %f14, %f15};)",
          samples, object, upload(words), results);
  return digest_of(results, std::size_t{samples} * 16);
}

/// Places, a layer, a level, and two gradients.
std::vector<std::uint32_t> draw_places(Dice& dice, bool is_in_texels) {
  std::vector<std::uint32_t> words;
  for (unsigned index = 0; index < samples * 12; ++index) {
    const unsigned part = index % 12;
    const float value =
        part < 3    ? is_in_texels ? draw_float(dice, -4, 40) : draw_float(dice, -40, 60) / 32
        : part == 4 ? draw_float(dice, -1, 4)
                    : draw_float(dice, -1, 1) / 4;
    words.push_back(part == 3 ? dice.below(4) : std::bit_cast<std::uint32_t>(value));
  }
  return words;
}

void ask_samples(Dice& dice, const Geometry& geometry, const std::string& opcode,
                 const std::string& rest, unsigned levels, unsigned flags = 0) {
  const cudaChannelFormatDesc format = draw_format(dice);
  const cudaExtent extent = draw_extent(dice, geometry, opcode == "tex.grad");
  const cudaResourceDesc resource =
      draw_resource(dice, format, extent, geometry.flags | flags, levels);
  cudaTextureDesc sampling = draw_sampling(dice, format, levels != 0);
  if ((geometry.flags & cudaArrayCubemap) != 0)
    sampling.seamlessCubemap = static_cast<int>(dice.below(2));
  cudaTextureObject_t texture = 0;
  INFO(name_of(format, sampling));
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  const std::string name = fmt::format("{}.{}", opcode, geometry.name);
  answer(name + " " + name_of(format, sampling),
         results_of(fmt::format("{}.v4.f32.f32 {{%f12, %f13, %f14, %f15}}, [%a, {{{}}}]{};", name,
                                geometry.coordinates, rest),
                    texture, draw_places(dice, sampling.normalizedCoords == 0)));
}

TOPIC("samples of arrays") {
  Dice dice(7);
  for (const Geometry& geometry : geometries) {
    for (int round = 0; round < 24; ++round) ask_samples(dice, geometry, "tex", "", 0);
  }
  for (const char* channel : {"r", "g", "b", "a"}) {
    for (int round = 0; round < 6; ++round)
      ask_samples(dice, geometries[1], std::string("tld4.") + channel, "", 0,
                  cudaArrayTextureGather);
  }
}

// A sample has sixteen texels, and its gradients lose bits as its place grows.
TOPIC("the last bits of samples between solid levels") {
  Dice dice(14);
  for (const int bits : {16, 32}) {
    const cudaChannelFormatDesc format{bits, bits, bits, bits, cudaChannelFormatKindFloat};
    const cudaResourceDesc resource = draw_resource(dice, format, {16, 16, 16}, 0, 4);
    cudaTextureDesc sampling = draw_sampling(dice, format, true);
    sampling.filterMode = sampling.mipmapFilterMode = cudaFilterModeLinear;
    std::ranges::fill(sampling.addressMode, cudaAddressModeWrap);
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    for (int power = 0; power < 120; power += power < 24 ? 2 : 12) {
      std::vector<std::uint32_t> places = draw_places(dice, false);
      const std::string at_level = results_of(
          "tex.level.3d.v4.f32.f32 {%f12, %f13, %f14, %f15}, [%a, {%f0, %f1, %f2, %f2}], %f4;",
          texture, places);
      for (std::size_t x = 0; x < places.size(); x += 12)
        places[x] =
            std::bit_cast<std::uint32_t>(std::ldexp(std::bit_cast<float>(places[x]), power));
      answer(fmt::format("{} bits, up to 2^{}", bits, power),
             at_level + " " + results_of(solid_gradients, texture, places));
    }
  }
}

TOPIC("gradients in mipmaps of any size") {
  Dice dice(16);
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  for (const cudaExtent extent :
       {cudaExtent{200, 77, 0}, {1921, 9, 0}, {9, 4099, 0}, {13, 37, 21}}) {
    const cudaResourceDesc resource = draw_resource(dice, format, extent, 0, 4);
    cudaTextureDesc sampling = draw_sampling(dice, format, true);
    sampling.mipmapFilterMode = cudaFilterModeLinear;
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    const std::array sides{extent.width, extent.height, extent.depth + 1};
    std::vector<std::uint32_t> places = draw_places(dice, false);
    for (std::size_t at = 0; at < places.size(); ++at) {
      if (at % 12 < 5) continue;
      places[at] = std::bit_cast<std::uint32_t>(draw_float(dice, -5, 5) /
                                                static_cast<float>(sides.at((at + 1) % 3)));
    }
    answer(fmt::format("{} by {}", extent.width, extent.height),
           results_of(extent.depth == 0 ? "tex.grad.2d.v4.f32.f32 {%f12, %f13, %f14, %f15}, [%a, "
                                          "{%f0, %f1}], {%f5, %f6}, {%f8, %f9};"
                                        : solid_gradients,
                      texture, places));
  }
}

TOPIC("the sign of a filtered zero") {
  Dice dice(15);
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  const cudaResourceDesc resource = draw_resource(dice, format, {2, 2, 0}, 0, 0);
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  // So near the first texel, the last one's weight is often rounded to 0.
  std::vector<std::uint32_t> places(std::size_t{samples} * 12);
  for (std::uint32_t& word : places)
    word = std::bit_cast<std::uint32_t>(0.5F + draw_float(dice, 0, 1) / 16);
  for (const float last : {-0.0F, 0.0F, -1e-40F, -1.0F, 1.0F}) {
    std::array texels{-0.0F, -0.0F, -1e-40F, last};
    copy_array(resource.res.array.array, texels.data(), true);
    answer(fmt::format("beside {}", last),
           results_of("tex.2d.v4.f32.f32 {%f12, %f13, %f14, %f15}, [%a, {%f0, %f1}];", texture,
                      places));
  }
}

TOPIC("samples of mipmaps") {
  Dice dice(8);
  const std::array gradients{", {%f5}, {%f8}", ", {%f5, %f6}, {%f8, %f9}",
                             ", {%f5, %f6, %f7, %f7}, {%f8, %f9, %f10, %f10}"};
  for (const Geometry& geometry : geometries) {
    for (int round = 0; round < 8; ++round) {
      ask_samples(dice, geometry, round == 0 ? "tex" : "tex.level", round == 0 ? "" : ", %f4", 4);
      if ((geometry.flags & cudaArrayCubemap) == 0)
        ask_samples(dice, geometry, "tex.grad", gradients.at(geometry.axes - 1), 4);
    }
  }
}

TOPIC("samples of linear memory") {
  Dice dice(9);
  for (int round = 0; round < 16; ++round) {
    const cudaChannelFormatDesc format = draw_format(dice);
    cudaTextureDesc sampling = draw_sampling(dice, format, false);
    void* const memory = std::bit_cast<void*>(upload(draw_texels(dice, format, 1 << 14)));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory, format, 21, 13, 512};
    cudaTextureObject_t texture = 0;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    std::vector<std::uint32_t> places = draw_places(dice, sampling.normalizedCoords == 0);
    answer(name_of(format, sampling),
           results_of("tex.2d.v4.f32.f32 {%f12, %f13, %f14, %f15}, [%a, {%f0, %f1}];", texture,
                      places));
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {memory, format, 100 * bytes_of(format)};
    sampling.filterMode = cudaFilterModePoint;
    OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    for (std::uint32_t& word : places) word = dice.below(120) - 10;
    answer("fetched",
           results_of("tex.1d.v4.f32.s32 {%f12, %f13, %f14, %f15}, [%a, {%r4}];", texture, places));
  }
}

TOPIC("surfaces") {
  Dice dice(10);
  const std::array coordinates{"%r4", "%r4, %r5", "%r4, %r5, %r6, %r6", "%r1, %r4",
                               "%r1, %r4, %r5, %r5"};
  for (unsigned round = 0; round < 20; ++round) {
    const Geometry& geometry = geometries[round % coordinates.size()];
    const int bits = 32, more = round % 4 < 2 ? 0 : bits;
    const cudaChannelFormatDesc format{bits, more, more, more, cudaChannelFormatKindUnsigned};
    const cudaExtent extent = draw_extent(dice, geometry);
    const cudaResourceDesc resource =
        draw_resource(dice, format, extent, geometry.flags | cudaArraySurfaceLoadStore, 0);
    cudaSurfaceObject_t surface = 0;
    OK(cudaCreateSurfaceObject(&surface, &resource));
    std::vector<std::uint32_t> words = dice.words(std::size_t{samples} * 12);
    for (std::size_t at = 0; at < words.size(); at += 12) {
      words[at] = (dice.below(44) - 3) * static_cast<unsigned>(bytes_of(format));
      words[at + 1] = dice.below(44) - 3;
      words[at + 2] = dice.below(44) - 3;
      words[at + 3] = dice.below(4);
      // Threads that store to one place store the same.
      for (std::size_t part = 8; part < 12; ++part)
        words[at + part] = round + static_cast<unsigned>(part);
    }
    const std::string form = fmt::format("{}{}.b32.{}", geometry.name, more == 0 ? "" : ".v4",
                                         round % 2 == 0 ? "zero" : "clamp"),
                      place =
                          fmt::format("[%a, {{{}}}]", coordinates.at(round % coordinates.size())),
                      values = more == 0 ? "{%f12}" : "{%f12, %f13, %f14, %f15}";
    answer("suld " + form,
           results_of(fmt::format("suld.b.{} {}, {};", form, values, place), surface, words));
    results_of(fmt::format("sust.b.{} {}, {};", form, place, values), surface, words);
    if (more == 0 && geometry.flags == 0)
      results_of(fmt::format("sured.b.add.{}.u32.zero {}, %r0;", geometry.name, place), surface,
                 words);
    const std::size_t bytes = texels_in(extent) * bytes_of(format);
    int* const rows = on_device(bytes / 4);
    copy_array(resource.res.array.array, rows, false);
    answer("sust " + form, digest_of(address_of(rows), bytes));
  }
}

TOPIC("what a kernel can ask of a texture") {
  Dice dice(11);
  const cudaChannelFormatDesc format{32, 0, 0, 0, cudaChannelFormatKindFloat};
  const std::vector<std::uint32_t> zeros(std::size_t{samples} * 12);
  for (const Geometry& geometry : geometries) {
    const cudaExtent extent = draw_extent(dice, geometry);
    const cudaResourceDesc mipmap = draw_resource(dice, format, extent, geometry.flags, 3),
                           array = draw_resource(dice, format, extent,
                                                 geometry.flags | cudaArraySurfaceLoadStore, 0);
    const cudaTextureDesc sampling = draw_sampling(dice, format, true);
    cudaTextureObject_t texture = 0, surface = 0;
    OK(cudaCreateTextureObject(&texture, &mipmap, &sampling, nullptr));
    OK(cudaCreateSurfaceObject(&surface, &array));
    answer(
        "txq " + geometry.name,
        results_of("txq.width.b32 %f12, [%a]; txq.height.b32 %f13, [%a]; txq.depth.b32 %f14, [%a];",
                   texture, zeros));
    answer(
        "suq " + geometry.name,
        results_of("suq.width.b32 %f12, [%a]; suq.height.b32 %f13, [%a]; suq.depth.b32 %f14, [%a];",
                   surface, zeros));
  }
}

TOPIC("the settings that suit each format") {
  Dice dice(13);
  for (const cudaChannelFormatDesc format :
       {cudaChannelFormatDesc{8, 0, 0, 0, cudaChannelFormatKindUnsigned},
        {8, 8, 0, 0, cudaChannelFormatKindSigned},
        {16, 0, 0, 0, cudaChannelFormatKindUnsigned},
        {32, 0, 0, 0, cudaChannelFormatKindSigned},
        {32, 0, 0, 0, cudaChannelFormatKindFloat}}) {
    std::array resources{
        draw_resource(dice, format, {8, 8, 0}, 0, 0), draw_resource(dice, format, {8, 8, 0}, 0, 2),
        draw_resource(dice, format, {8, 8, 6}, cudaArrayCubemap, 0), cudaResourceDesc{}};
    resources.back().resType = cudaResourceTypeLinear;
    resources.back().res.linear = {on_device(), format, 64};
    for (const cudaResourceDesc& resource : resources) {
      std::string errors;
      for (int settings = 0; settings < 64; ++settings) {
        const auto has = [&](int place) { return settings >> place & 1; };
        cudaTextureDesc sampling{};
        sampling.readMode = cudaTextureReadMode(has(0));
        sampling.filterMode = cudaTextureFilterMode(has(1));
        sampling.mipmapFilterMode = cudaTextureFilterMode(has(2));
        sampling.normalizedCoords = has(3);
        sampling.sRGB = has(4);
        sampling.seamlessCubemap = has(5);
        cudaTextureObject_t texture = 0;
        errors += fmt::format(
            " {}", int{cudaCreateTextureObject(&texture, &resource, &sampling, nullptr)});
      }
      answer(fmt::format("kind {} of {} bits", int{format.f}, format.x), errors);
    }
  }
}

TOPIC("arrays and textures that cannot be") {
  const cudaChannelFormatDesc bytes{8, 0, 0, 0, cudaChannelFormatKindUnsigned},
      floats{32, 0, 0, 0, cudaChannelFormatKindFloat},
      three{8, 8, 8, 0, cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  ASK(cudaMallocArray(&array, &three, 4, 4));
  ASK(cudaMallocArray(&array, &bytes, 1 << 20, 4));
  ASK(cudaMalloc3DArray(&array, &bytes, {4, 0, 4}));
  ASK(cudaMalloc3DArray(&array, &bytes, {4, 5, 6}, cudaArrayCubemap));
  ASK(cudaMalloc3DArray(&array, &bytes, {4, 4, 0}, cudaArrayLayered));
  OK(cudaMallocArray(&array, &bytes, 4, 4));
  int* const memory = on_device();
  ASK(cudaMemcpy2DToArray(array, 1, 0, memory, 4, 4, 4, cudaMemcpyDefault));
  ASK(cudaMemcpy2DToArray(array, 0, 0, memory, 3, 4, 4, cudaMemcpyDefault));
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  cudaTextureDesc sampling{};
  cudaTextureObject_t object = 0;
  sampling.filterMode = cudaFilterModeLinear;
  ASK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  ASK(cudaCreateSurfaceObject(&object, &resource));
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, floats, 16};
  sampling = {};
  sampling.readMode = cudaReadModeNormalizedFloat;
  ASK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  sampling = {};
  resource.res.linear.devPtr = memory + 1;
  ASK(cudaCreateTextureObject(&object, &resource, &sampling, nullptr));
  ASK(cudaDestroyTextureObject(0));
  ASK(cudaFreeArray(nullptr));
  ASK(cudaFreeArray(array));
}

}  // namespace
