// Groups a module's hazardous instructions by the place that they came from.
#include "audit/module.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace samebrot::audit {
namespace {

// For each function that some kernel reaches, the first such kernel.
std::map<std::string_view, std::string_view> calling_kernels(const Module& module) {
  std::map<std::string_view, std::string_view> kernels;
  for (const auto& [kernel, body] : module.functions) {
    if (!body.is_kernel) continue;
    kernels[kernel] = kernel;
    for (std::vector<const FunctionBody*> pending{&body}; !pending.empty();) {
      const FunctionBody* caller = pending.back();
      pending.pop_back();
      for (const std::string& name : caller->callees) {
        const auto callee = module.functions.find(name);
        if (callee != module.functions.end() && kernels.try_emplace(name, kernel).second) {
          pending.push_back(&callee->second);
        }
      }
    }
  }
  return kernels;
}

auto in_ptx_order(const FunctionBody& body) {
  std::vector<decltype(body.hazardous.begin())> entries;
  for (auto entry = body.hazardous.begin(); entry != body.hazardous.end(); ++entry) {
    entries.push_back(entry);
  }
  std::ranges::sort(entries, {}, [](auto entry) { return entry->second.first_ptx_line; });
  return entries;
}

}  // namespace

void add_findings(const Module& module, const std::string& origin, Report& report) {
  const std::vector<ptx::SourcePosition> positions = module.lines.resolve();
  auto kernels = calling_kernels(module);
  for (const auto& [name, body] : module.functions) {
    const Function function{std::string(kernels[name]), name};
    std::map<Hazard, std::uint64_t> first_ptx_lines;
    for (const auto& entry : in_ptx_order(body)) {
      const auto& [frame, instruction] = entry->first;
      const auto [ptx_line, count] = entry->second;
      const ptx::SourcePosition& source = positions[frame];
      std::vector<Hazard> hazards = hazards_of(instruction);
      std::erase_if(hazards, [&](Hazard hazard) { return report.allowed.contains(hazard); });
      if (!hazards.empty()) report.hazardous_instructions += count;
      for (const Hazard hazard : hazards) {
        Site site{hazard, source.file, source.line, true};
        if (source.line == 0) {
          site = {hazard, origin, first_ptx_lines.try_emplace(hazard, ptx_line).first->second};
        }
        Finding& finding = report.findings[site];
        if (finding.instructions.empty()) finding = {source.column, origin, ptx_line, {}, {}};
        finding.instructions[instruction] += count;
        finding.functions.insert(function);
      }
    }
  }
}

}  // namespace samebrot::audit
