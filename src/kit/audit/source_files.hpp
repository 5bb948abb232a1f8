// The user's source, where it is on this machine.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "audit/hazard.hpp"

namespace samebrot::audit {

class SourceFiles {
 public:
  /// A relative path is looked for above `neighbour`, and above the working folder.
  explicit SourceFiles(std::string neighbour) : neighbour_(std::move(neighbour)) {}

  /// These are empty for a file that is missing, or longer than 64 MiB.
  std::string_view text(const std::string& path) { return read(path).text; }
  std::string_view line(const std::string& path, std::uint64_t number);

  /// Whether a comment such as "// samebrot-allow(atomic)" ends that line, or is all of the one
  /// before. Throws InputError if the comment names no hazard.
  bool accepts(const std::string& path, std::uint64_t number, Hazard hazard);

 private:
  struct File {
    std::string text;
    std::vector<std::string_view> lines;
  };
  const File& read(const std::string& path);

  std::string neighbour_;
  std::map<std::string, File> files_;
};

}  // namespace samebrot::audit
