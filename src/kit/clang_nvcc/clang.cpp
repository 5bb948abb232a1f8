#include "clang.hpp"

#include <algorithm>

#include "toolkit/search.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr int newest_clang_sought = 40;

}  // namespace

Clang Clang::identify(const std::string& program, const Words& flags) {
  Words query = {program, "--version"};
  const std::string target = flag_value(flags, "--target");
  if (!target.empty()) query.push_back("--target=" + target);
  const std::string banner = output_of(query);
  const Words words = split(banner, " \r\n");
  const auto label = std::find(words.begin(), words.end(), "Target:");
  Clang clang;
  clang.program = program;
  clang.version = number_after(banner, "clang version ");
  if (words.end() - label > 1) clang.target = label[1];
  clang.rewrites = rewrites_for(clang.version);
  if (clang.targets_mingw()) {
    query[1] = "-print-file-name=libstdc++.a";
    const Words lines = split(output_of(query), "\r\n");
    clang.emulates_tls =
        !lines.empty() &&
        read_file(path_from_utf8(lines.front())).find("__emutls_v.") != std::string::npos;
  }
  return clang;
}

Path Clang::resource_folder() const {
  return path_from_utf8(trim(output_of({program, "-print-resource-dir"})));
}

Clang Clang::find(const Toolkit& toolkit, const std::string& preferred, const Words& flags) {
  const int cuda = toolkit.major_version();
  const int oldest = cuda >= 13 ? 22 : 17;
  Words candidates = {environment_variable("SAMEBROT_CLANG")};
  if (candidates.front().empty()) {
    candidates.clear();
    if (path_to_utf8(path_from_utf8(preferred).filename()).starts_with("clang++"))
      candidates = {preferred};
    const std::vector<Path> further = {
        path_from_utf8(environment_variable("ProgramFiles")) / "LLVM/bin",
        setup_cache() / "clang/bin"};
    Words names = {"clang++"};
    for (int version = newest_clang_sought; version >= oldest; --version) {
      names.push_back("clang++-" + std::to_string(version));
    }
    for (const std::string& name : names) {
      for (const Path& program : programs_on_path(name, further))
        candidates.push_back(path_to_utf8(program));
    }
  }
  for (const std::string& candidate : candidates) {
    Clang clang = identify(candidate, flags);
    if (clang.version >= oldest) return clang;
  }
  throw MachineError("CUDA " + std::to_string(cuda) + " needs clang " + std::to_string(oldest) +
                     " or later: put its clang++ on PATH, or name it in SAMEBROT_CLANG");
}

}  // namespace samebrot::clang_nvcc
