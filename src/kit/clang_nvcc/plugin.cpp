#include "plugin.hpp"

#include <cstdio>

#include "toolkit/search.hpp"
#include "toolkit/shims.hpp"

namespace samebrot::clang_nvcc {

// Windows' clang exports nothing for a plug-in to call.
bool suits_plugin(const Clang& clang) {
  return clang.version >= 22 && std::string_view(conventions().program_suffix).empty();
}

std::optional<Path> find_plugin(Session& session, const Clang& clang) {
  if (!suits_plugin(clang)) return std::nullopt;
  const Path headers = (clang.resource_folder() / "../../../include").lexically_normal();
  // In a conda environment, these may be of another release than the compiler.
  const int version = number_after(read_file(headers / "clang/Basic/Version.inc"), "_MAJOR ");
  if (version != clang.version || !std::filesystem::exists(headers / "llvm/IR/Module.h")) {
    return std::nullopt;
  }
  const Path sources = find_shims() / "plugin";
  std::size_t key = std::hash<std::string>()(output_of({clang.program, "--version"}));
  for (const auto& file : std::filesystem::directory_iterator(sources)) {
    key += std::hash<std::string>()(read_file(file.path()));
  }
  Path kept = setup_cache() / "clang-plugin" / (std::to_string(key) + ".so");
  if (std::filesystem::exists(kept)) return kept;

  std::fputs("clang-nvcc: building its plug-in for clang, once\n", stderr);
  const Path built = session.temporary("plugin.so");
  const Answer answer =
      session.attempt({clang.program, "-std=c++20", "-w", "-shared", "-fPIC", "-fno-rtti",
                       "-fno-exceptions", "-DNDEBUG", "-I" + path_to_utf8(headers),
                       path_to_utf8(sources / "plugin.cpp"), "-o", path_to_utf8(built)});
  if (answer.status == 0) return Session::keep(built, kept);
  std::fputs(answer.errors.c_str(), stderr);
  return std::nullopt;
}

}  // namespace samebrot::clang_nvcc
