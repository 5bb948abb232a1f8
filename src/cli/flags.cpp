// samebrot flags: the whole kit in nvcc's spelling, for builds that do not use CMake.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"
#include "toolkit/shims.hpp"
#include "toolkit/toolkit.hpp"

namespace samebrot::cli {
namespace {

namespace fs = std::filesystem;

constexpr bool host_is_gnu = SAMEBROT_NVCC_HOST_IS_GNU != 0;
constexpr std::string_view shell_syntax = " \t&;|<>()[]{}*?#!";

/// Double quotes are the ones that both a shell and NVCC_APPEND_FLAGS understand.
std::string as_word(const fs::path& folder) {
  const std::string text = path_to_utf8(fs::canonical(folder).generic_u8string());
  if (const auto at = text.find_first_of("\"'$`\\,\n"); at != std::string::npos) {
    throw InputError(
        fmt::format("make or nvcc would misread the '{}' in {}: rename it", text[at], text));
  }
  return text.find_first_of(shell_syntax) == std::string::npos ? text : '"' + text + '"';
}

fs::path find_headers(const fs::path& shims) {
  // In the source tree, and in an install.
  for (const fs::path& folder : {shims / "../../include", shims / "../../../../include"}) {
    if (fs::exists(folder / "samebrot/compat/strict.hpp")) return folder;
  }
  throw MachineError("the installation lacks include/samebrot");
}

/// nvcc links the shared runtime, but does not tell the program where that is.
std::string runtime_path_flag() {
  try {
    const std::vector<std::string> folders = Toolkit::find().library_folders();
    if (folders.empty()) return "";
    const std::string folder = as_word(path_from_utf8(folders.front()));
    if (folder.starts_with('"')) throw std::runtime_error("nvcc cannot pass on the path " + folder);
    return " -Xlinker -rpath=" + folder;
  } catch (const std::runtime_error& error) {
    print_notice(std::string(error.what()) + "; programs may need LD_LIBRARY_PATH");
    return "";
  }
}

/// nvcc hands the host compiler's flags to a shell, and no quoting reaches that from both make and
/// NVCC_APPEND_FLAGS. A wildcard does.
std::string host_call_check(const fs::path& shims) {
  std::string folder = as_word(shims / "../kit/gcc-hook");
  std::erase(folder, '"');
  std::ranges::replace_if(
      folder, [](char letter) { return shell_syntax.find(letter) != std::string_view::npos; }, '?');
  return " -Xcompiler=-B," + folder;
}

std::string portable_flags(const fs::path& shims) {
  // These first ones undo a project's own fast-math, if they come after it.
  std::string flags = "--ftz=false --prec-div=true --prec-sqrt=true";
  if (host_is_gnu) flags += " -Xcompiler=-fno-fast-math";
  flags += " " SAMEBROT_NVCC_FLAGS " -I" + as_word(find_headers(shims));
  flags += " -include samebrot/compat/strict.hpp -include samebrot/cmath.hpp";
  // Only GCC has a hook for the check of calls of host code, so nvcc's own warnings are errors too.
  flags += " --diag-error=20011 --diag-error=20014";
  return host_is_gnu ? flags + host_call_check(shims) : flags;
}

std::string traceable_flags(const fs::path& shims) {
  std::string flags = "-lineinfo -cudart shared";
  if (!host_is_gnu) return flags;
  // nvcc puts this before a project's own -lcudart_static, which then has nothing left to supply.
  flags += " -Xlinker --push-state,--no-as-needed,-lcudart,--pop-state";
  return flags + " -I" + as_word(shims / "glibc") + runtime_path_flag();
}

ExitStatus print_flags(bool is_only_traceable) {
  const fs::path shims = find_shims();
  const std::string arithmetic = is_only_traceable ? "" : portable_flags(shims) + ' ';
  print(arithmetic + traceable_flags(shims) + '\n');
  return ExitStatus::done;
}

}  // namespace

Command add_flags(CLI::App& program) {
  CLI::App& parser =
      *program.add_subcommand("flags", "Print the kit's flags, for nvcc or clang-nvcc");
  parser.group("Kit")->footer(
      "Give them to compile and link commands alike:\n"
      "  make NVCCFLAGS=\"$(samebrot flags)\"\n"
      "or add them to whatever flags a project has:\n"
      "  NVCC_APPEND_FLAGS=\"$(samebrot flags)\" make");
  const auto is_only_traceable = std::make_shared<bool>(false);
  parser.add_flag("--traceable", *is_only_traceable,
                  "Only what emulate and crosscheck need, which leaves the arithmetic as it is");
  return {&parser, [is_only_traceable] { return print_flags(*is_only_traceable); }};
}

}  // namespace samebrot::cli
