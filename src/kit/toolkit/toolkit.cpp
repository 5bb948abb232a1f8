#include "toolkit/toolkit.hpp"

#include "base/strings.hpp"
#include "base/system.hpp"
#include "base/whole_file.hpp"
#include "samebrot/error.hpp"
#include "toolkit/search.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

}  // namespace

Toolkit Toolkit::find(const std::string& chosen) {
  const std::string named = chosen.empty() ? environment_variable("CUDAToolkit_ROOT") : chosen;
  if (!named.empty()) {
    if (!holds_toolkit(path_from_utf8(named))) throw InputError(named + " holds no CUDA toolkit");
    return Toolkit(path_from_utf8(named));
  }
  const std::vector<fs::path> roots = installed_toolkits();
  if (roots.empty()) {
    throw MachineError("no CUDA toolkit found: put its bin on PATH, or set CUDAToolkit_ROOT");
  }
  return Toolkit(roots.front());
}

std::string Toolkit::program(const std::string& name) const {
  const fs::path own = root_ / "bin" / (name + conventions().program_suffix);
  return is_there(own) ? path_to_utf8(own) : name;
}

fs::path Toolkit::headers() const {
  for (const char* folder :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include"}) {
    if (is_there(root_ / folder / "cuda.h")) return root_ / folder;
  }
  return "/usr/include";
}

std::vector<std::string> Toolkit::library_folders() const {
  std::vector<std::string> folders;
  for (const char* folder : {"lib64", "lib", "lib/x64", "lib64/stubs", "lib/stubs"}) {
    if (is_there(root_ / folder)) folders.push_back(path_to_utf8(root_ / folder));
  }
  return folders;
}

int Toolkit::version() const {
  return number_after(read_file(headers() / "cuda.h"), "#define CUDA_VERSION ");
}

fs::path Toolkit::windows_runtime(const std::vector<std::string>& folders) const {
  const std::string name = "cudart64_" + std::to_string(major_version()) + ".dll";
  std::vector<fs::path> places;
  places.reserve(folders.size());
  for (const std::string& folder : folders) places.push_back(path_from_utf8(folder));
  places.insert(places.end(), {root_ / "bin", root_ / "bin/x64", root_ / "bin/x86_64",
                               setup_cache() / "x86_64-w64-mingw32/bin"});
  for (const fs::path& place : places) {
    if (is_there(place / name)) return place / name;
  }
  throw MachineError("MinGW-w64 links NVIDIA's " + name + ": name its folder with -L");
}

}  // namespace samebrot
