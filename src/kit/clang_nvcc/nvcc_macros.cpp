#include "nvcc_macros.hpp"

#include <algorithm>
#include <set>

#include "base/cxx_tokens.hpp"

namespace samebrot::clang_nvcc {
namespace {

using Directive = std::vector<std::string_view>;

constexpr std::string_view nvcc_macro = "__NVCC__";
constexpr std::string_view never_defined = "__nvcc__";

std::string architecture_list(const Words& command) {
  std::set<int> numbers;
  for (const std::string& word : command) {
    if (!starts_with_any(word, {"--cuda-gpu-arch=", "--offload-arch="})) continue;
    for (const std::string& name : split(word, ",")) numbers.insert(number_after(name, "sm_") * 10);
  }
  numbers.erase(0);
  std::string list;
  for (const int number : numbers) list.append(list.empty() ? "" : ",") += std::to_string(number);
  return list;
}

// Neither `!defined(__CUDA__)` nor `defined(__NVCC__) || defined(__CUDA__)` starts a path for
// clang.
bool starts_path_for_clang(const Directive& condition) {
  const auto has = [&](std::string_view token) { return std::ranges::count(condition, token) > 0; };
  if (has(nvcc_macro) && !has("!")) return false;
  std::string_view sign;
  for (const std::string_view token : condition) {
    if (token == "__CUDA__" && sign != "!" && !sign.ends_with("ndef")) return true;
    if (token != "(" && token != "defined") sign = token;
  }
  return false;
}

}  // namespace

void add_nvcc_macros(const Toolkit& toolkit, const Clang& clang, Words& flags) {
  const int version = toolkit.version();
  const std::string major = std::to_string(version / 1000);
  const std::string minor = std::to_string(version % 1000 / 10);
  const int build = number_after(output_of({toolkit.program("nvcc"), "--version"}),
                                 'V' + major + '.' + minor + '.');
  Words macros = {"-D__NVCC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
                  "-D__CUDACC_VER_BUILD__=" + std::to_string(build)};
  for (const std::string name : {"-D__CUDACC_VER_", "-D__CUDA_API_VER_"}) {
    append(macros, {(name + "MAJOR__=").append(major), (name + "MINOR__=").append(minor)});
  }
  const std::string list = architecture_list(flags);
  // Later clangs define this one.
  if (clang.version < 22 && !list.empty()) macros.push_back("-D__CUDA_ARCH_LIST__=" + list);
  flags.insert(flags.begin(), macros.begin(), macros.end());
}

std::string with_clang_branches(std::string source) {
  if (source.find(nvcc_macro) == source.npos) return source;
  std::vector<Directive> conditions = cxx_directives_of(source);
  std::erase_if(conditions, [](const Directive& directive) {
    return !directive.front().starts_with("if") && !directive.front().starts_with("elif");
  });
  if (std::ranges::none_of(conditions, starts_path_for_clang)) return source;
  for (const Directive& condition : conditions) {
    for (const std::string_view token : condition) {
      if (token != nvcc_macro) continue;
      std::ranges::copy(never_defined, source.begin() + (token.data() - source.data()));
    }
  }
  return source;
}

}  // namespace samebrot::clang_nvcc
