#include "toolkit/search.hpp"

#include <algorithm>
#include <tuple>

#include "base/child.hpp"
#include "base/strings.hpp"
#include "base/system.hpp"
#include "base/words.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

struct ToolkitPlace {
  std::string_view variable, path;
};

constexpr ToolkitPlace toolkit_places[] = {
#include "toolchains/preflight/toolkit_places.inc"
};

// The folders such as cuda-13.0 and cuda-12.4 for the pattern cuda-*, the newest first.
std::vector<fs::path> versions_of(const fs::path& pattern) {
  std::string prefix = path_to_utf8(pattern.filename());
  prefix.pop_back();
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(pattern.parent_path(), ignored)) {
    if (path_to_utf8(entry.path().filename()).starts_with(prefix)) folders.push_back(entry.path());
  }
  const auto version = [&](const fs::path& folder) {
    const std::string name = path_to_utf8(folder.filename());
    return std::tuple(number_after(name, prefix), number_after(name, "."), name);
  };
  std::sort(folders.begin(), folders.end(),
            [&](const fs::path& a, const fs::path& b) { return version(a) > version(b); });
  return folders;
}

std::vector<fs::path> folders_at(const ToolkitPlace& place) {
  const std::string start = place.variable == "SAMEBROT_CACHE"
                                ? path_to_utf8(setup_cache())
                                : environment_variable(std::string(place.variable));
  const fs::path folder = path_from_utf8(start + std::string(place.path));
  // On Windows, a path that begins with a slash is not absolute.
  if (place.variable.empty() ? !folder.is_absolute() : start.empty()) return {};
  return place.path.ends_with('*') ? versions_of(folder) : std::vector{folder};
}

fs::path toolkit_of(const fs::path& nvcc) {
  fs::path around = fs::canonical(nvcc).parent_path().parent_path();
  if (holds_toolkit(around)) return around;

  // A wrapper must be asked. It may stand for clang-nvcc, which the last variable keeps from
  // asking it in turn.
  Invocation query({path_to_utf8(nvcc), "-v", "samebrot_query"});
  query.inherits_environment = false;
  query.variables = {{"PATH", environment_variable("PATH")}, {"CUDAToolkit_ROOT", "none"}};
  const Answer answer = ask(query).value_or(Answer());
  constexpr std::string_view label = "#$ TOP=";
  for (const std::string& line : split(answer.output + answer.errors, "\r\n")) {
    if (!line.starts_with(label)) continue;
    return (path_from_utf8(line.substr(label.size())) / "").lexically_normal().parent_path();
  }
  return {};
}

}  // namespace

fs::path setup_cache() {
  const std::string chosen = environment_variable("SAMEBROT_CACHE");
  if (!chosen.empty()) return path_from_utf8(chosen);
  const std::string caches = environment_variable(conventions().cache_variable);
  if (!caches.empty()) return path_from_utf8(caches) / "samebrot";
  return path_from_utf8(environment_variable("HOME")) / ".cache/samebrot";
}

std::vector<fs::path> programs_on_path(const std::string& name,
                                       const std::vector<fs::path>& further_folders) {
  std::vector<fs::path> programs;
  for (const auto& folder : split(environment_variable("PATH"), conventions().path_separator)) {
    programs.push_back(path_from_utf8(folder));
  }
  programs.insert(programs.end(), further_folders.begin(), further_folders.end());
  for (fs::path& program : programs) program /= name + conventions().program_suffix;
  std::error_code ignored;
  std::erase_if(programs, [&](const fs::path& program) { return !fs::exists(program, ignored); });
  return programs;
}

bool holds_toolkit(const fs::path& folder) {
  std::error_code ignored;
  return !folder.empty() && fs::exists(folder / "nvvm/libdevice", ignored);
}

std::vector<fs::path> installed_toolkits() {
  std::vector<fs::path> roots;
  for (const fs::path& nvcc : programs_on_path("nvcc")) roots.push_back(toolkit_of(nvcc));
  for (const ToolkitPlace& place : toolkit_places) {
    const std::vector<fs::path> folders = folders_at(place);
    roots.insert(roots.end(), folders.begin(), folders.end());
  }
  std::erase_if(roots, [](const fs::path& root) { return !holds_toolkit(root); });
  return roots;
}

}  // namespace samebrot
