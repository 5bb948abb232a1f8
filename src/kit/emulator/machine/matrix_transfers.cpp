// ldmatrix, stmatrix, wmma.load and wmma.store. Each lane works out where its own elements are, and
// then makes plain loads or stores.
#include <bit>

#include "machine/families.hpp"
#include "machine/fragments.hpp"
#include "machine/warp.hpp"

namespace samebrot::machine {
namespace {

/// For each register: its one place, or that of each of its elements.
using RegisterPlaces = std::vector<std::vector<Place>>;

// Eight lanes name the rows of each matrix. `detail` is the matrix, and `displacement` is 0, or
// else 1 or 2 for the elements of one that is transposed.
bool locate_in_rows(Warp& warp, const Step& step, Mask /*lanes*/) {
  const auto first = static_cast<unsigned>(8 * step.detail);
  const auto element = static_cast<unsigned>(step.displacement);
  const Address* rows = warp.operand<Address>(step, 1) + first;
  for (unsigned row = 0; row < 8; ++row) {
    if (rows[row] % 16 != 0)
      warp.stop(Outcome::Kind::fault, step, first + row, "names a row of a matrix: misaligned");
  }
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    warp.operand<Address>(step, 0)[lane] =
        element == 0 ? rows[lane / 4] + Address{lane % 4} * 4
                     : rows[lane % 4 * 2 + element - 1] + Address{lane / 4} * 2;
  }
  return true;
}

RegisterPlaces places_in_rows(Builder& builder, const ptx::Opcode& opcode, std::size_t matrices) {
  if (matrices != 1U << opcode.which({Modifier::x1, Modifier::x2, Modifier::x4}).value())
    builder.fail("its operands do not fit its shape");
  const Place rows = builder.place("a");
  const ValueIndex address = builder.address(rows);
  const int elements = opcode.has(Modifier::trans) ? 2 : 0;
  RegisterPlaces places(matrices);
  for (std::size_t matrix = 0; matrix < matrices; ++matrix) {
    for (int element = elements / 2; element <= elements; ++element) {
      const Place& place =
          places[matrix].emplace_back(Place{builder.temporary(b64), 0, rows.space});
      builder.act(locate_in_rows, {place.base}, {address}, matrix).displacement = element;
    }
  }
  return places;
}

void check_alignment(Warp& warp, const Step& step, const Tiling& tiling, bool is_across) {
  const unsigned line_bytes = (is_across ? tiling.lines : tiling.length) * tiling.bits / 8U;
  const Address pitch = Address{*warp.operand<std::uint32_t>(step, 2)} * tiling.bits / 8;
  if ((*warp.operand<Address>(step, 1) | pitch) % std::min(line_bytes, 16U) != 0)
    warp.stop(
        Outcome::Kind::fault, step, 0,
        "names a matrix whose start or leading dimension is no multiple of 16 bytes: misaligned");
}

// `detail` is the Tiling, and `displacement` the element.
template <bool is_by_columns>
bool locate_in_matrix(Warp& warp, const Step& step, Mask /*lanes*/) {
  const auto tiling = std::bit_cast<Tiling>(step.detail);
  if (step.displacement == 0)
    check_alignment(warp, step, tiling, is_by_columns != tiling.has_columns);
  const Tiling::Spot first = tiling.first_spot(static_cast<unsigned>(step.displacement));
  const Address* const starts = warp.operand<Address>(step, 1);
  const std::uint32_t* const strides = warp.operand<std::uint32_t>(step, 2);
  Address* const places = warp.operand<Address>(step, 0);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const auto [row, column] = tiling.spot(first, lane);
    const Address stride = strides[lane];
    const Address index = is_by_columns ? column * stride + row : row * stride + column;
    places[lane] = starts[lane] + index * tiling.bits / 8;
  }
  return true;
}

RegisterPlaces places_in_matrix(Builder& builder, const ptx::Opcode& opcode,
                                std::size_t registers) {
  const auto role =
      static_cast<Tiling::Role>(opcode.which({Modifier::a_, Modifier::b_}).value_or(2));
  const Tiling tiling(role, opcode.shape, opcode.type());
  const bool is_by_columns = opcode.shape.is_by_columns[0];
  const bool is_across = is_by_columns != tiling.has_columns;
  if (tiling.length < 4 * tiling.run || tiling.registers() == 0 || registers < tiling.registers() ||
      (is_across && tiling.bits < 8))
    throw Unsupported{};
  const Place matrix = builder.place("a");
  const Values sources{builder.address(matrix),
                       builder.source_or("stride", b32, is_across ? tiling.lines : tiling.length)};
  RegisterPlaces places(tiling.registers());
  for (unsigned element = 0; element < tiling.elements();
       element += is_across ? 1 : tiling.in_a_register()) {
    const Place& place = places[element / tiling.in_a_register()].emplace_back(
        Place{builder.temporary(b64), 0, matrix.space});
    builder
        .act(is_by_columns ? locate_in_matrix<true> : locate_in_matrix<false>, {place.base},
             sources, std::bit_cast<isa::Detail>(tiling))
        .displacement = element;
  }
  return places;
}

Type piece_type(const Builder& builder, std::size_t pieces) {
  if (builder.instruction().opcode->type() == Type::f64) return b64;
  return pieces == 1 ? b32 : pieces == 2 ? Type::b16 : Type::b8;
}

void store_register(Builder& builder, ValueIndex source, std::span<const Place> places) {
  Values pieces{source};
  if (places.size() == 2) {
    pieces = {builder.temporary(b32), builder.temporary(b32)};
    builder.compute({Op::mov, {b32}}, pieces, {source});
  }
  for (std::size_t piece = 0; piece < places.size(); ++piece)
    add_transfer(builder, {}, {pieces.at(piece)}, places[piece],
                 piece_type(builder, places.size()));
}

}  // namespace

void load_register(Builder& builder, ValueIndex result, std::span<const Place> places) {
  Values pieces;
  for (const Place& place : places) {
    pieces.push_back(places.size() == 1 ? result : builder.temporary(b32));
    add_transfer(builder, {pieces.back()}, {}, place, piece_type(builder, places.size()));
  }
  if (places.size() > 1) builder.compute({Op::mov, {b32}}, {result}, pieces);
}

// The lanes act as one, so what any of them has done before is ordered with it, and so is the rest.
bool decode_matrix_transfer(Builder& builder, const ptx::Opcode& opcode) {
  if (!opcode.is(Op::matrix_load, Op::matrix_store)) return false;
  const bool loads = opcode.is(Op::matrix_load);
  const Type type = piece_type(builder, 1);
  gather_warp(builder, true);
  const Values registers = builder.values(loads ? "d" : "b", type);
  const RegisterPlaces places = opcode.type() == Type::b16
                                    ? places_in_rows(builder, opcode, registers.size())
                                    : places_in_matrix(builder, opcode, registers.size());
  for (std::size_t index = 0; index < places.size(); ++index)
    (loads ? load_register : store_register)(builder, registers[index], places[index]);
  for (std::size_t index = places.size(); loads && index < registers.size(); ++index)
    builder.compute({Op::mov, {type}}, {registers[index]}, {registers[index - places.size()]});
  gather_warp(builder, true);
  return true;
}

}  // namespace samebrot::machine
