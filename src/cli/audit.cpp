// samebrot audit: what in this PTX can differ between builds.
#include "audit/audit.hpp"

#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "audit/diagnostics.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "ptx/symbol.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

struct AuditOptions {
  std::vector<std::string> files, sources;
  std::set<audit::Hazard> allowed;
  bool all = false;
  bool no_fmad = false;
  bool json = false;
};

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
  Json source, instruction;
  if (finding.ptx_line != 0) instruction = {{"file", finding.ptx_file}, {"line", finding.ptx_line}};
  if (site.in_source) {
    source = {{"file", site.file}, {"line", site.line}, {"column", finding.column}};
  }
  return {{"hazard", hazard.name},  {"source", source},
          {"ptx", instruction},     {"instructions", finding.instructions},
          {"calls", finding.calls}, {"functions", functions},
          {"cause", hazard.cause},  {"cure", hazard.fix}};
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
          {"accepted", report.accepted.size()},
          {"findings", std::move(findings)}};
}

ExitStatus run(const AuditOptions& options) {
  if (options.files.empty() && options.sources.empty()) throw InputError("FILE is required");
  audit::Report report;
  report.allowed = options.allowed;
  report.no_fmad = options.no_fmad;
  for (const std::string& file : options.sources) audit::audit_source(path_from_utf8(file), report);
  for (const std::string& file : options.files) audit::audit_file(path_from_utf8(file), report);
  const std::size_t places = options.all ? SIZE_MAX : audit::default_places_per_hazard;
  print(options.json ? json_text(to_json(report)) : audit::to_diagnostics(report, places));
  return report.findings.empty() ? ExitStatus::done : ExitStatus::different;
}

}  // namespace

Command add_audit(CLI::App& program) {
  const auto options = std::make_shared<AuditOptions>();
  CLI::App& parser =
      *program.add_subcommand("audit", "Report what in this PTX can differ between builds or GPUs");
  parser.group("Kit")->footer("Example:\n  nvcc -ptx -lineinfo app.cu && samebrot audit app.ptx");
  parser.add_option("FILE", options->files, "PTX from nvcc -ptx, or clang++ -S --cuda-device-only")
      ->type_name("");
  parser
      .add_option("--source", options->sources,
                  "Search this C++ for closed libraries, in place of the files that the PTX names")
      ->type_name("FILE")
      ->allow_extra_args(false);
  parser.add_flag("--no-fmad", options->no_fmad,
                  "ptxas gets --fmad=false, so it fuses no half or bfloat16 arithmetic");
  parser.add_flag("--all", options->all,
                  "Show every place, not just the first ten for each hazard");
  parser
      .add_option_function<std::string>(
          "--allow",
          [options](const std::string& names) { options->allowed = audit::parse_hazards(names); },
          "Leave out fusable, approximate, flush-to-zero, atomic, tensor, texture or library")
      ->type_name("HAZARD,...");
  parser.add_flag("--json", options->json, "Print every finding as JSON");
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
