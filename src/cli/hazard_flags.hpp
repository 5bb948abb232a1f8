// The options for the emulator's hazard checks, which emulate and crosscheck share.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>
#include <span>
#include <string>

#include "hazards/reader.hpp"
#include "support/output_file.hpp"

namespace samebrot::cli {

class HazardFlags {
 public:
  void add_to(CLI::App& parser, hazards::Options& options);
  [[nodiscard]] bool has_report() const { return !path_.empty(); }
  /// Before the run, so that a bad path is refused at once.
  void open_report();
  void write_report(std::span<const hazards::Found> found);

 private:
  std::string path_;
  std::optional<OutputFile> report_;
};

}  // namespace samebrot::cli
