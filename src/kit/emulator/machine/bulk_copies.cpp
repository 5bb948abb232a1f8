// cp.async.bulk and cp.reduce.async.bulk, which are done at once.
#include "machine/bulk_copies.hpp"

#include <cstring>

#include "machine/families.hpp"
#include "machine/position.hpp"

namespace samebrot::machine {
namespace {

std::uint32_t copy_bytes(const BulkCopy& copy, Address target) {
  const Address origin = copy.warp.operand<Address>(copy.step, bulk_origin)[copy.lane];
  const std::uint32_t size = copy.warp.operand<std::uint32_t>(copy.step, bulk_rest)[copy.lane];
  // In global memory copies may overlap, and then each piece must tell whether it changes anything.
  const std::uint32_t most = copy.to == Space::global ? 32 : AccessEvent::most_bytes;
  const std::uint32_t piece = std::max(1U << std::countr_zero(origin | target | size | most), 16U);
  if (size % piece != 0) {
    copy.warp.stop(Outcome::Kind::fault, copy.step, copy.lane,
                   "copies " + std::to_string(size) + " bytes in bulk, which is no multiple of 16");
  }
  for (std::uint32_t offset = 0; offset < size; offset += piece)
    copy.move(target + offset, origin + offset, piece);
  return size;
}

// `detail` holds the target's space, and above that the source's. `displacement` is the number of
// its Atomic, or -1.
template <BulkMaker make>
bool copy_in_bulk(Warp& warp, const Step& step, Mask lanes) {
  const auto operand = [&](BulkOperand index, unsigned lane) {
    return warp.operand<Address, true>(step, index)[lane];
  };
  const bool multicasts =
      instruction_of(*warp.frame, step).opcode->has(Modifier::multicast_cluster);
  for_each_lane(lanes, [&](unsigned lane) {
    BulkCopy copy{warp, step, lane, static_cast<Space>(step.detail & 0xFF),
                  static_cast<Space>(step.detail >> 8)};
    if (step.displacement >= 0)
      copy.reduction = &warp.frame->routine->atomics[static_cast<std::size_t>(step.displacement)];
    for_each_lane(operand(bulk_ranks, lane) & 0xFFFF, [&](unsigned rank) {
      const auto address = [&](BulkOperand index) {
        const Address given = operand(index, lane);
        return multicasts ? given % shared_of_rank(1) + shared_of_rank(rank) : given;
      };
      const std::uint32_t bytes = make(copy, address(bulk_target));
      warp.block->cluster.note_store(warp, copy.to);
      if (copy.to == Space::shared)
        deliver_bytes(warp, step, lane, address(bulk_barrier), Space::shared, bytes);
    });
  });
  return true;
}

}  // namespace

void BulkCopy::move(Address target, Address origin, std::uint32_t size) const {
  const Access read{from, size}, write{to, size, true};
  const std::byte* source = find_bytes(warp, step, lane, origin, read);
  std::byte* const bytes = find_bytes(warp, step, lane, target, write);
  const bool is_unchanged = reduction == nullptr && std::memcmp(bytes, source, size) == 0;
  if (reduction == nullptr) {
    std::memmove(bytes, source, size);
  } else {
    reduce_bytes(*reduction, to, bytes, {source, size});
  }
  note_access(warp, step, lane, origin, read);
  note_access(warp, step, lane, target, write, is_unchanged);
}

bool decode_bulk_copy(Builder& builder, const ptx::Opcode& opcode) {
  if (!opcode.is(Op::bulk_load, Op::bulk_store)) return false;
  const bool loads = opcode.is(Op::bulk_load), has_map = opcode.has(Modifier::tensor);
  const Place to = builder.place("to");
  const Place from = builder.place(
      "from", loads && opcode.has(Modifier::global) ? ptx::Space::global : ptx::Space::shared);
  std::int64_t reduction = -1;
  if (opcode.has(Modifier::reduce)) {
    // A tensor map says what its elements are only when the kernel runs.
    const Type type = has_map ? Type::f32 : opcode.type();
    reduction = std::ssize(builder.routine.atomics);
    Atomic& atomic = builder.routine.atomics.emplace_back(describe_atomic(opcode, type));
    atomic.space = to.space;
    atomic.instruction = &builder.instruction();
    if (!loads) await_turn(builder, to, false);
  }
  Values sources{builder.address(to), builder.address(from),
                 loads ? builder.address(builder.place("barrier")) : builder.constant(b64, 0),
                 builder.source_or("ranks", b64, 1)};
  Values rest = has_map ? builder.coordinates(loads ? "from" : "to") : builder.values("size");
  std::ranges::copy(builder.values("offsets"), std::back_inserter(rest));
  sources.insert(sources.end(), rest.begin(), rest.end());
  builder
      .act_in_order(has_map ? copy_in_bulk<copy_tile> : copy_in_bulk<copy_bytes>, {}, sources,
                    static_cast<isa::Detail>(to.space) | static_cast<isa::Detail>(from.space) << 8)
      .displacement = reduction;
  return true;
}

}  // namespace samebrot::machine
