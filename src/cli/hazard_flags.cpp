#include "cli/hazard_flags.hpp"

#include "hazards/sarif.hpp"
#include "support/text.hpp"

namespace samebrot::cli {

void HazardFlags::add_to(CLI::App& parser, hazards::Options& options) {
  CLI::Option* const no_checks = parser.add_flag_callback(
      "--no-checks", [&options] { options.checks = false; },
      "Do not look for races and other hazards");
  parser
      .add_option_function<std::string>(
          "--allow",
          [&options](const std::string& names) { options.allowed = audit::parse_hazards(names); },
          "Accept race, unwritten, barrier, mask, overrun, host-access, error or atomic")
      ->type_name("HAZARD,...")
      ->delimiter(',')
      ->multi_option_policy(CLI::MultiOptionPolicy::Join);
  parser.add_option("--report", path_, "Write the hazards to this file as SARIF")
      ->type_name("FILE")
      ->excludes(no_checks);
}

void HazardFlags::open_report() {
  if (has_report()) report_.emplace(path_from_utf8(path_));
}

void HazardFlags::write_report(std::span<const hazards::Found> found) {
  if (!report_) return;
  report_->write(bytes_of(hazards::to_sarif(found)));
  report_->commit();
}

}  // namespace samebrot::cli
