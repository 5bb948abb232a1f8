#include <fstream>
#include <string>

#include "binary/readable.hpp"
#include "samebrot/error.hpp"

namespace samebrot::fatbin {

std::vector<AddressRange> readable_ranges() {
  std::ifstream maps("/proc/self/maps");
  if (!maps) throw MachineError("cannot read /proc/self/maps");
  std::vector<AddressRange> ranges;
  // Each line begins as in "7f00-7f80 r-xp".
  for (std::string line; std::getline(maps, line);) {
    if (line.at(line.find(' ') + 1) != 'r') continue;
    ranges.push_back({std::stoull(line, nullptr, 16),
                      std::stoull(line.substr(line.find('-') + 1), nullptr, 16)});
  }
  return ranges;
}

}  // namespace samebrot::fatbin
