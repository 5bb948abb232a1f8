// Copies by tensor maps, whose shapes are drawn at random.
#include <fmt/ranges.h>

#include <array>
#include <cstring>
#include <span>

#include "driver.hpp"

namespace {

constexpr unsigned tile_words = 4096, tensor_words = 1 << 16;

struct Tensor {
  Tensor(Dice& dice, unsigned least_axes, CUtensorMapDataType of)
      : type(of),
        axes(static_cast<unsigned>(dice.between(static_cast<int>(least_axes), 5))),
        swizzle(dice.below(4)),
        memory(upload(dice.words(tensor_words))) {
    constexpr std::array bytes{1U, 2U, 4U, 4U, 8U, 8U, 2U, 4U, 8U, 2U, 4U, 4U, 4U};
    const unsigned each = bytes.at(type);
    row_bytes = swizzle == 0 ? 16 * (1 + dice.below(6)) : 16U << swizzle;
    box[0] = row_bytes / each;
    sizes[0] = 1 + dice.below(160 / each);
    corner[0] = dice.between(-1, 1) * static_cast<int>(16 / each);
    cuuint64_t stride = 160;
    for (unsigned axis = 1; axis < axes; ++axis) {
      sizes[axis] = 3 + dice.below(3);
      box[axis] = 1 + dice.below(3);
      steps[axis] = 1 + dice.below(2);
      corner[axis] = dice.between(-1, 2);
      strides[axis - 1] = std::exchange(stride, stride * sizes[axis] + 16);
    }
  }

  [[nodiscard]] unsigned tile_bytes() const {
    unsigned bytes = row_bytes;
    for (unsigned axis = 1; axis < axes; ++axis)
      bytes *= (box[axis] + steps[axis] - 1) / steps[axis];
    return bytes;
  }
  [[nodiscard]] std::string place() const {
    return fmt::format("[%a, {{{}}}]", fmt::join(std::span(corner).first(axes), ", "));
  }
  [[nodiscard]] std::string name() const {
    return fmt::format("type {} swizzle {} {}", int{type}, swizzle, place());
  }
  [[nodiscard]] void* start() const { return std::bit_cast<void*>(memory); }

  CUresult encode(CUtensorMap& map, bool fills_with_nan = false) const {
    return CU(cuTensorMapEncodeTiled)(&map, type, axes, start(), sizes.data(), strides.data(),
                                      box.data(), steps.data(), CU_TENSOR_MAP_INTERLEAVE_NONE,
                                      CUtensorMapSwizzle(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                      CUtensorMapFloatOOBfill(fills_with_nan));
  }

  CUtensorMapDataType type;
  unsigned axes, swizzle, row_bytes = 0;
  CUdeviceptr memory;
  std::array<cuuint64_t, 5> sizes{}, strides{};
  std::array<cuuint32_t, 5> box{}, steps{1, 1, 1, 1, 1};
  std::array<int, 5> corner{};
};

CUdeviceptr upload(const CUtensorMap& map) {
  std::vector<std::uint32_t> words(sizeof map / 4);
  std::memcpy(words.data(), &map, sizeof map);
  return ::upload(words);
}

/// One thread fills `room` from %b, does the deed, and copies it back. %r1 is a barrier for it to
/// use.
std::string with_tile(const std::string& deed) {
  return fmt::format(R"(
    mov.u32 %r2, room;
    add.u32 %r1, %r2, {1};
    mbarrier.init.shared.b64 [%r1], 1;
    fence.proxy.async;
    mbarrier.arrive.expect_tx.shared.b64 _, [%r1], {1};
    cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r2], [%b], {1}, [%r1];
    filled: mbarrier.try_wait.parity.shared.b64 %p0, [%r1], 0;
    @!%p0 bra filled;
    {0}
    fence.proxy.async;
    cp.async.bulk.global.shared::cta.bulk_group [%b], [%r2], {1};
    cp.async.bulk.commit_group;
    cp.async.bulk.wait_group 0;)",
                     deed, tile_words * 4);
}

std::string load(const Tensor& tensor, unsigned bytes, const std::string& mode = "tile",
                 const std::string& offsets = "") {
  return fmt::format(R"(
    mbarrier.arrive.expect_tx.shared.b64 _, [%r1], {};
    cp.async.bulk.tensor.{}d.shared::cluster.global.{}.mbarrier::complete_tx::bytes [%r2], {}, [%r1]{};
    loaded: mbarrier.try_wait.parity.shared.b64 %p0, [%r1], 1;
    @!%p0 bra loaded;)",
                     bytes, tensor.axes, mode, tensor.place(), offsets);
}

std::string tile_after(const std::string& deed, const CUtensorMap& map, Dice& dice,
                       CUdeviceptr third = 0) {
  const CUdeviceptr tile = ::upload(dice.words(tile_words));
  run_ptx(with_tile(deed), 1, upload(map), tile, third);
  return digest_of(tile, std::size_t{tile_words} * 4);
}

TOPIC("tiles are loaded") {
  Dice dice(2);
  for (unsigned round = 0; round < 39; ++round) {
    const Tensor tensor(dice, 1, CUtensorMapDataType(round % 13));
    CUtensorMap map{};
    DONE(tensor.encode(map, tensor.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 && round % 2 == 0));
    answer(tensor.name(), tile_after(load(tensor, tensor.tile_bytes()), map, dice));
  }
}

TOPIC("tiles are stored and reduced") {
  const std::vector<std::pair<std::string, std::vector<int>>> rules{{"", {0, 1, 4, 7, 8, 10, 11}},
                                                                    {"add", {2, 3, 4, 6, 7, 9, 10}},
                                                                    {"min", {2, 3, 4, 5, 6, 9}},
                                                                    {"max", {3, 5, 6}},
                                                                    {"inc", {2}},
                                                                    {"dec", {2}},
                                                                    {"and", {2}},
                                                                    {"or", {4}},
                                                                    {"xor", {3}}};
  Dice dice(3);
  for (const auto& [rule, types] : rules) {
    for (const int type : types) {
      Tensor tensor(dice, 1, CUtensorMapDataType(type));
      for (int& start : tensor.corner) start = std::max(start, 0);
      CUtensorMap map{};
      DONE(tensor.encode(map));
      tile_after(
          fmt::format("cp{}.async.bulk.tensor.{}d.global.shared::cta{}.bulk_group {}, [%r2];",
                      rule.empty() ? "" : ".reduce", tensor.axes, rule.empty() ? "" : "." + rule,
                      tensor.place()),
          map, dice);
      answer(rule + " " + tensor.name(), digest_of(tensor.memory, std::size_t{tensor_words} * 4));
    }
  }
}

TOPIC("pixels are loaded as columns") {
  Dice dice(4);
  for (unsigned round = 0; round < 18; ++round) {
    Tensor tensor(dice, 3, CUtensorMapDataType(round % 3));
    std::array<int, 3> lower{}, upper{};
    std::vector<unsigned> offsets;
    for (unsigned axis = 1; axis + 1 < tensor.axes; ++axis) {
      lower[axis - 1] = dice.between(-1, 0);
      upper[axis - 1] = dice.between(-1, 0);
      tensor.corner[axis] = dice.between(lower[axis - 1], 1);
      offsets.push_back(dice.below(3));
    }
    tensor.corner[tensor.axes - 1] = dice.between(0, 2);
    const unsigned pixels = 1 + dice.below(60);
    CUtensorMap map{};
    DONE(CU(cuTensorMapEncodeIm2col)(
        &map, tensor.type, tensor.axes, tensor.start(), tensor.sizes.data(), tensor.strides.data(),
        lower.data(), upper.data(), tensor.box[0], pixels, tensor.steps.data(),
        CU_TENSOR_MAP_INTERLEAVE_NONE, CUtensorMapSwizzle(tensor.swizzle),
        CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
    answer(fmt::format("{} steps {}", tensor.name(), fmt::join(tensor.steps, "")),
           tile_after(load(tensor, pixels * tensor.row_bytes, "im2col",
                           fmt::format(", {{{}}}", fmt::join(offsets, ", "))),
                      map, dice));
  }
}

TOPIC("a warp makes one map into another") {
  Dice dice(5);
  for (unsigned round = 0; round < 8; ++round) {
    const Tensor old(dice, 1, CU_TENSOR_MAP_DATA_TYPE_UINT8),
        tensor(dice, 1, CUtensorMapDataType(round));
    std::string edits;
    const auto replace = [&](const char* field, int bits, const std::string& operands) {
      edits += fmt::format("@%p0 tensormap.replace.tile.{}.shared::cta.b1024.b{} [%r2], {};\n",
                           field, bits, operands);
    };
    replace("global_address", 64, "%b");
    replace("rank", 32, text_of(tensor.axes - 1));
    replace("elemtype", 32, text_of(round));
    replace("swizzle_mode", 32, text_of(tensor.swizzle));
    replace("fill_mode", 32, text_of(round / 6));
    for (unsigned axis = 0; axis < tensor.axes; ++axis) {
      replace("box_dim", 32, fmt::format("{}, {}", axis, tensor.box[axis]));
      replace("global_dim", 32, fmt::format("{}, {}", axis, tensor.sizes[axis]));
      replace("element_stride", 32, fmt::format("{}, {}", axis, tensor.steps[axis]));
      if (axis != 0)
        replace("global_stride", 64, fmt::format("{}, {}", axis - 1, tensor.strides[axis - 1]));
    }
    CUtensorMap map{};
    DONE(old.encode(map));
    const CUdeviceptr edited = upload(map);
    run_ptx(fmt::format(R"(
      mov.u32 %r2, room;
      mad.lo.u64 %d0, %t, 4, %a;
      mad.lo.u32 %r3, %r0, 4, %r2;
      ld.global.u32 %r4, [%d0];
      st.shared.u32 [%r3], %r4;
      bar.sync 0;
      setp.eq.u32 %p0, %r0, 0;
      {}
      bar.sync 0;
      tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%a], [%r2], 128;)",
                        edits),
            32, edited, tensor.memory);
    DONE(CU(cuMemcpyDtoH)(&map, edited, sizeof map));
    answer(tensor.name(), tile_after(load(tensor, tensor.tile_bytes()), map, dice));
  }
}

TOPIC("maps that cannot be") {
  Dice dice(6);
  const Tensor sound(dice, 3, CU_TENSOR_MAP_DATA_TYPE_UINT32);
  const auto after = [&](const auto& change) {
    Tensor tensor = sound;
    change(tensor);
    CUtensorMap map{};
    return tensor.encode(map);
  };
  ASK(after([](Tensor& tensor) { tensor.memory += 8; }));
  ASK(after([](Tensor& tensor) { tensor.strides[0] += 8; }));
  ASK(after([](Tensor& tensor) { tensor.sizes[1] = 0; }));
  ASK(after([](Tensor& tensor) { tensor.box[0] = 3; }));
  ASK(after([](Tensor& tensor) { tensor.box[1] = 257; }));
  ASK(after([](Tensor& tensor) { tensor.steps[1] = 9; }));
  ASK(after([](Tensor& tensor) { tensor.box[0] = 36, tensor.swizzle = 3; }));
  CUtensorMap map{};
  ASK(sound.encode(map, true));
}

}  // namespace
