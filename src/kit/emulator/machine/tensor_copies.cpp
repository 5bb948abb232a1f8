// Bulk copies between shared memory and a tile of a tensor, and a kernel's edits of their maps.
#include <cstddef>
#include <cstring>

#include "isa/float_format.hpp"
#include "machine/bulk_copies.hpp"
#include "machine/families.hpp"
#include "machine/position.hpp"
#include "machine/tensor_map.hpp"

namespace samebrot::machine {
namespace {

class TileCopy {
 public:
  TileCopy(const BulkCopy& copy, Address target)
      : copy_(copy), opcode_(*instruction_of(*copy.warp.frame, copy.step).opcode) {
    const Address origin = copy.warp.operand<Address, true>(copy.step, bulk_origin)[copy.lane];
    tile_ = loads() ? target : origin;
    const Space home = space_at(loads() ? origin : target);
    require(home != Space::local && home != Space::shared,
            "has a copy of a tensor map in local or shared memory: declare that parameter const "
            "__grid_constant__");
    for (const unsigned half : {0U, 64U}) {
      std::memcpy(reinterpret_cast<std::byte*>(&map_) + half,
                  find_bytes(copy.warp, copy.step, copy.lane, (loads() ? origin : target) + half,
                             {Space::generic, 64}),
                  64);
    }
    check();
    type_ = TensorMap::types.at(map_.type);
    if (copy.reduction != nullptr)
      copy_.reduction =
          &(reduction_ = describe_atomic(opcode_, type_ == Type::tf32 ? Type::f32 : type_));
    for (unsigned axis = 0; axis <= map_.last_axis; ++axis) corner_[axis] = operand(axis);
  }

  std::uint32_t run() {
    Position at = corner_;
    std::uint32_t bytes = 0;
    for (bool goes_on = true; goes_on; bytes += row_bytes()) {
      copy_row(at);
      goes_on = map_.pixels == 0 ? next_in_box(at) : next_pixel(at);
    }
    return bytes;
  }

 private:
  using Position = std::array<std::int64_t, TensorMap::most_axes>;

  [[nodiscard]] bool loads() const { return copy_.to == Space::shared; }
  [[nodiscard]] unsigned element_bytes() const { return width(type_) / 8; }
  [[nodiscard]] unsigned row_bytes() const { return map_.box[0] * element_bytes(); }
  [[nodiscard]] std::int32_t operand(unsigned index) const {
    return copy_.warp.operand<std::int32_t, true>(copy_.step, bulk_rest + index)[copy_.lane];
  }
  void require(bool holds, const char* problem) const {
    if (!holds) copy_.warp.stop(Outcome::Kind::fault, copy_.step, copy_.lane, problem);
  }

  void check() const {
    using enum Modifier;
    const bool is_im2col = opcode_.has(im2col, im2col_no_offs);
    const auto has_zero = [&](const auto& each) {
      return std::count(each.begin(), each.begin() + (is_im2col ? 0 : map_.last_axis) + 1, 0) != 0;
    };
    require(map_.type < TensorMap::types.size() && map_.swizzle < 4 &&
                map_.last_axis == opcode_.which({_1d, _2d, _3d, _4d, _5d}) && !has_zero(map_.box) &&
                !has_zero(map_.steps) && is_im2col == (map_.pixels != 0),
            "copies by a tensor map that is not one for this instruction");
    require(copy_.step.operands - unsigned{bulk_rest} ==
                (opcode_.has(im2col) ? 2U * map_.last_axis : map_.last_axis + 1U),
            "gives a tensor map the wrong number of coordinates");
    require(tile_ % 128 == 0, "copies a tile of a tensor in shared memory: misaligned");
    if (map_.interleave != 0) {
      copy_.warp.stop(Outcome::Kind::unsupported, copy_.step, copy_.lane,
                      "reaches an interleaved tensor map, which is not emulated");
    }
  }

  bool next_in_box(Position& at) const {
    for (unsigned axis = 1; axis <= map_.last_axis; ++axis) {
      at[axis] += map_.steps[axis];
      if (at[axis] < corner_[axis] + map_.box[axis]) return true;
      at[axis] = corner_[axis];
    }
    return false;
  }

  // The last axis counts the images.
  bool next_pixel(Position& at) const {
    unsigned axis = 1;
    for (; axis < map_.last_axis; ++axis) {
      at[axis] += map_.steps[axis];
      if (at[axis] < std::int64_t{map_.sizes[axis]} + map_.upper[axis - 1]) break;
      at[axis] = map_.lower[axis - 1];
    }
    if (axis == map_.last_axis) at[axis] += map_.steps[axis];
    return rows_ < map_.pixels;
  }

  void copy_row(const Position& at) {
    const auto each = static_cast<std::int64_t>(element_bytes());
    Address row = map_.start;
    bool is_inside = true;
    for (unsigned axis = 1; axis <= map_.last_axis; ++axis) {
      const bool has_offset = opcode_.has(Modifier::im2col) && axis < map_.last_axis;
      const std::int64_t index =
          at[axis] + (has_offset ? operand(map_.last_axis + axis) & 0xFFFF : 0);
      is_inside = is_inside && index >= 0 && index < map_.sizes[axis];
      row += static_cast<Address>(index) * map_.strides[axis - 1];
    }
    require(at[0] * each % 16 == 0, "copies a tile of a tensor from within 16 bytes: misaligned");
    const unsigned span = 16U << map_.swizzle;
    const Address first = tile_ + Address{rows_++} * std::max(row_bytes(), span);
    const std::int64_t end = is_inside ? map_.sizes[0] * each : 0;
    for (unsigned offset = 0, size = 0; offset < row_bytes(); offset += size) {
      const std::int64_t byte = at[0] * each + offset;
      // A store does not stop at the end of a row, but at the next multiple of 16 bytes.
      size = offset % 16 != 0 || (loads() && byte < end && byte + 16 > end) ? element_bytes() : 16;
      const Address place = first + offset;
      copy_piece(place ^ place / 128 % (span / 16) * 16, row + static_cast<Address>(byte), size,
                 byte >= 0 && byte < end);
    }
  }

  void copy_piece(Address shared, Address global, unsigned size, bool is_inside) const {
    if (is_inside) loads() ? copy_.move(shared, global, size) : copy_.move(global, shared, size);
    if (!loads() || (is_inside && type_ != Type::tf32)) return;
    const Access write{Space::shared, size, true};
    std::byte* const bytes = find_bytes(copy_.warp, copy_.step, copy_.lane, shared, write);
    if (is_inside) return round_to_tf32({bytes, size});
    constexpr std::uint16_t nan = 0x7FF7;
    for (unsigned byte = 0; byte < size; ++byte)
      bytes[byte] = static_cast<std::byte>(map_.fills_with_nan != 0 ? nan >> byte % 2 * 8 : 0);
    note_access(copy_.warp, copy_.step, copy_.lane, shared, write);
  }

  static void round_to_tf32(std::span<std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::uint32_t bits = 0;
      std::memcpy(&bits, &bytes[at], 4);
      const double value = isa::FloatFormat(Type::f32).value(bits);
      bits = static_cast<std::uint32_t>(
          isa::FloatFormat(Type::tf32).round(value, isa::Rounding::nearest_even, false) << 13U);
      std::memcpy(&bytes[at], &bits, 4);
    }
  }

  BulkCopy copy_;
  const ptx::Opcode& opcode_;
  TensorMap map_;
  Type type_ = Type::none;
  Atomic reduction_;
  Address tile_ = 0;
  Position corner_{};
  unsigned rows_ = 0;
};

void decode_replacement(Builder& builder, const ptx::Opcode& opcode) {
  struct Field {
    Modifier name;
    std::size_t offset;
    Type type = Type::b8;
    std::uint64_t count = 1;
  };
  using enum Modifier;
  constexpr unsigned axes = TensorMap::most_axes;
  for (const auto& [name, offset, type, count] :
       {Field{global_address, offsetof(TensorMap, start), b64},
        {rank_, offsetof(TensorMap, last_axis)},
        {box_dim, offsetof(TensorMap, box), Type::b16, axes},
        {global_dim, offsetof(TensorMap, sizes), b32, axes},
        {global_stride, offsetof(TensorMap, strides), b64, axes - 1},
        {element_stride, offsetof(TensorMap, steps), Type::b8, axes},
        {elemtype, offsetof(TensorMap, type)},
        {interleave_layout, offsetof(TensorMap, interleave)},
        {swizzle_mode, offsetof(TensorMap, swizzle)},
        {fill_mode, offsetof(TensorMap, fills_with_nan)}}) {
    const std::uint64_t axis = builder.has("axis") ? builder.operand("axis").bits : 0;
    if (!opcode.has(name) || axis >= count) continue;
    Place place = builder.place("a");
    place.displacement += static_cast<std::int64_t>(offset + axis * width(type) / 8);
    add_transfer(builder, {}, {builder.value("b")}, place, type);
  }
}

bool locate_own_word(Warp& warp, const Step& step, Mask /*lanes*/) {
  for (unsigned lane = 0; lane < warp_size; ++lane)
    warp.operand<Address>(step, 0)[lane] = warp.operand<Address>(step, 1)[lane] + Address{lane} * 4;
  return true;
}

// Each lane of the warp takes a word.
void decode_map_copy(Builder& builder) {
  const auto own_word = [&](const Place& whole) {
    const Place place{builder.temporary(b64), 0, whole.space};
    builder.act(locate_own_word, {place.base}, {builder.address(whole)});
    return place;
  };
  const ValueIndex word = builder.temporary(b32);
  gather_warp(builder, true);
  add_transfer(builder, {word}, {}, own_word(builder.place("from", ptx::Space::shared)), b32);
  add_transfer(builder, {}, {word}, own_word(builder.place("to")), b32);
  gather_warp(builder, true);
}

}  // namespace

std::uint32_t copy_tile(const BulkCopy& copy, Address target) {
  return TileCopy(copy, target).run();
}

bool decode_tensor_map(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::map_replace)) decode_replacement(builder, opcode);
  if (opcode.is(Op::map_copy)) decode_map_copy(builder);
  return opcode.is(Op::map_replace, Op::map_copy);
}

}  // namespace samebrot::machine
