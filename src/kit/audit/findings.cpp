// Groups a module's hazards by the place that they came from.
#include "audit/findings.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "audit/call_graph.hpp"
#include "audit/call_names.hpp"

namespace samebrot::audit {
namespace {

auto in_ptx_order(const FunctionBody& body) {
  std::vector<decltype(body.hazardous.begin())> entries;
  for (auto entry = body.hazardous.begin(); entry != body.hazardous.end(); ++entry) {
    entries.push_back(entry);
  }
  std::ranges::sort(entries, {}, [](auto entry) { return entry->second.first_ptx_line; });
  return entries;
}

class Collector {
 public:
  Collector(const Module& module, const ptx::LineTable::Resolution& lines,
            const std::string& origin, SourceFiles& sources, Report& report)
      : graph_(module, lines), lines_(lines), origin_(origin), sources_(sources), report_(report) {}

  void add_instruction(const Place& place, const ptx::Opcode& opcode, std::uint64_t count) {
    bool is_reported = false;
    for (const Hazard hazard : hazards_of(opcode)) {
      if (hazard == Hazard::fusable && report_.no_fmad && is_half_precision(opcode)) continue;
      for (const Place& answerable : graph_.answerable_for(place)) {
        Finding* const finding = finding_at(answerable, hazard, place.ptx_line);
        if (finding == nullptr) continue;
        is_reported = true;
        finding->instructions[opcode.text] += count;
        if (hazard != Hazard::approximate) continue;
        finding->calls.merge(calls_among(functions_behind(opcode.op), source_line(answerable)));
      }
    }
    if (is_reported) report_.hazardous_instructions += count;
  }

  void add_maths_call(const Place& place, std::string_view names) {
    for (const Place& answerable : graph_.answerable_for(place)) {
      Finding* const finding = finding_at(answerable, Hazard::approximate, place.ptx_line);
      if (finding == nullptr) continue;
      std::set<std::string> written = calls_among(names, source_line(answerable));
      if (written.empty()) {
        std::string any(names);
        std::ranges::replace(any, ' ', '/');
        written.insert(any);
      }
      finding->calls.merge(written);
    }
  }

 private:
  std::string_view source_line(const Place& place) {
    const ptx::SourcePosition& source = lines_.positions[place.frame];
    return source.line == 0 ? std::string_view() : sources_.line(source.file, source.line);
  }

  // Null if the user accepts it.
  Finding* finding_at(const Place& place, Hazard hazard, std::uint64_t ptx_line) {
    if (report_.allowed.contains(hazard)) return nullptr;
    const ptx::SourcePosition& source = lines_.positions[place.frame];
    Site site{hazard, source.file, source.line, true};
    if (source.line == 0) {
      const auto first = first_ptx_lines_.try_emplace({place.function, hazard}, place.ptx_line);
      site = {hazard, origin_, first.first->second};
    } else if (sources_.accepts(source.file, source.line, hazard)) {
      report_.accepted.insert(site);
      return nullptr;
    }
    const auto [entry, is_new] = report_.findings.try_emplace(site);
    if (is_new) entry->second = {source.column, origin_, ptx_line, {}, {}, {}};
    entry->second.functions.insert(
        {std::string(graph_.kernel_of(place.function)), std::string(place.function)});
    return &entry->second;
  }

  CallGraph graph_;
  const ptx::LineTable::Resolution& lines_;
  const std::string& origin_;
  SourceFiles& sources_;
  Report& report_;
  std::map<std::pair<std::string_view, Hazard>, std::uint64_t> first_ptx_lines_;
};

}  // namespace

void add_findings(const Module& module, const ptx::LineTable::Resolution& lines,
                  const std::string& origin, SourceFiles& sources, Report& report) {
  Collector collector(module, lines, origin, sources, report);
  for (const auto& [name, body] : module.functions()) {
    for (const auto& entry : in_ptx_order(body)) {
      const auto& [frame, opcode] = entry->first;
      collector.add_instruction({name, frame, entry->second.first_ptx_line}, ptx::opcode_of(opcode),
                                entry->second.count);
    }
    for (const MathsCall& call : body.maths_calls) {
      collector.add_maths_call({name, call.frame, call.ptx_line}, call.names);
    }
  }
}

}  // namespace samebrot::audit
