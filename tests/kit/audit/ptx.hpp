// Builds small PTX modules, and audits them.
#pragma once

#include <sstream>
#include <string>

#include "audit/audit.hpp"
#include "audit/diagnostics.hpp"

namespace samebrot::audit::test {

inline const std::string header = ".version 8.0\n.target sm_90\n.address_size 64\n";

/// `body` begins on line 6.
inline std::string kernel(const std::string& body) {
  return header + ".visible .entry _Z4stepPf(.param .u64 p)\n{\n" + body + "\nret;\n}\n";
}

inline Report audit_text(const std::string& text) {
  std::istringstream input(text);
  Report report;
  audit_stream(input, "in.ptx", report);
  return report;
}

inline std::string first_warning(const std::string& text) {
  const std::string diagnostics = to_diagnostics(audit_text(text));
  return diagnostics.substr(0, diagnostics.find('\n'));
}

}  // namespace samebrot::audit::test
