// samebrot audit: what in this PTX can differ between builds.
#include "audit/audit.hpp"

#include <cstdint>
#include <nlohmann/json.hpp>

#include "audit/diagnostics.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::cli {
namespace {

using Json = nlohmann::ordered_json;

// A template's instances share their lines, so one function is named by many findings.
class FunctionNames {
 public:
  Json operator()(const std::string& symbol) {
    if (symbol.empty()) return nullptr;
    const auto [entry, is_new] = names_.try_emplace(symbol);
    if (is_new) entry->second = ptx::readable_name(symbol);
    return entry->second;
  }

 private:
  std::map<std::string, std::string> names_;
};

Json to_json(const audit::Site& site, const audit::Finding& finding, FunctionNames& name_of) {
  const audit::HazardText& hazard = audit::describe(site.hazard);
  Json functions = Json::array();
  for (const audit::Function& function : finding.functions) {
    functions.push_back({{"kernel", name_of(function.kernel)},
                         {"function", name_of(function.name)},
                         {"symbol", function.name}});
  }
  Json source;
  if (site.in_source) {
    source = {{"file", site.file}, {"line", site.line}, {"column", finding.column}};
  }
  return {{"hazard", hazard.name},
          {"source", source},
          {"ptx", {{"file", finding.ptx_file}, {"line", finding.ptx_line}}},
          {"instructions", finding.instructions},
          {"functions", functions},
          {"cause", hazard.cause},
          {"cure", hazard.cure}};
}

Json to_json(const audit::Report& report) {
  FunctionNames names;
  Json findings = Json::array();
  for (const auto& [site, finding] : report.findings) {
    findings.push_back(to_json(site, finding, names));
  }
  return {{"clean", report.findings.empty()},
          {"files", report.files},
          {"kernels", report.kernels},
          {"instructions", report.instructions},
          {"hazardous_instructions", report.hazardous_instructions},
          {"findings", std::move(findings)}};
}

ExitStatus run_audit(const Arguments& arguments) {
  audit::Report report;
  if (const auto names = arguments.text("--allow")) report.allowed = audit::parse_hazards(*names);
  for (const auto& file : arguments.paths("FILE")) audit::audit_file(file, report);
  if (arguments.has("--json")) {
    print(to_json(report).dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  } else {
    print(audit::to_diagnostics(
        report, arguments.has("--all") ? SIZE_MAX : audit::default_places_per_hazard));
  }
  return report.findings.empty() ? ExitStatus::done : ExitStatus::different;
}

}  // namespace

Command audit_command() {
  return {
      "audit",
      "Report what in this PTX can differ between builds or cards",
      {{"FILE", "", "PTX from nvcc -ptx, or clang++ -S --cuda-device-only", true, true},
       {"--all", "", "Show every place, not just the first ten for each hazard"},
       {"--allow", "HAZARD,...", "Leave out fusable, approximate, flush-to-zero, atomic or tensor"},
       {"--json", "", "Print every finding as JSON"}},
      run_audit};
}

}  // namespace samebrot::cli
