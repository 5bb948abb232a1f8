// Reads PTX a function at a time, keeping only what can become a finding.
#include "audit/audit.hpp"

#include <fstream>
#include <sstream>

#include "audit/closed_libraries.hpp"
#include "audit/findings.hpp"
#include "ptx/parser.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

std::string origin_of(const std::filesystem::path& file) {
  const std::u8string utf8 = file.u8string();
  return {utf8.begin(), utf8.end()};
}

std::ifstream open_input(const std::filesystem::path& file, std::string_view contents) {
  const std::string origin = origin_of(file);
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (is_directory(status)) {
    throw InputError(origin + ": is a folder; name the " + std::string(contents) + " files in it");
  }
  std::ifstream input(file, std::ios::binary);
  if (!input) throw InputError(origin + (exists(status) ? ": cannot be read" : ": no such file"));
  return input;
}

}  // namespace

void audit_stream(std::istream& input, const std::string& origin, Report& report) {
  Module module;
  SourceFiles sources(origin);
  std::set<std::string> searched;
  const auto on_function = [&](const ptx::Function& function, const ptx::Module& so_far) {
    if (function.is_kernel && !function.scopes.empty()) ++report.kernels;
    report.instructions += function.instructions.size();
    module.add(function, so_far.lines);
  };
  const auto on_module = [&](const ptx::Module& whole) {
    const ptx::LineTable::Resolution lines = whole.lines.resolve_with_owners();
    add_findings(module, lines, origin, sources, report);
    module = {};
    if (report.sources > 0) return;
    for (const std::string& path : lines.users_files) {
      if (searched.insert(path).second)
        add_library_calls(sources.text(path), path, sources, report);
    }
  };
  ptx::scan(input, origin, on_function, on_module);
  ++report.files;
}

void audit_file(const std::filesystem::path& file, Report& report) {
  std::ifstream input = open_input(file, "PTX");
  audit_stream(input, origin_of(file), report);
}

void audit_source(const std::filesystem::path& file, Report& report) {
  std::ifstream input = open_input(file, "source");
  std::ostringstream text;
  text << input.rdbuf();
  SourceFiles sources(origin_of(file));
  add_library_calls(text.str(), origin_of(file), sources, report);
  ++report.sources;
}

}  // namespace samebrot::audit
