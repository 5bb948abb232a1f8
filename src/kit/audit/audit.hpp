// The audit: PTX in, findings out. It uses only the standard library, so that a project which
// takes the kit alone can build it.
#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <map>
#include <set>
#include <string>

#include "audit/hazard.hpp"
#include "ptx/line_table.hpp"

namespace samebrot::audit {

/// Mangled names.
struct Function {
  /// The function itself, or one kernel that calls it; empty if none in its module does.
  std::string kernel;
  std::string name;
  auto operator<=>(const Function&) const = default;
};

/// A source line; or, without line information, the line of PTX where a function first has the
/// hazard.
struct Site {
  Hazard hazard = Hazard::fusable;
  std::string file;
  std::uint64_t line = 0;
  bool in_source = false;
  auto operator<=>(const Site&) const = default;
};

struct Finding {
  /// Where the first of its instructions stands, if it has any. The column is the source's, or 0.
  std::uint64_t column = 0;
  std::string ptx_file;
  std::uint64_t ptx_line = 0;
  /// How often each instruction occurs.
  std::map<std::string, std::uint64_t> instructions;
  std::set<Function> functions;
  /// Of CUDA's maths or a closed library, as written. "sinf/cosf" is one that could be either.
  std::set<std::string> calls;
};

struct Report {
  /// Hazards that the user accepts, and that are left out.
  std::set<Hazard> allowed;
  /// Whether ptxas is given --fmad=false, which PTX does not show.
  bool no_fmad = false;
  std::map<Site, Finding> findings;
  /// Left out because a comment accepts them.
  std::set<Site> accepted;
  std::uint64_t sources = 0, files = 0, kernels = 0, instructions = 0, hazardous_instructions = 0;
};

/// Adds to `report`. Throws InputError if the input is not PTX, or is cut short.
void audit_stream(std::istream& input, const std::string& origin, Report& report);
void audit_file(const std::filesystem::path& file, Report& report);

/// Looks for calls of closed libraries in C++, preprocessed or not. Until this is called, the
/// source files that PTX names are searched instead.
void audit_source(const std::filesystem::path& file, Report& report);

}  // namespace samebrot::audit
