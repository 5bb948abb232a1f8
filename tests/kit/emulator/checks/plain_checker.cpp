#include "plain_checker.hpp"

#include <algorithm>

namespace samebrot::checks::test {
namespace {

using ptx::Ordering, ptx::ThreadScope;

template <class Clock>
void join(Clock& into, const Clock& other) {
  std::ranges::transform(into, other, into.begin(), [](auto a, auto b) { return std::max(a, b); });
}

unsigned thread_of(const machine::WarpEvent& event, unsigned lane) {
  return static_cast<unsigned>(event.block) * PlainChecker::threads_in_block + event.warp * 32 +
         lane;
}

unsigned scopes_of(const machine::WarpEvent& event) {
  return event.scope == ThreadScope::cta ? 1 : 2;
}

}  // namespace

PlainChecker::PlainChecker(bool is_cluster) : is_cluster_(is_cluster) {
  wants = {.reads = true, .writes = true, .order = true, .one_thread = true};
  for (unsigned thread = 0; thread < threads; ++thread) threads_[thread].seen[thread] = 1;
}

void PlainChecker::accessed(const machine::AccessEvent& event) {
  const std::uint64_t line = event.site().line;
  machine::for_each_lane(event.lanes, [&](unsigned lane) {
    const unsigned thread = thread_of(event, lane);
    const Clock& seen = threads_[thread].seen;
    const Access own{thread, seen[thread], event.kind != machine::AccessEvent::Kind::load,
                     event.scope, line};
    for (std::uint32_t byte = 0; byte < event.size; ++byte) {
      const std::uint64_t owner = event.space != machine::Space::shared ? blocks
                                  : is_cluster_                         ? event.owner
                                                                        : event.block;
      std::vector<Access>& earlier = history_[{owner, event.addresses[lane] + byte}];
      for (const Access& other : earlier) {
        const bool in_one_block = other.thread / threads_in_block == event.block;
        const bool in_scope = std::min(own.scope, other.scope) >=
                              (in_one_block ? ThreadScope::cta : ThreadScope::cluster);
        if ((own.writes || other.writes) && !in_scope && other.time > seen[other.thread])
          races.insert(std::minmax(line, other.line));
      }
      earlier.push_back(own);
    }
    if (event.scope != ThreadScope::none) synchronise(event, lane);
  });
}

void PlainChecker::synchronise(const machine::AccessEvent& event, unsigned lane) {
  const unsigned number = thread_of(event, lane);
  Thread& thread = threads_[number];
  for (unsigned scope = 0; scope < scopes_of(event); ++scope) {
    Clock& released = released_[{scope == 0 ? event.block : blocks, event.addresses[lane]}];
    if (event.kind == machine::AccessEvent::Kind::load) {
      join(event.ordering == Ordering::acquire ? thread.seen : thread.found[scope], released);
    } else {
      join(released, event.ordering == Ordering::release ? thread.seen : thread.fenced[scope]);
    }
  }
  ++thread.seen[number];
}

void PlainChecker::fenced(const machine::WarpEvent& event) {
  machine::for_each_lane(event.lanes, [&](unsigned lane) {
    Thread& thread = threads_[thread_of(event, lane)];
    for (unsigned scope = 0; scope < scopes_of(event); ++scope)
      join(thread.seen, thread.found[scope]);
    for (unsigned scope = 0; scope < scopes_of(event); ++scope) thread.fenced[scope] = thread.seen;
    ++thread.seen[thread_of(event, lane)];
  });
}

void PlainChecker::meet(const std::vector<unsigned>& team) {
  Thread all;
  for (const unsigned member : team) {
    join(all.seen, threads_[member].seen);
    for (const unsigned scope : {0, 1}) {
      join(all.found[scope], threads_[member].found[scope]);
      join(all.fenced[scope], threads_[member].fenced[scope]);
    }
  }
  for (const unsigned member : team) {
    threads_[member] = all;
    ++threads_[member].seen[member];
  }
}

void PlainChecker::met_barrier(const machine::BarrierEvent& event) {
  latest_block_ = event.block;
  machine::for_each_lane(event.kind == machine::BarrierEvent::Kind::cluster ? event.lanes : 0,
                         [&](unsigned lane) {
                           Clock& seen = threads_[thread_of(event, lane)].seen;
                           if (event.deed == machine::BarrierEvent::Deed::passes)
                             return join(seen, opened_);
                           if (event.ordering == Ordering::release) join(arrived_, seen);
                           ++seen[thread_of(event, lane)];
                         });
  if (event.kind != machine::BarrierEvent::Kind::warp) return;
  for (std::uint32_t left = event.lanes; left != 0;
       left &= ~event.members[machine::first_lane(left)]) {
    std::vector<unsigned> team;
    machine::for_each_lane(event.members[machine::first_lane(left)],
                           [&](unsigned lane) { team.push_back(thread_of(event, lane)); });
    meet(team);
  }
}

void PlainChecker::barrier_opens(std::uint32_t /*number*/, std::uint32_t /*warps*/, bool /*all*/) {
  std::vector<unsigned> team(threads_in_block);
  for (unsigned thread = 0; thread < threads_in_block; ++thread)
    team[thread] = static_cast<unsigned>(latest_block_) * threads_in_block + thread;
  meet(team);
}

}  // namespace samebrot::checks::test
