// What some blocks of a launch have found, counted by the instructions, and the words to tell it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "checks/buffers.hpp"
#include "checks/findings.hpp"
#include "checks/sites.hpp"

namespace samebrot::checks {

class Tally {
 public:
  struct Key {
    Hazard hazard = Hazard::race;
    const Site *here = nullptr, *there = nullptr;
    auto operator<=>(const Key&) const = default;
  };

  struct Entry {
    /// Of its first case, which is in the lowest block.
    Finding finding;
    std::uint64_t block = 0;
    std::size_t turn = 0;
  };

  /// Only the first of its key is described: describe() returns its title, story and advice.
  template <class Describe>
  void note(const Key& key, std::uint64_t block, std::uint64_t count, const Describe& describe) {
    const auto [entry, is_new] = entries.try_emplace(key);
    Finding& finding = entry->second.finding;
    if (!is_new) {
      finding.count += count;
      return;
    }
    auto [title, story, advice] = describe();
    finding = {key.hazard,
               std::move(title),
               std::move(story),
               std::move(advice),
               sites->place_of(*key.here),
               key.there ? sites->place_of(*key.there) : Place{},
               count};
    entry->second.block = block;
    entry->second.turn = entries.size();
  }

  [[nodiscard]] const std::string& place(const Site& site) const {
    return sites->place_of(site).text;
  }
  /// As in "shared memory `tile`".
  [[nodiscard]] std::string name_memory(const WarpEvent& event, Space space, Address address) const;

  KernelSites* sites = nullptr;
  Buffers* buffers = nullptr;
  std::map<Key, Entry> entries;
};

using Description = std::array<std::string, 3>;

/// As in "thread (3, 0, 0)". The second adds " of block (1, 0, 0)", if the grid has several.
std::string name_thread(const WarpEvent& event, unsigned thread);
std::string name_thread(const WarpEvent& event, unsigned thread, std::uint64_t block);
/// As its author wrote it, in backquotes.
std::string name_variable(const Root& variable);

}  // namespace samebrot::checks
