#include "tools.hpp"

#include <algorithm>

namespace samebrot::clang_nvcc {
namespace {

constexpr int newest_clang_sought = 40;

bool is_there(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

Path setup_cache() {
  const std::string chosen = environment("SAMEBROT_CACHE");
  return chosen.empty() ? to_path(environment("HOME")) / ".cache/samebrot" : to_path(chosen);
}

std::vector<Path> on_path(const std::string& name, const std::vector<Path>& further_folders = {}) {
  std::vector<Path> programs;
  for (const std::string& folder : split(environment("PATH"), {&conventions().path_separator, 1})) {
    programs.push_back(to_path(folder));
  }
  programs.insert(programs.end(), further_folders.begin(), further_folders.end());
  for (Path& program : programs) program /= name + conventions().program_suffix;
  std::erase_if(programs, [](const Path& program) { return !is_there(program); });
  return programs;
}

// The folders <prefix>13.0, <prefix>12.4 and so on, the newest first.
void add_versions(std::vector<Path>& roots, const Path& parent, const std::string& prefix) {
  const auto first = static_cast<std::ptrdiff_t>(roots.size());
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(parent, ignored)) {
    if (to_text(entry.path().filename()).starts_with(prefix)) roots.push_back(entry.path());
  }
  std::sort(roots.begin() + first, roots.end(), [&](const Path& a, const Path& b) {
    const int major_a = number_after(to_text(a.filename()), prefix);
    const int major_b = number_after(to_text(b.filename()), prefix);
    return major_a != major_b ? major_a > major_b : a > b;
  });
}

bool is_toolkit(const Path& root) { return !root.empty() && is_there(root / "nvvm/libdevice"); }

}  // namespace

Toolkit Toolkit::find(const std::string& chosen) {
  const std::string named = chosen.empty() ? environment("CUDAToolkit_ROOT") : chosen;
  if (!named.empty()) {
    if (!is_toolkit(to_path(named))) throw Refusal(named + " holds no CUDA toolkit");
    return Toolkit(to_path(named));
  }
  std::vector<Path> roots;
  for (const Path& nvcc : on_path("nvcc")) {
    roots.push_back(std::filesystem::canonical(nvcc).parent_path().parent_path());
  }
  roots.insert(roots.end(), {to_path(environment("CUDA_PATH")), to_path(environment("CUDA_HOME")),
                             "/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  add_versions(roots, "/usr/local", "cuda-");
  add_versions(roots, to_path(environment("ProgramFiles")) / "NVIDIA GPU Computing Toolkit/CUDA",
               "v");
  add_versions(roots, setup_cache(), "cuda-");
  const auto root = std::find_if(roots.begin(), roots.end(), is_toolkit);
  if (root == roots.end()) {
    throw std::runtime_error("no CUDA toolkit found: put its bin on PATH, or set CUDAToolkit_ROOT");
  }
  return Toolkit(*root);
}

std::string Toolkit::program(const std::string& name) const {
  const Path own = root_ / "bin" / (name + conventions().program_suffix);
  return is_there(own) ? to_text(own) : name;
}

Path Toolkit::headers() const {
  for (const char* folder :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    if (is_there(root_ / folder / "cuda.h")) return root_ / folder;
  }
  return "/usr/include";
}

Words Toolkit::library_folders() const {
  Words folders;
  for (const char* folder : {"lib64", "lib", "lib/x64", "lib64/stubs", "lib/stubs"}) {
    if (is_there(root_ / folder)) folders.push_back(to_text(root_ / folder));
  }
  return folders;
}

int Toolkit::major_version() const {
  return number_after(read_file(headers() / "cuda.h"), "#define CUDA_VERSION ") / 1000;
}

Path Toolkit::windows_runtime(const Words& folders) const {
  const std::string name = "cudart64_" + std::to_string(major_version()) + ".dll";
  std::vector<Path> places;
  for (const std::string& folder : folders) places.push_back(to_path(folder));
  places.insert(places.end(), {root_ / "bin", root_ / "bin/x64", root_ / "bin/x86_64",
                               setup_cache() / "x86_64-w64-mingw32/bin"});
  for (const Path& place : places) {
    if (is_there(place / name)) return place / name;
  }
  throw std::runtime_error("MinGW-w64 links NVIDIA's " + name + ": name its folder with -L");
}

Clang Clang::identify(Session& session, const std::string& program, const Words& flags) {
  Words query = {program, "--version"};
  const std::string target = flag_value(flags, "--target");
  if (!target.empty()) query.push_back("--target=" + target);
  const std::string banner = session.output_of(query);
  const Words words = split(banner, " \r\n");
  const auto label = std::find(words.begin(), words.end(), "Target:");
  Clang clang{program, number_after(banner, "clang version "),
              words.end() - label > 1 ? label[1] : std::string()};
  if (clang.targets_mingw()) {
    query[1] = "-print-file-name=libstdc++.a";
    const Words lines = split(session.output_of(query), "\r\n");
    clang.emulates_tls = !lines.empty() &&
                         read_file(to_path(lines.front())).find("__emutls_v.") != std::string::npos;
  }
  return clang;
}

Clang Clang::find(Session& session, const Toolkit& toolkit, const std::string& preferred,
                  const Words& flags) {
  const int cuda = toolkit.major_version();
  const int oldest = cuda >= 13 ? 22 : 17;
  Words candidates = {environment("SAMEBROT_CLANG")};
  if (candidates.front().empty()) {
    candidates.clear();
    if (to_text(to_path(preferred).filename()).starts_with("clang++")) candidates = {preferred};
    const std::vector<Path> further = {to_path(environment("ProgramFiles")) / "LLVM/bin",
                                       setup_cache() / "clang/bin"};
    Words names = {"clang++"};
    for (int version = newest_clang_sought; version >= oldest; --version) {
      names.push_back("clang++-" + std::to_string(version));
    }
    for (const std::string& name : names) {
      for (const Path& program : on_path(name, further)) candidates.push_back(to_text(program));
    }
  }
  for (const std::string& candidate : candidates) {
    Clang clang = identify(session, candidate, flags);
    if (clang.version >= oldest) return clang;
  }
  throw std::runtime_error("CUDA " + std::to_string(cuda) + " needs clang " +
                           std::to_string(oldest) +
                           " or later: put its clang++ on PATH, or name it in SAMEBROT_CLANG");
}

Path find_shims() {
  const Path installed = own_path().parent_path() / SAMEBROT_INSTALLED_SHIMS;
  for (const Path& folder : {installed.lexically_normal(), to_path(SAMEBROT_SOURCE_SHIMS)}) {
    if (is_there(folder / "clang")) return folder;
  }
  throw std::runtime_error("the installation lacks " + to_text(installed.lexically_normal()));
}

std::string flag_value(const Words& flags, const std::string& name) {
  std::string value;
  for (const std::string& flag : flags) {
    if (flag.starts_with(name + '=')) value = flag.substr(name.size() + 1);
  }
  return value;
}

}  // namespace samebrot::clang_nvcc
