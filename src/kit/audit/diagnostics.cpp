// The wording of the audit's text.
#include "audit/diagnostics.hpp"

#include <algorithm>

#include "ptx/symbol.hpp"

namespace samebrot::audit {
namespace {

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string list_instructions(const Finding& finding) {
  std::string text;
  for (const auto& [instruction, count] : finding.instructions) {
    text += (text.empty() ? "" : ", ") + instruction;
    if (count > 1) text += " (x" + std::to_string(count) + ")";
  }
  return text;
}

// As in "expf: ex2.approx.f32", with either part alone if the other is unknown.
std::string subject(const Finding& finding) {
  std::string calls;
  for (const std::string& call : finding.calls) calls += (calls.empty() ? "" : ", ") + call;
  const std::string instructions = list_instructions(finding);
  return calls + (calls.empty() || instructions.empty() ? "" : ": ") + instructions;
}

std::string name_functions(const Finding& finding) {
  if (finding.functions.empty()) return {};
  // A function that no kernel calls sorts first, and says least.
  auto shown = std::ranges::find_if(finding.functions,
                                    [](const Function& each) { return !each.kernel.empty(); });
  if (shown == finding.functions.end()) shown = finding.functions.begin();
  std::string text;
  if (shown->name != shown->kernel) {
    text = " in function '" + ptx::readable_name(shown->name) + "'";
    if (!shown->kernel.empty()) text += " of kernel '" + ptx::readable_name(shown->kernel) + "'";
  } else if (!shown->kernel.empty()) {
    text = " in kernel '" + ptx::readable_name(shown->kernel) + "'";
  }
  if (finding.functions.size() > 1)
    text += " and " + counted(finding.functions.size() - 1, "other");
  return text;
}

std::string warning(const Site& site, const Finding& finding) {
  const HazardText& hazard = describe(site.hazard);
  std::string line = site.file + ":" + std::to_string(site.line);
  if (site.in_source && finding.column != 0)
    line.append(":").append(std::to_string(finding.column));
  line += ": warning: " + subject(finding) + " " + std::string(hazard.effect) +
          name_functions(finding) + " [" + std::string(hazard.name) + "]";
  // File names come from the input, and must not steer the terminal.
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return line + "\n";
}

std::string totals(const Report& report) {
  const std::string scope = counted(report.instructions, "instruction") + " (" +
                            counted(report.kernels, "kernel") + ", " +
                            counted(report.files, "file") + ")";
  const std::string ending =
      report.accepted.empty()
          ? "\n"
          : "; comments accept " + std::to_string(report.accepted.size()) + "\n";
  if (report.findings.empty()) return "No findings in " + scope + ending;
  if (report.hazardous_instructions == 0) {
    return counted(report.findings.size(), "finding") + " in " + scope + ending;
  }
  return counted(report.findings.size(), "finding") + ": " +
         std::to_string(report.hazardous_instructions) + " of " + scope +
         " can differ between builds or GPUs" + ending;
}

}  // namespace

std::string to_diagnostics(const Report& report, std::size_t places_per_hazard) {
  std::string text;
  const auto end = report.findings.end();
  for (auto entry = report.findings.begin(); entry != end;) {
    const Hazard hazard = entry->first.hazard;
    std::size_t places = 0;
    for (; entry != end && entry->first.hazard == hazard; ++entry) {
      if (++places <= places_per_hazard) text += warning(entry->first, entry->second);
    }
    if (places > places_per_hazard) {
      text += "  and " + counted(places - places_per_hazard, "more place") + ", shown by --all\n";
    }
    text += "  cause: " + std::string(describe(hazard).cause) + "\n";
    text += "  fix: " + std::string(describe(hazard).fix) + "\n\n";
  }
  const bool has_source = std::ranges::any_of(
      report.findings, [](const auto& finding) { return finding.first.in_source; });
  if (!report.findings.empty() && !has_source) {
    text += "For source lines, compile with -lineinfo (nvcc) or -gline-tables-only (clang).\n";
  }
  return text + totals(report);
}

}  // namespace samebrot::audit
