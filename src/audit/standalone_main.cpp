// samebrot-audit: the audit alone, as samebrot_add_audit() builds it in another project.
#include <cstdint>
#include <iostream>
#include <string_view>

#include "audit/audit.hpp"
#include "audit/diagnostics.hpp"
#include "samebrot/error.hpp"

int main(int argc, char** argv) {
  namespace audit = samebrot::audit;
  try {
    audit::Report report;
    std::size_t places = audit::default_places_per_hazard;
    for (int i = 1; i < argc; ++i) {
      if (std::string_view(argv[i]) == "--all") {
        places = SIZE_MAX;
      } else {
        audit::audit_file(argv[i], report);
      }
    }
    if (report.files == 0) throw samebrot::InputError("usage: samebrot-audit [--all] FILE...");
    std::cout << audit::to_diagnostics(report, places);
    return report.findings.empty() ? 0 : 1;
  } catch (const samebrot::InputError& error) {
    std::cerr << "samebrot-audit: " << error.what() << '\n';
    return 2;
  }
}
