// One job on many ranks. Rank 0 leads: it hands each task to a rank that is free, itself included,
// and takes the outcomes. The other ranks serve.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>

#include "cluster/network.hpp"
#include "cluster/task.hpp"

namespace samebrot::cluster {

struct Work {
  std::size_t tasks = 0;
  std::function<Task(std::size_t index)> task;
  std::function<void(std::size_t index, unsigned rank, const Outcome&)> deliver;
  /// If outcomes must be delivered in order, the size of one. Those that come early wait in memory,
  /// and ranks wait once too many do.
  std::optional<std::uint64_t> ordered_bytes;
};

/// On rank 0, once. Throws what any rank's task throws.
void lead(const Member& member, RenderOptions options, const Work& work);

/// On every other rank. Returns when the work is done. It holds no file, so a signal may end it.
void serve(const Member& member, const RenderOptions& options);

}  // namespace samebrot::cluster
