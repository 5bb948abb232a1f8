// What the parser has seen of one PTX module, until its end lets that become findings.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "audit/audit.hpp"
#include "ptx/line_table.hpp"

namespace samebrot::audit {

struct FunctionBody {
  struct Occurrences {
    std::uint64_t first_ptx_line = 0, count = 0;
  };

  bool is_kernel = false;
  std::set<std::string> callees;
  /// By frame and instruction.
  std::map<std::pair<ptx::LineTable::Frame, std::string>, Occurrences> hazardous;
};

struct Module {
  ptx::LineTable lines;
  std::map<std::string, FunctionBody> functions;
};

void add_findings(const Module& module, const std::string& origin, Report& report);

}  // namespace samebrot::audit
