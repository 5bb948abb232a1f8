// wgmma. Each of its four warps loads its sixteen rows of A and all of B from shared memory, and
// multiplies them as mma would, eight columns at a time. That is done at once, so a wait for it
// only waits for the other three warps.
#include <bit>

#include "machine/block.hpp"
#include "machine/families.hpp"
#include "machine/fragments.hpp"

namespace samebrot::machine {
namespace {

/// Where the byte at `depth` of a row of A, or of a column of B, lies in shared memory.
Address described_place(std::uint64_t descriptor, unsigned line, unsigned depth, bool is_across) {
  const auto field = [&](unsigned first) { return (descriptor >> first & 0x3FFF) << 4U; };
  const Address leading = field(16), stride = field(32);
  const unsigned span_bits = std::array{4U, 7U, 6U, 5U}[descriptor >> 62U], span = 1U << span_bits;
  // Spans of bytes lie in tiles of eight. In a transposed matrix they run across the lines.
  const unsigned spans = is_across ? depth / 2 : line, bytes = is_across ? 2 * line : depth;
  const bool swaps = is_across && span == 16;
  const Address place = field(0) + spans / 8 * (swaps ? leading : stride) +
                        Address{spans % 8} * span +
                        (bytes >> span_bits) * (swaps ? stride : leading) + (bytes & (span - 1));
  return place ^ ((place / 128 - (descriptor >> 49U & 7)) * 16 & (span - 1));
}

// `detail` is the Tiling. `displacement` holds the element, and above that B's first column.
template <bool is_across>
bool locate_described(Warp& warp, const Step& step, Mask /*lanes*/) {
  const auto tiling = std::bit_cast<Tiling>(step.detail);
  const std::uint64_t descriptor = *warp.operand<std::uint64_t>(step, 1);
  const auto which = static_cast<unsigned>(step.displacement);
  const unsigned first = tiling.has_columns ? which >> 16U : warp.index % 4 * 16;
  const Tiling::Spot first_spot = tiling.first_spot(which & 0xFFFF);
  Address* const places = warp.operand<Address>(step, 0);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    auto [line, depth] = tiling.spot(first_spot, lane);
    if (tiling.has_columns) std::swap(line, depth);
    places[lane] = shared_of_rank(warp.block->rank) +
                   described_place(descriptor, first + line, depth * tiling.bits / 8, is_across);
  }
  return true;
}

void load_described(Builder& builder, const Tiling& tiling, ValueIndex descriptor,
                    std::string_view transposition, unsigned first_column, Values& registers) {
  const bool is_across = builder.has(transposition) && builder.operand(transposition).bits != 0;
  for (unsigned element = 0; element < tiling.elements(); element += tiling.in_a_register()) {
    std::vector<Place> places;
    for (unsigned part = 0; part < (is_across ? 2 : 1); ++part) {
      places.push_back({builder.temporary(b64), 0, Space::shared});
      builder
          .act(is_across ? locate_described<true> : locate_described<false>, {places.back().base},
               {descriptor}, std::bit_cast<isa::Detail>(tiling))
          .displacement = first_column << 16U | (element + part);
    }
    load_register(builder, registers.emplace_back(builder.temporary(b32)), places);
  }
}

void decode_warpgroup_product(Builder& builder, const ptx::Opcode& opcode) {
  const ptx::Shape tile{16, 8, opcode.shape.k};
  ptx::Shape stored = tile;
  if (builder.has("metadata")) stored.k /= 2;
  const Values sums = builder.values("d", b32);
  const std::size_t each = width(opcode.type()) / 8;
  if (opcode.shape.m != 64 || stored.k * width(opcode.types[1]) != 256 ||
      sums.size() != opcode.shape.n / 8 * each)
    builder.fail("its operands do not fit its shape");
  gather_warp(builder, false);
  Values a;
  if (builder.operand("a").kind == ptx::Operand::Kind::vector) {
    a = builder.values("a", b32);
  } else {
    load_described(builder, {Tiling::Role::a, stored, opcode.types[1]}, builder.value("a", b64),
                   "a_across", 0, a);
  }
  const ValueIndex descriptor = builder.value("b"), adds = builder.value("adds");
  for (unsigned column = 0; column < opcode.shape.n; column += 8) {
    Values sources = a;
    load_described(builder, {Tiling::Role::b, tile, opcode.types[2]}, descriptor, "b_across",
                   column, sources);
    const std::span part = std::span(sums).subspan(column / 8 * each, each);
    for (const ValueIndex sum : part) {
      builder.compute({Op::selp, {b32}}, {sources.emplace_back(builder.temporary(b32))},
                      {sum, builder.constant(b32, 0), adds});
    }
    add_product(builder, tile, {part.begin(), part.end()}, sources);
  }
}

}  // namespace

bool decode_warpgroup(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::wgmma)) decode_warpgroup_product(builder, opcode);
  if (opcode.is(Op::wgmma_commit, Op::wgmma_wait))
    add_group_steps(builder, AsyncEvent::Kind::matrix, opcode.is(Op::wgmma_commit));
  if (opcode.is(Op::wgmma_wait)) gather_warpgroup(builder);
  return opcode.is(Op::wgmma, Op::wgmma_fence, Op::wgmma_commit, Op::wgmma_wait);
}

}  // namespace samebrot::machine
