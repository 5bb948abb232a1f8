// samebrot-audit: the audit alone, as samebrot_add_audit() builds it in another project.
#include <cstdint>
#include <iostream>
#include <string_view>
#include <vector>

#include "audit/audit.hpp"
#include "audit/diagnostics.hpp"
#include "samebrot/error.hpp"

int main(int argc, char** argv) {
  namespace audit = samebrot::audit;
  try {
    audit::Report report;
    std::size_t places = audit::default_places_per_hazard;
    std::vector<const char*> files, sources;
    for (int i = 1; i < argc; ++i) {
      const std::string_view word = argv[i];
      if (word == "--all") {
        places = SIZE_MAX;
      } else if (word == "--allow" && i + 1 < argc) {
        report.allowed = audit::parse_hazards(argv[++i]);
      } else if (word == "--no-fmad") {
        report.no_fmad = true;
      } else if (word == "--source" && i + 1 < argc) {
        sources.push_back(argv[++i]);
      } else {
        files.push_back(argv[i]);
      }
    }
    if (files.empty() && sources.empty()) {
      throw samebrot::InputError(
          "usage: [--all] [--allow HAZARD,...] [--no-fmad] [--source FILE]... FILE...");
    }
    for (const char* source : sources) audit::audit_source(source, report);
    for (const char* file : files) audit::audit_file(file, report);
    std::cout << audit::to_diagnostics(report, places);
    return report.findings.empty() ? 0 : 1;
  } catch (const samebrot::InputError& error) {
    std::cerr << "samebrot-audit: " << error.what() << '\n';
    return 2;
  }
}
