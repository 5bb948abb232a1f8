// A cluster's barrier, and addresses in its blocks' shared memory.
#include "machine/cluster.hpp"
#include "machine/families.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

void tell_of_cluster_barrier(const Warp& warp, const Step& step, Mask lanes,
                             BarrierEvent::Deed deed) {
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::met_barrier,
                BarrierEvent::Kind::cluster, deed);
}

// Holds those that have arrived until it opens. All then take this step again.
bool hold_until_open(Warp& warp, const Step& step, Mask lanes) {
  const Mask held = lanes & warp.at_cluster_barrier;
  if (held == 0) return false;
  warp.groups.emplace_back(warp.frame, &step, held, Group::Wait::cluster);
  if (held != lanes) warp.groups.emplace_back(warp.frame, &step, lanes & ~held);
  return true;
}

bool arrive_in_cluster(Warp& warp, const Step& step, Mask lanes) {
  if (hold_until_open(warp, step, lanes)) return false;
  warp.at_cluster_barrier |= lanes;
  warp.owes_cluster_wait |= lanes;
  warp.block->cluster.has_arrivals = true;
  tell_of_cluster_barrier(warp, step, lanes, BarrierEvent::Deed::arrives);
  return true;
}

bool wait_in_cluster(Warp& warp, const Step& step, Mask lanes) {
  if (const Mask absent = lanes & ~warp.owes_cluster_wait; absent != 0) {
    warp.stop(Outcome::Kind::fault, step, first_lane(absent),
              "waits at its cluster's barrier without having arrived there");
  }
  if (hold_until_open(warp, step, lanes)) return false;
  warp.owes_cluster_wait &= ~lanes;
  tell_of_cluster_barrier(warp, step, lanes, BarrierEvent::Deed::passes);
  return true;
}

void decode_mapping(Builder& builder, Type bits) {
  const ValueIndex offset = builder.temporary(bits), shifted = builder.temporary(b32);
  builder.compute({Op::bit_and, {bits}}, {offset},
                  {builder.value("a"), builder.constant(bits, ~shared_of_rank(0xFF))});
  builder.compute({Op::shl, {b32}}, {shifted},
                  {builder.value("b"), builder.constant(b32, rank_shift)});
  const ValueIndex rank =
      bits == b32 ? shifted : builder.address({shifted, 0, Space::shared, false});
  builder.compute({Op::bit_or, {bits}}, {builder.value("d")}, {offset, rank});
}

}  // namespace

// Threads that have exited count as having come.
bool open_cluster_barrier(Cluster& cluster) {
  for (const Block& block : cluster.blocks) {
    for (const Warp& warp : block.warps) {
      if ((warp.alive & ~warp.at_cluster_barrier) != 0) return false;
    }
  }
  cluster.has_arrivals = false;
  cluster.failed_waits = 0;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) {
      warp.at_cluster_barrier = 0;
      for (Group& group : warp.groups) {
        if (group.wait == Group::Wait::cluster) group.wait = Group::Wait::none;
      }
    }
  }
  tell(cluster.blocks.front(), &Wants::order,
       [](KernelListener& listener) { listener.cluster_barrier_opens(); });
  return true;
}

bool decode_cluster(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::cluster_barrier)) {
    builder.act_in_order(opcode.has(Modifier::arrive) ? arrive_in_cluster : wait_in_cluster, {},
                         {});
  } else if (opcode.is(Op::mapa)) {
    decode_mapping(builder, width(opcode.type()) == 64 ? b64 : b32);
  } else if (opcode.is(Op::getctarank)) {
    builder.compute({Op::shr, {b32}}, {builder.value("d")},
                    {builder.value("a", b32), builder.constant(b32, rank_shift)});
  } else {
    return false;
  }
  return true;
}

}  // namespace samebrot::machine
