// What the emulator's checks have found, as the command that started the program reads it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "audit/hazard.hpp"
#include "launcher/launcher.hpp"

namespace samebrot::hazards {

using audit::Hazard;

struct Options {
  bool checks = true;
  std::set<Hazard> allowed;

  /// For a run whose findings go to this file, or with no file for a rerun of it.
  [[nodiscard]] launcher::Checks for_run(const std::filesystem::path& file) const;
};

struct Place {
  std::string file;
  /// 0 if there is none.
  std::uint64_t line = 0;
};

struct Found {
  Hazard hazard = Hazard::race;
  /// Equal for the same hazard at the same lines.
  std::string key;
  std::string program;
  /// Empty and 0 outside a kernel.
  std::string kernel;
  std::uint64_t launch = 0;
  Place here, there;
  /// The first says what it is.
  std::vector<std::string> lines;
};

/// Whether a samebrot-allow comment accepts it at that line. Throws InputError for a bad comment.
bool is_accepted_at(const Place& place, Hazard hazard);

class Reader {
 public:
  explicit Reader(const Options& options) : options_(options) {}

  /// Those of the file that are neither allowed nor known already.
  std::vector<Found> read_new(const std::filesystem::path& file);

 private:
  const Options& options_;
  std::set<std::string> keys_;
};

}  // namespace samebrot::hazards
