// The bytes that open commands have touched. On a GPU they might be touching them still.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "checks/footprint.hpp"
#include "checks/task_order.hpp"

namespace samebrot::checks {

/// A command, as a report names it.
struct Doer {
  TaskId task = 0;
  /// As in "a copy to the host", unless it is a launch.
  const char* name = "";
  std::shared_ptr<KernelSites> kernel{};
  std::uint64_t launch = 0;
  /// Whether it has let other commands run while it waited for one.
  bool has_paused = false;

  /// Whether a flag can order its own accesses, and not only those of the commands around it.
  [[nodiscard]] bool has_fence() const { return !kernel || kernel->has_wide_fence; }
};

struct Claim : PageUse {
  std::shared_ptr<const Doer> doer;

  /// Its line, or else its command.
  [[nodiscard]] Place place() const;
  /// As in "launch 3, step(int), writes at a.cu:12".
  [[nodiscard]] std::string deed() const;
};

/// The offset of the first byte that both have. Null stands for all.
std::optional<std::size_t> first_common(const PageBits* one, const PageBits* other);
/// False if nothing is left of the use.
bool take_away(PageUse& use, const PageBits* bytes);

class Claims {
 public:
  explicit Claims(const TaskOrder& order) : order_(order) {}

  /// Some may be closed.
  [[nodiscard]] std::span<Claim> at(Address page);
  /// A command's. Each takes the place of those before it that say no more.
  void add(std::vector<Claim> claims);
  /// The pages of this memory which have any.
  [[nodiscard]] std::vector<Address> pages_in(Address first, std::uint64_t size);
  /// After commands have been closed, or many added.
  void tidy();
  void drop_closed();

 private:
  void file(Claim claim);
  void file_all();

  const TaskOrder& order_;
  /// Most commands are closed before anything asks for their claims, which then wait here.
  std::vector<std::vector<Claim>> unfiled_;
  std::size_t unfiled_count_ = 0;
  std::unordered_map<Address, std::vector<Claim>> pages_;
  std::size_t tidy_size_ = 0;
};

}  // namespace samebrot::checks
