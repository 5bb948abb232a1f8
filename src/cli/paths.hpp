// Options that name files. CLI11's own conversion would not read them as UTF-8 on every system.
#pragma once

#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/output_names.hpp"
#include "samebrot/error.hpp"
#include "support/system_file.hpp"
#include "support/text.hpp"

namespace samebrot::cli {

/// `Path` is a path, or an optional one.
template <typename Path>
CLI::Option* add_path(CLI::App& parser, const std::string& names, Path& path,
                      const std::string& help) {
  const auto store = [&path](const std::string& text) { path = path_from_utf8(text); };
  return parser.add_option_function<std::string>(names, store, help)->type_name("");
}

/// Refuses "-" and an empty name, so an empty `path` means that the option was not given. Refuses a
/// name that promises another format than `extension`'s.
inline CLI::Option* add_output_path(CLI::App& parser, const std::string& names,
                                    std::filesystem::path& path, const std::string& help,
                                    const std::string& extension = ".png") {
  const std::string name = names.substr(names.rfind(',') + 1);
  const auto store = [&path, name, extension](const std::string& text) {
    if (text.empty() || text == "-") {
      throw InputError(name + " needs a file's name, not '" + text + "'");
    }
    path = path_from_utf8(text);
    check_extension(name, path, extension);
    if (is_standard_output(path)) leave_standard_output_to_a_file();
  };
  return parser.add_option_function<std::string>(names, store, help)->type_name("OUT" + extension);
}

/// Throws InputError if writing `output`, which `option` names, would replace `input`.
inline void protect(const std::filesystem::path& input, const std::string& option,
                    const std::filesystem::path& output) {
  std::error_code ignored;
  if (std::filesystem::equivalent(input, output, ignored)) {
    throw InputError(option + " would replace " + path_to_utf8(input));
  }
}

}  // namespace samebrot::cli
