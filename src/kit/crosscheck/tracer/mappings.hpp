// The address space of this process.
#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace samebrot::tracer {

struct Mapping {
  std::uint64_t first = 0, end = 0;
  /// As from mmap with MAP_SHARED and MAP_ANONYMOUS.
  bool is_shared_memory = false;
  /// The real path, or nothing.
  std::string file;
};

inline std::vector<Mapping> mappings() {
  std::vector<Mapping> all;
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    all.push_back({std::stoull(line, nullptr, 16),
                   std::stoull(line.substr(line.find('-') + 1), nullptr, 16),
                   line.ends_with(" /dev/zero (deleted)"),
                   line.substr(std::min(line.find('/'), line.size()))});
  }
  return all;
}

inline std::optional<Mapping> mapping_of(const std::vector<Mapping>& all, std::uint64_t address) {
  for (const Mapping& mapping : all) {
    if (mapping.first <= address && address < mapping.end) return mapping;
  }
  return std::nullopt;
}

}  // namespace samebrot::tracer
