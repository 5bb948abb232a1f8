#include "included_files.hpp"

#include <algorithm>
#include <set>

namespace samebrot::clang_nvcc {
namespace {

// The values of `-Ia` and `-I a` alike.
Words values_of(const Words& words, std::initializer_list<std::string_view> options) {
  Words values;
  for (auto word = words.begin(); word != words.end(); ++word) {
    for (const std::string_view option : options) {
      if (*word == option && word + 1 != words.end()) {
        values.push_back(word[1]);
      } else if (word->starts_with(option)) {
        values.push_back(word->substr(option.size()));
      }
    }
  }
  return values;
}

// Those in comments or under a false #if too: a stand-in that clang never reads does no harm.
Words included_names(std::string_view text) {
  constexpr std::string_view directive = "include";
  Words names;
  for (std::size_t at = 0; (at = text.find(directive, at)) != text.npos; ++at) {
    const std::size_t open = text.find_first_not_of(" \t", at + directive.size());
    if (open == text.npos || (text[open] != '"' && text[open] != '<')) continue;
    names.emplace_back(text.substr(open + 1, text.find_first_of("\">\n", open + 1) - open - 1));
  }
  return names;
}

// To ask clang for the headers would take as long as a small file's compilation.
std::vector<Path> header_folders(const Words& words, const Toolkit& toolkit) {
  std::vector<Path> folders;
  for (const std::string& name : values_of(words, {"-I", "-isystem", "-iquote", "-idirafter"})) {
    std::error_code ignored;
    const Path folder = path_from_utf8(name);
    if (!std::filesystem::equivalent(folder, toolkit.headers(), ignored) &&
        !std::filesystem::equivalent(folder, toolkit.headers() / "cccl", ignored)) {
      folders.push_back(folder);
    }
  }
  return folders;
}

// Libraries such as Eigen may be installed where clang looks unasked.
std::vector<Path> default_header_folders() {
  Words names = {"/usr/local/include", "/usr/include"};
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    append(names, split(environment_variable(variable), conventions().path_separator));
  }
  std::vector<Path> folders(names.size());
  std::ranges::transform(names, folders.begin(), path_from_utf8);
  return folders;
}

bool is_in_toolkit(const Path& headers, const Path& name) {
  std::error_code ignored;
  return headers != "/usr/include" && (std::filesystem::exists(headers / name, ignored) ||
                                       std::filesystem::exists(headers / "cccl" / name, ignored));
}

}  // namespace

std::map<std::string, std::string> included_files(const Toolkit& toolkit, const std::string& source,
                                                  const Words& command) {
  std::map<std::string, std::string> files;
  const Words words = with_response_files(command);
  const std::vector<Path> folders = header_folders(words, toolkit);
  const std::vector<Path> default_folders = default_header_folders();
  const Path toolkit_headers = toolkit.headers();
  std::set<std::string> sought;
  std::set<Path> seen;
  std::vector<Path> unread;
  const auto look_for = [&](const std::string& name, const Path& beside) {
    const auto take = [&](const Path& file) {
      std::error_code error;
      if (!std::filesystem::is_regular_file(file, error)) return;
      if (seen.insert(std::filesystem::canonical(file, error)).second) unread.push_back(file);
    };
    take(beside / path_from_utf8(name));
    if (!sought.insert(name).second) return;
    for (const Path& folder : folders) take(folder / path_from_utf8(name));
    if (is_in_toolkit(toolkit_headers, path_from_utf8(name))) return;
    for (const Path& folder : default_folders) take(folder / path_from_utf8(name));
  };

  look_for(source, {});
  for (const std::string& name : values_of(words, {"-include"})) look_for(name, {});
  while (!unread.empty()) {
    const Path file = std::move(unread.back());
    unread.pop_back();
    const std::string& text = files[path_to_utf8(file)] = read_file(file);
    for (const std::string& name : included_names(text)) look_for(name, file.parent_path());
  }
  return files;
}

}  // namespace samebrot::clang_nvcc
