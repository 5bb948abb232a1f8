// Tells a library's arithmetic from its housekeeping by the function's name.
#include "audit/closed_libraries.hpp"

#include <regex>

#include "audit/source_calls.hpp"
#include "ptx/toolchain_header.hpp"

namespace samebrot::audit {
namespace {

bool is_library_arithmetic(std::string_view name) {
  constexpr std::size_t longest_name = 200;
  if (name.size() > longest_name || !(name.starts_with("cu") || name.starts_with('n')))
    return false;
  // SamebrotRunAudit.cmake lists these libraries too.
  static const std::regex arithmetic(
      R"((cublas|cudnn|cudss|cusolver|cusparse|cutensor)[A-Z]\w*|cufft(Xt)?Exec\w*)"
      R"(|curandGenerate(Normal|LogNormal|Poisson)\w*|nccl(All)?Reduce\w*|npp[is]\w*_(16|32|64)f\w*)");
  // With the names that programs give to their own checks of a status.
  static const std::regex housekeeping(
      "Create|Destroy|Init|Final|Set|Get|Find|Query|Desc|Plan|Prefer|Heuristic|Logger|Size|Free|"
      "[cC]opy|[sS]wap|Check|Assert|Safe|Err|Status|Call|_t$");
  return std::regex_match(name.begin(), name.end(), arithmetic) &&
         !std::regex_search(name.begin(), name.end(), housekeeping);
}

}  // namespace

void add_library_calls(std::string_view text, const std::string& path, SourceFiles& sources,
                       Report& report) {
  if (report.allowed.contains(Hazard::library)) return;
  for_each_call(text, [&](const SourceCall& call) {
    if (!is_library_arithmetic(call.name)) return;
    const Site site{Hazard::library, call.file.empty() ? path : call.file, call.line, true};
    if (ptx::is_toolchain_header(site.file, path)) return;
    if (sources.accepts(site.file, site.line, site.hazard)) {
      report.accepted.insert(site);
    } else {  // cuBLAS's macros add a version to the name that was written.
      report.findings[site].calls.emplace(call.name.substr(0, call.name.find("_v2")));
    }
  });
}

}  // namespace samebrot::audit
