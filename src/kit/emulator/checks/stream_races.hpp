// Races between commands that no stream, event or wait of the host's orders.
#pragma once

#include <memory>
#include <vector>

#include "checks/claims.hpp"

namespace samebrot::checks {

struct StreamRaces {
  /// Whether a command that may overlap this one has touched the page.
  [[nodiscard]] bool is_contested(TaskId task, Address page) const;
  /// For a command that has ended. Its uses become claims.
  void check(const std::shared_ptr<const Doer>& doer, std::vector<PageUse> uses) const;

  const machine::Memory& memory;
  Buffers& buffers;
  TaskOrder& order;
  Claims& claims;
};

}  // namespace samebrot::checks
