// Turns a finished module into findings.
#pragma once

#include <string>

#include "audit/audit.hpp"
#include "audit/module.hpp"
#include "audit/source_files.hpp"

namespace samebrot::audit {

void add_findings(const Module& module, const ptx::LineTable::Resolution& lines,
                  const std::string& origin, SourceFiles& sources, Report& report);

}  // namespace samebrot::audit
