#include "ptx/toolchain_header.hpp"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <regex>
#include <system_error>

namespace samebrot::ptx {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_path = 4096;

bool has_toolchain_name(const std::string& path) {
  // Never destroyed, since hazards are still reported while a program exits.
  static const auto& names = *new std::regex(
      // The system's and the compilers' folders.
      R"(/usr/(local/)?include/|/lib(64)?/clang/\d|/include/c\+\+/v?\d|/VC/Tools/MSVC/)"
      // A toolkit's: from NVIDIA's installers, conda or wheels, or as nvcc finds its own.
      R"(|/((usr/local|opt)/cuda(-[\d.]{1,9})?|targets/\w{1,16}-linux|CUDA/v[\d.]{1,9})/include/)"
      R"(|/nvidia/(cu\d\d|cuda_runtime|cuda_nvcc|cuda_cccl)/include/|/bin/\.\.//include/)"
      // The headers that hold a toolkit's intrinsics.
      R"(|/include/(sm_\d\d_(atomic_functions|intrinsics)|device_atomic_functions|cuda_(fp|bf)\d\d?)"
      R"(|crt/(mma|sm_\d{2,3}_rt|(math|device|device_double)_functions))\.hpp$)");
  return std::regex_search('/' + path, names);
}

fs::path from_utf8(const std::string& path) { return std::u8string(path.begin(), path.end()); }

// Asking about a Windows share would reach for a machine that only the PTX names.
bool is_here(const fs::path& path) {
  std::error_code unreadable;
  return !path.generic_u8string().starts_with(u8"//") && fs::exists(path, unreadable);
}

fs::path find_above(fs::path folder, const fs::path& file) {
  for (; folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_here(folder / file)) return folder / file;
  }
  return {};
}

fs::path make_absolute(const std::string& path, const std::string& neighbour) {
  try {
    fs::path file = from_utf8(path);
    if (!file.is_relative()) return file;
    const fs::path found =
        find_above(from_utf8(neighbour.substr(0, longest_path)).parent_path(), file);
    return found.empty() ? find_above(fs::current_path(), file) : found;
  } catch (const std::system_error&) {
    return {};  // No file of this system can have that name.
  }
}

bool is_in_installed_toolkit(fs::path file) {
  for (file = file.lexically_normal(); file.has_relative_path(); file = file.parent_path()) {
    if (file.filename() == "include" && is_here(file / "crt" / "host_config.h")) return true;
  }
  return false;
}

}  // namespace

bool is_toolchain_header(std::string path, const std::string& neighbour) {
  if (path.size() > longest_path) return false;
  std::ranges::replace(path, '\\', '/');
  return has_toolchain_name(path) || is_in_installed_toolkit(make_absolute(path, neighbour));
}

fs::path locate_source(std::string path, const std::string& neighbour) {
  if (path.size() > longest_path) return {};
  std::ranges::replace(path, '\\', '/');
  fs::path file = make_absolute(path, neighbour);
  return is_here(file) ? file : fs::path();
}

}  // namespace samebrot::ptx
