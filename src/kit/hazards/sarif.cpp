#include "hazards/sarif.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <set>

#include "base/strings.hpp"
#include "ptx/toolchain_header.hpp"

namespace samebrot::hazards {
namespace {

using Json = nlohmann::ordered_json;

std::string uri_of(const std::string& file) {
  const std::filesystem::path located = ptx::locate_source(file, file);
  const std::filesystem::path path =
      (located.empty() ? path_from_utf8(file) : located).lexically_normal();
  const std::filesystem::path within = path.lexically_relative(std::filesystem::current_path());
  const std::filesystem::path& named = within.empty() || *within.begin() == ".." ? path : within;
  std::string uri = !named.is_absolute() ? "" : named.has_root_name() ? "file:///" : "file://";
  for (const char8_t byte : named.generic_u8string()) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789-._~/";
    const std::string character(1, static_cast<char>(byte));
    const bool is_plain =
        plain.find(lowercase(character)) != plain.npos || (byte == ':' && named.is_absolute());
    uri += is_plain ? character : fmt::format("%{:02X}", unsigned{byte});
  }
  return uri;
}

Json locations_of(const Place& place) {
  if (place.line == 0) return Json::array();
  return Json::array({{{"physicalLocation",
                        {{"artifactLocation", {{"uri", uri_of(place.file)}}},
                         {"region", {{"startLine", place.line}}}}}}});
}

}  // namespace

std::string to_sarif(std::span<const Found> all) {
  Json rules = Json::array(), results = Json::array();
  std::set<Hazard> described;
  for (const Found& found : all) {
    const audit::HazardText& hazard = audit::describe(found.hazard);
    if (described.insert(found.hazard).second) {
      rules.push_back({{"id", hazard.name},
                       {"shortDescription", {{"text", hazard.cause}}},
                       {"help", {{"text", hazard.fix}}}});
    }
    results.push_back({{"ruleId", hazard.name},
                       {"level", "error"},
                       {"message", {{"text", fmt::to_string(fmt::join(found.lines, "\n"))}}},
                       {"locations", locations_of(found.here)},
                       {"relatedLocations", locations_of(found.there)}});
  }
  const Json run{{"tool", {{"driver", {{"name", "samebrot"}, {"rules", rules}}}}},
                 {"results", results}};
  const Json log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({run})}};
  return log.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace samebrot::hazards
