#include <fmt/format.h>

#include <algorithm>

#include "crosscheck/crosscheck.hpp"
#include "support/text.hpp"

namespace samebrot::crosscheck {

const char* name_of(Cause cause) {
  constexpr const char* names[] = {"kernel", "input",  "sequence", "unrepeatable",
                                   "crash",  "output", "hazard"};
  return names[static_cast<std::size_t>(cause)];
}

std::string to_text(const Report& report) {
  std::vector<std::string> lines;
  if (report.first) {
    lines = report.first->details;
    const char* verdict = report.first->cause == Cause::hazard ? "hazard: " : "different: ";
    lines.insert(lines.begin(), verdict + report.first->summary);
    if (report.first->fix) lines.push_back("fix: " + *report.first->fix);
  } else if (report.no_verdict) {
    lines.push_back("no verdict: " + *report.no_verdict);
  } else {
    const std::size_t files = report.files.size();
    lines.push_back(fmt::format(
        "same: the output, {}exit status and device memory read back, after {} launch{} {}",
        files == 0 ? "" : fmt::format("{} file{}, ", files, files == 1 ? "" : "s"), report.launches,
        report.launches == 1 ? "" : "es", report.emulated ? "in the emulator" : "on the GPU"));
  }

  constexpr std::size_t most_named = 8;
  for (std::size_t index = 0; index < std::min(report.set_aside.size(), most_named); ++index) {
    const AsideLine& aside = report.set_aside[index];
    std::string what = aside.fields.empty() ? "the place of" : excerpt(aside.fields[0]);
    if (aside.fields.size() > 1) what += fmt::format(" and {} more", aside.fields.size() - 1);
    lines.push_back(fmt::format("set aside, as {}: {}{} line {} of {}, {}",
                                aside.is_ignored ? "asked" : "it varies from run to run", what,
                                aside.fields.empty() ? "" : " in", aside.line, aside.where,
                                excerpt(aside.text)));
  }
  if (report.set_aside.size() > most_named) {
    lines.push_back(fmt::format("and {} more such lines", report.set_aside.size() - most_named));
  }
  for (const std::string& note : report.notes) lines.push_back("note: " + note);
  for (const std::size_t side : {0, 1}) {
    for (const Cost& cost : report.costs[side]) {
      const std::string amount =
          report.emulated ? fmt::format("{} instructions", cost.amount)
                          : fmt::format("{:.3f} ms", static_cast<double>(cost.amount) / 1e6);
      lines.push_back(fmt::format("cost in {}: {} for {} launch{} of {}", "AB"[side], amount,
                                  cost.launches, cost.launches == 1 ? "" : "es", cost.kernel));
    }
  }

  std::string text;
  for (const std::string& line : lines) text += (text.empty() ? "" : "  ") + printable(line) + '\n';
  return text;
}

}  // namespace samebrot::crosscheck
