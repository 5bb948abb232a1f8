#include "checks/launch_checks.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "checks/idioms.hpp"
#include "checks/stale_texels.hpp"

namespace samebrot::checks {

void LaunchChecks::start(std::shared_ptr<KernelSites> kernel, const device::Launch& launch,
                         std::uint64_t launch_number) {
  sites = std::move(kernel);
  number = launch_number;
  threads = static_cast<unsigned>(device::threads_in_block(launch));
  shared_bytes = sites->code->dynamic_shared_start + launch.dynamic_shared_bytes;
  order.emplace(launch.grid);
  foresee_writes(launch.parameters);
}

// Most of what a kernel reads it never writes, and those reads cannot race.
void LaunchChecks::foresee_writes(std::span<const std::byte> parameters) {
  written_.reset();
  if (sites->is_unpredictable) return;
  std::set<Address> written;
  for (const Origin& origin : sites->origins.of_writes) {
    bool has_target = false;
    for (const std::uint32_t index : origin.roots) {
      const Root& root = sites->origins.roots[index];
      Address pointer = root.first;
      if (root.space == Space::shared || root.space == Space::local) {
        has_target = true;
        continue;
      }
      if (root.space == Space::parameter && root.first + sizeof pointer <= parameters.size())
        std::memcpy(&pointer, &parameters[root.first], sizeof pointer);
      const std::shared_ptr<Buffer> buffer = buffers.find(pointer);
      if (buffer) written.insert(buffer->address);
      has_target = has_target || buffer;
    }
    if (!origin.is_sure() || !has_target) return;
  }
  written_ = std::move(written);
}

machine::KernelListener& LaunchChecks::for_blocks(KernelListener* of_rank_zero) {
  const std::scoped_lock lock(mutex_);
  if (of_rank_zero == nullptr && clusters_in_use_ == clusters_.size()) clusters_.emplace_back();
  ClusterShadow& cluster = of_rank_zero == nullptr
                               ? clusters_[clusters_in_use_++]
                               : static_cast<BlockChecks*>(of_rank_zero)->cluster;
  const auto rank = static_cast<unsigned>(of_rank_zero == nullptr ? 0 : cluster.checks.size());
  BlockChecks& checks = made_.try_emplace({&cluster, rank}, cluster, rank).first->second;
  checks.start_launch(*this);
  return *blocks_.emplace_back(&checks);
}

std::vector<Finding> LaunchChecks::take_findings() {
  std::vector<std::pair<Tally::Key, Tally::Entry>> all;
  std::set<const Site*> racing;
  for (BlockChecks* checks : blocks_) {
    for (auto& [key, entry] : std::exchange(checks->tally.entries, {})) {
      if (is_harmless(*sites, key)) continue;
      if (key.hazard == Hazard::race && !is_stale_fetch(key)) {
        racing.insert({key.here, key.there});
      } else if (key.hazard == Hazard::overrun) {
        racing.insert(key.here);
      }
      all.emplace_back(key, std::move(entry));
    }
  }
  std::ranges::sort(all, {},
                    [](const auto& each) { return std::tie(each.second.block, each.second.turn); });

  std::vector<Finding> findings;
  std::map<std::string, std::size_t> by_key;
  for (auto& [key, entry] : all) {
    // A read that has come too early, or strayed, has been reported as that.
    if ((key.hazard == Hazard::unwritten || is_stale_fetch(key)) && racing.contains(key.here))
      continue;
    Finding& finding = entry.finding;
    finding.kernel = sites->name;
    finding.launch = number;
    const auto [known, is_new] = by_key.try_emplace(finding.key(), findings.size());
    if (is_new) {
      findings.push_back(std::move(finding));
    } else {
      findings[known->second].count += finding.count;
    }
  }
  return findings;
}

std::vector<PageUse> LaunchChecks::take_uses() {
  for (BlockChecks* checks : blocks_) checks->footprint.hand_in();
  std::vector<PageUse> uses = footprint.take();
  for (BlockChecks* checks : blocks_) checks->footprint.clear();
  return uses;
}

void LaunchChecks::end() {
  stamps.clear();
  for (BlockChecks* checks : blocks_) checks->end_launch();
  blocks_.clear();
  clusters_in_use_ = 0;
  order.reset();
}

}  // namespace samebrot::checks
