// What two runs spell differently because they are two: their own paths, and the time of day.
#pragma once

#include <array>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

class Spellings {
 public:
  struct Found {
    std::array<std::size_t, 2> sizes;
    bool is_time = false;
  };

  explicit Spellings(const Runs& runs);

  /// Each pair of spellings that A's text and B's begin with, the longest first.
  [[nodiscard]] std::vector<Found> at_start_of(std::string_view a, std::string_view b) const;

 private:
  void add(const std::string& of_a, const std::string& of_b);
  void add_programs(const std::filesystem::path& a, const std::filesystem::path& b);
  void add_paths(std::filesystem::path a, std::filesystem::path b);

  std::set<std::array<std::string, 2>> names_;
  /// For each format, what the clock has shown during each run.
  std::vector<std::array<std::set<std::string>, 2>> times_;
};

}  // namespace samebrot::crosscheck
