// The checks of one launch. It is used again for later ones, which then find its memory ready.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "checks/block_checks.hpp"
#include "device/commands.hpp"

namespace samebrot::checks {

class LaunchChecks final : public machine::KernelListener {
 public:
  LaunchChecks(const machine::Memory& of, Buffers& all) : memory(of), buffers(all) {
    wants = BlockChecks::all_wants;
  }

  void start(std::shared_ptr<KernelSites> kernel, const device::Launch& launch,
             std::uint64_t launch_number);
  /// These two come whenever none of its blocks is running, and before its end.
  std::vector<Finding> take_findings();
  std::vector<PageUse> take_uses();
  void end();

  [[nodiscard]] bool may_write(const Buffer& buffer) const {
    return !written_ || written_->contains(buffer.address);
  }

  const machine::Memory& memory;
  Buffers& buffers;
  std::shared_ptr<KernelSites> sites;
  /// From 1, in the order in which the process's launches start.
  std::uint64_t number = 0;
  unsigned threads = 0;
  std::size_t shared_bytes = 0;
  std::optional<GridOrder> order;
  PageTable<PageStamps> stamps;
  Footprint footprint;

 private:
  KernelListener& for_blocks(KernelListener* of_rank_zero) override;
  void foresee_writes(std::span<const std::byte> parameters);

  /// The buffers that it may write, by their addresses, if that is known.
  std::optional<std::set<Address>> written_;
  std::mutex mutex_;
  std::deque<ClusterShadow> clusters_;
  std::size_t clusters_in_use_ = 0;
  /// All that have been made, by the cluster and the rank, and those that are in use.
  std::map<std::pair<const ClusterShadow*, unsigned>, BlockChecks> made_;
  std::vector<BlockChecks*> blocks_;
};

}  // namespace samebrot::checks
