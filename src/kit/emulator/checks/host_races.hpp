// Pinned and managed memory that the host touches before it has waited for a command.
//
// Nothing is protected, since a system call would then fail where it should be reported. A page
// that open commands have wholly written is withdrawn from the page table, which shows any touch.
// Any other is copied, which shows a write.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "checks/claims.hpp"

namespace samebrot::checks {

class HostRaces {
 public:
  HostRaces(const machine::Memory& memory, Buffers& buffers, const TaskOrder& order, Claims& claims)
      : memory_(memory), buffers_(buffers), order_(order), claims_(claims) {}

  /// Reports what the host has done to this memory, and leaves it unwatched until resume().
  void suspend(Address first, std::uint64_t size);
  /// The same for memory that a command has touched, where nothing can be told any more.
  void note_use(Address page);
  /// Reports the open commands that use this memory, of whatever kind, which the host frees.
  void check_free(Address first, std::uint64_t size);
  /// After commands have been closed.
  void look_at_closed();
  void resume();
  [[nodiscard]] bool is_watching() const { return !sections_.empty(); }

  /// While any command is under way, a touch may be its own.
  unsigned running = 0;

 private:
  /// Linux maps the neighbours of a page that is touched, but none beyond its section.
  static constexpr std::uint64_t section_bytes = std::uint64_t{2} << 20U;

  struct Withdrawn {
    Address first = 0;
    std::uint64_t size = 0;
    Claim claim;
  };

  struct Copied {
    std::shared_ptr<PageCopy> copy;
    std::vector<Claim> claims;
  };

  struct Section {
    std::set<Address> pages;
    std::set<TaskId> tasks;
    std::vector<Withdrawn> withdrawn;
    std::vector<Copied> copied;
  };

  void look(Address start, Section& section, bool judges);
  void watch(Section& section, Address page);
  void report_touch(const Claim& claim, Address address, const char* deed);

  const machine::Memory& memory_;
  Buffers& buffers_;
  const TaskOrder& order_;
  Claims& claims_;
  std::map<Address, Section> sections_;
  std::set<Address> suspended_;
};

}  // namespace samebrot::checks
