#include "checks/block_checks.hpp"

#include <algorithm>

#include "checks/launch_checks.hpp"
#include "checks/overruns.hpp"
#include "checks/stale_texels.hpp"

namespace samebrot::checks {
namespace {

// A plain store is heard before the machine has checked it.
bool is_valid_own_store(const AccessEvent& event) {
  const std::uint64_t end =
      event.space == Space::shared ? event.state->block->shared.size() : event.frame->local_end;
  constexpr Address sign = Address{1} << 63U;
  Address bits = 0;
  for_each_range(event, [&](Address first, std::uint32_t bytes) {
    bits |= first | ((end - bytes - first) & sign);
  });
  return (bits & ((event.size - 1) | sign)) == 0;
}

}  // namespace

BlockChecks::BlockChecks(ClusterShadow& of, unsigned rank) : cluster(of), rank_(rank) {
  wants = all_wants;
  cluster.stamps.resize(rank + 1);
  cluster.causes.resize(rank + 1);
}

void BlockChecks::start_launch(LaunchChecks& launch) {
  cluster.checks.resize(rank_);
  cluster.checks.push_back(this);
  launch_ = &launch;
  footprint.start(launch.footprint);
  tally.sites = launch.sites.get();
  tally.buffers = &launch.buffers;
  barriers_.start_launch();
  values_.start_launch();
}

void BlockChecks::end_launch() {
  if (is_in_block_) forget_block();
  for (const Region& region : std::exchange(regions_, {})) {
    if (region.buffer && region.buffer->written) region.buffer->written->simplify();
  }
  regions_found_ = 0;
  arena_.clear();
}

void BlockChecks::block_starts(std::uint64_t block, std::array<std::uint32_t, 3> /*index*/) {
  // A block that has failed never ends.
  if (is_in_block_) forget_block();
  is_in_block_ = true;
  const KernelSites& sites = *launch_->sites;
  const bool has_cluster = cluster.checks.size() > 1;
  order_.start(*launch_->order, sites, block, launch_->threads, has_cluster);
  races_.start(sites, *launch_->order, launch_->stamps, launch_->shared_bytes, has_cluster);
  shared_.start_block(*launch_->sites, launch_->shared_bytes, has_cluster);
  if (sites.has_barrier) barriers_.start_block();
  values_.start_block();
  unwritten_.start_block(*sites.code, launch_->shared_bytes,
                         (launch_->threads + warp_size - 1) / warp_size);
}

void BlockChecks::block_ends(std::uint64_t /*block*/) {
  if (cluster.visits.cluster != nullptr) {
    for (const machine::Block& block : cluster.visits.cluster->blocks) {
      cluster.checks[block.rank]->visits_.check_exit(block, cluster.stamps[block.rank],
                                                     launch_->order->time_bits);
    }
  }
  forget_block();
}

void BlockChecks::forget_block() {
  is_in_block_ = false;
  cluster.visits.clear();
  cluster.order.clear();
  copies_.end_block();
  races_.end();
  order_.end();
}

SAMEBROT_INLINE BlockChecks::Region* BlockChecks::region_of(const machine::Step& step,
                                                            Address address) {
  std::uint8_t& last =
      last_regions_[reinterpret_cast<std::uintptr_t>(&step) / sizeof step % last_regions_.size()];
  if (address - regions_[last].first >= regions_[last].size && !find_region(address, last))
      [[unlikely]]
    return nullptr;
  return &regions_[last];
}

bool BlockChecks::find_region(Address address, std::uint8_t& number) {
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    if (address - regions_[index].first >= regions_[index].size) continue;
    number = static_cast<std::uint8_t>(index);
    return true;
  }
  std::shared_ptr<Buffer> buffer = launch_->buffers.find(address);
  if (!buffer) return false;
  number = static_cast<std::uint8_t>(regions_found_++ % regions_.size());
  regions_[number] = {buffer, buffer->address, buffer->size,
                      launch_->memory.bytes_at(buffer->address), launch_->may_write(*buffer)};
  return true;
}

void BlockChecks::access_global(const AccessEvent& event, const Site& site) {
  const Address misaligned = event.kind == AccessEvent::Kind::store ? event.size - 1 : 0;
  for (std::span runs = find_runs(event, runs_); !runs.empty();) {
    Region* const region = region_of(*event.step, runs.front().first);
    if (region == nullptr) return;
    const auto is_inside = [&](const Run& run) {
      const std::uint64_t offset = run.first - region->first;
      return offset < region->size && run.bytes <= region->size - offset &&
             (run.first & misaligned) == 0;
    };
    const auto inside = std::span(runs.begin(), std::ranges::find_if_not(runs, is_inside));
    if (!inside.empty()) {
      access_region(event, site, inside, *region);
      runs = runs.subspan(inside.size());
      continue;
    }
    // Two allocations may touch. Otherwise the machine is about to stop at this store.
    const Run front =
        runs.front().take_front(region->first + region->size - runs.front().first, event.size);
    if (!is_inside(front)) return;
    access_region(event, site, std::span(&front, 1), *region);
  }
}

void BlockChecks::access_region(const AccessEvent& event, const Site& site,
                                std::span<const Run> runs, Region& region) {
  const bool reads = event.kind == AccessEvent::Kind::load;
  // A kernel's malloc may have been freed since it was looked up.
  if (!reads && region.buffer->kind == Buffer::Kind::heap && !launch_->memory.find(region.first))
    return;
  if (site.observes) footprint.add(Touch::observes, runs, site);
  // An atomic that changes nothing is a poll.
  if (!site.observes || (!reads && event.unchanged != event.lanes)) {
    footprint.add(reads ? Touch::reads : write_of(site), runs, site);
    if (!reads && launch_->sites->has_fetch) footprint.show_writes(runs, site);
  }
  unwritten_.access_global(event, site, runs, *region.buffer);
  if (!region.may_be_written) {
    if (reads) return;
    region.may_be_written = launch_->sites->is_unpredictable = true;
  }
  if (site.is_fetch) check_fetch(tally, event, site, runs, footprint);
  races_.begin(event, site, order_.stamp());
  races_.check_global(runs, region.first, region.bytes);
}

void BlockChecks::accessed(const AccessEvent& event) {
  if (event.space == Space::parameter) return;
  const Site& site = launch_->sites->at(event);
  // A function's parameters hold nothing unknown until a register has.
  if (site.opcode->space == ptx::Space::param && !event.state->is_traced) return;
  unwritten_.begin(event, site);
  if (event.space == Space::global) {
    access_global(event, site);
  } else {
    if (event.kind == AccessEvent::Kind::store && !is_valid_own_store(event)) return;
    const Spread spread(event);
    check_overrun(tally, event, site, spread);
    unwritten_.access_own(event, site);
    if (event.space == Space::local) return;
    if (site.is_copy && event.unchanged != 0 && copies_.overtakes(event)) {
      // A pipeline has one stage too many, even if its test data are all alike.
      AccessEvent changing = event;
      changing.unchanged = 0;
      shared_.check(changing, site, spread);
    } else {
      shared_.check(event, site, spread);
    }
    if (event.owner != rank_) visits_.access(event, site);
    if (site.is_async) copies_.begin(event, site);
  }
  if (!site.is_strong()) return;
  if (site.observes || event.ordering > ptx::Ordering::relaxed) shared_.catch_up();
  order_.synchronise(event, site);
}

SAMEBROT_INLINE bool BlockChecks::are_known(const machine::LoadsEvent& loads) {
  if (loads.space == Space::parameter) return true;
  if (loads.space == Space::shared) return unwritten_.are_known_in_shared(loads);
  const Region* const region = region_of(*loads.step, loads.addresses[first_lane(loads.lanes)]);
  return region != nullptr && UnwrittenMemory::are_known(loads, *region->buffer);
}

inline void BlockChecks::take_loads(const machine::LoadsEvent& loads) {
  if (loads.space == Space::global) {
    const Region& region = *region_of(*loads.step, loads.addresses[first_lane(loads.lanes)]);
    KernelSites& sites = *launch_->sites;
    if (!region.may_be_written && loads.is_gapless && !sites.has_swap) {
      const Site& first = sites.at(loads);
      return footprint.add_reads(
          loads, loads.reach, first,
          loads.count == 1 ? first : sites.at(*loads.frame, *loads.steps[loads.count - 1]));
    }
    return for_each_load(loads, [&](const AccessEvent& event) {
      const Site& site = sites.at(event);
      footprint.add_reads(event, 0, site, site);
      if (!region.may_be_written) return;
      races_.begin(event, site, order_.stamp());
      races_.check_global(find_runs(event, runs_), region.first, region.bytes);
    });
  }
  if (loads.space == Space::shared) {
    Spread spread(loads);
    spread.highest += static_cast<std::int32_t>(loads.reach);
    const Site& first = launch_->sites->at(loads);
    if (is_within_bounds(loads, first, spread) && shared_.put_off(loads, first, spread)) return;
  }
  for_each_load(loads, [&](const AccessEvent& event) { accessed(event); });
}

bool BlockChecks::loaded(const machine::LoadsEvent* events, std::size_t count) {
  const std::span all(events, count);
  for (const machine::LoadsEvent& loads : all) {
    if (!are_known(loads)) return false;
  }
  for (const machine::LoadsEvent& loads : all) take_loads(loads);
  return true;
}

void BlockChecks::fenced(const WarpEvent& event) {
  shared_.catch_up();
  order_.fence(event);
}

void BlockChecks::met_barrier(const machine::BarrierEvent& event) {
  using enum machine::BarrierEvent::Kind;
  if (event.kind == block) {
    barriers_.arrive(event);
    if (event.ordering != ptx::Ordering::release) return;
  }
  if (event.kind == memory && event.state->block->grid.cluster_blocks > 1) visits_.meet(event);
  if (event.kind == warp) {
    barriers_.check_mask(event);
    values_.exchange(event);
  }
  const bool is_whole =
      event.kind == warp && event.lanes == all_lanes && event.members[0] == all_lanes;
  if (!is_whole) shared_.catch_up();
  if (event.kind == memory) order_.add_to_phase(event, copies_.meet(event));
  order_.meet(event);
}

void BlockChecks::barrier_opens(std::uint32_t number, std::uint32_t warps, bool all) {
  barriers_.open(number);
  all ? shared_.forget() : shared_.catch_up();
  order_.open_barrier(number, warps, all);
}

void BlockChecks::minded_copies(const machine::AsyncEvent& event) {
  copies_.mind(event);
  // A bulk copy is heard to arrive by itself.
  if (event.deed != machine::AsyncEvent::Deed::hands_over ||
      event.kind != machine::AsyncEvent::Kind::plain)
    return;
  shared_.catch_up();
  order_.arrive(event, event.addresses);
}

void BlockChecks::leaving(const WarpEvent& event) {
  if (launch_->sites->has_barrier) barriers_.leave(event);
  if (launch_->sites->has_cluster_barrier) order_.leave(event);
}

void BlockChecks::allocated(const WarpEvent& /*event*/, Address first, std::uint64_t /*size*/) {
  launch_->buffers.add(first, {});
}

void BlockChecks::freeing(const WarpEvent& /*event*/, Address first) {
  launch_->buffers.remove(first);
}

}  // namespace samebrot::checks
