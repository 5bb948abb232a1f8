#include "checks/async_copies.hpp"

#include <algorithm>

namespace samebrot::checks {

AsyncCopies::Queue& AsyncCopies::queue_of(const WarpEvent& event, unsigned lane, Way way) {
  const std::size_t index = (std::size_t{event.warp} * warp_size + lane) * ways + way;
  if (index >= queues_.size()) queues_.resize(index + 1);
  return queues_[index];
}

template <class Choose>
void AsyncCopies::land(Copies& copies, bool is_now, const Choose& has_ended) {
  std::erase_if(copies, [&](const Copy& copy) {
    if (!has_ended(copy)) return false;
    races_.land(copy.owner, copy.offset, copy.size, copy.thread,
                is_now ? std::optional(copy.thread) : std::nullopt);
    return true;
  });
}

void AsyncCopies::begin(const AccessEvent& event, const Site& site) {
  const Way way = site.opcode->is(ptx::Op::cp_async)     ? plain
                  : site.opcode->is(ptx::Op::bulk_store) ? bulk_store
                  : site.opcode->is(ptx::Op::wgmma)      ? matrix
                                                         : bulk_load;
  // Between two blocks, the pieces of the source and of the target take turns.
  const std::size_t sides =
      site.opcode->is(ptx::Op::bulk_load) && !site.opcode->has(ptx::Modifier::global) ? 2 : 1;
  for_each_lane(event.lanes, [&](unsigned lane) {
    Queue& queue = queue_of(event, lane, way);
    const auto offset = static_cast<std::uint32_t>(event.addresses[lane]);
    Copy* const last =
        queue.copies.size() < sides ? nullptr : &queue.copies[queue.copies.size() - sides];
    if (last != nullptr && last->group == queue.groups && last->owner == event.owner &&
        last->offset + last->size == offset) {
      last->size += event.size;
    } else {
      queue.copies.push_back({event.owner, offset, event.size, event.warp * warp_size + lane,
                              queue.groups, way != plain});
    }
  });
}

bool AsyncCopies::overtakes(const AccessEvent& event) {
  const unsigned lane = first_lane(event.lanes);
  const Queue& queue = queue_of(event, lane, plain);
  return std::ranges::any_of(queue.copies, [&](const Copy& copy) {
    return copy.group != queue.groups && event.addresses[lane] - copy.offset < copy.size;
  });
}

void AsyncCopies::mind(const machine::AsyncEvent& event) {
  using enum machine::AsyncEvent::Deed;
  const Way way = event.deed == hands_over && event.kind == machine::AsyncEvent::Kind::bulk
                      ? bulk_load
                      : static_cast<Way>(event.kind);
  for_each_lane(event.lanes, [&](unsigned lane) {
    Queue& queue = queue_of(event, lane, way);
    if (event.deed == commits) {
      ++queue.groups;
    } else if (event.deed == hands_over) {
      Copies& expected = barriers_[event.addresses[lane]].expected;
      expected.insert(expected.end(), queue.copies.begin(), queue.copies.end());
      queue.copies.clear();
    } else {
      const auto has_ended = [&](const Copy& copy) {
        return copy.owner == event.state->block->rank &&
               copy.thread == event.warp * warp_size + lane &&
               queue.groups - copy.group > event.groups;
      };
      land(queue.copies, true, has_ended);
      for (auto& [address, barrier] : barriers_) {
        if (way != plain) break;
        land(barrier.expected, false, has_ended);
        land(barrier.complete, false, has_ended);
      }
    }
  });
}

// A bulk copy then counts as an access of the barrier's. Whoever passes learns of that, and of any
// other copy, through the barrier's clock.
Mask AsyncCopies::meet(const machine::BarrierEvent& event) {
  using enum machine::BarrierEvent::Deed;
  Mask landers = 0;
  for_each_lane(barriers_.empty() ? 0 : event.lanes, [&](unsigned lane) {
    const auto found = barriers_.find(event.addresses[lane]);
    if (found == barriers_.end()) return;
    auto& [expected, complete] = found->second;
    if (event.deed == completes_phase) {
      complete.insert(complete.end(), expected.begin(), expected.end());
      expected.clear();
    }
    if (event.deed != passes) return;
    for (const Copy& copy : complete) {
      if (copy.is_bulk) landers |= lane_bit(lane);
      races_.land(copy.owner, copy.offset, copy.size, copy.thread,
                  copy.is_bulk ? std::optional(thread_of_barrier(found->first)) : std::nullopt);
    }
    complete.clear();
  });
  return landers;
}

void AsyncCopies::end_block() {
  const auto any = [](const Copy&) { return true; };
  for (Queue& queue : queues_) land(queue.copies, false, any);
  for (auto& [address, barrier] : barriers_) {
    land(barrier.expected, false, any);
    land(barrier.complete, false, any);
  }
  queues_.clear();
  barriers_.clear();
}

}  // namespace samebrot::checks
