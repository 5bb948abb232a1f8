#include "stand_ins.hpp"

#include <algorithm>
#include <set>

#include "expansion.hpp"
#include "respelling.hpp"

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

// The copy that `command` reads for `file`, if any.
Path stand_in_for(const std::string& file, const Words& command) {
  const std::string prefix = file + ';';
  for (const std::string& word : command) {
    if (word.starts_with(prefix)) return path_from_utf8(word.substr(prefix.size()));
  }
  return {};
}

void respell_each_file(Session& session, const Rewrites& rewrites, const Toolkit& toolkit,
                       const std::string& source, Words& command) {
  const Words words = with_response_files(command);
  const std::vector<Path> folders = header_folders(words, toolkit);
  std::set<Path> seen;
  std::vector<Path> unread;
  const auto look_for = [&](const std::string& name, const Path& beside) {
    const auto take = [&](const Path& file) {
      std::error_code error;
      if (!std::filesystem::is_regular_file(file, error)) return;
      if (seen.insert(std::filesystem::canonical(file, error)).second) unread.push_back(file);
    };
    take(beside / path_from_utf8(name));
    for (const Path& folder : folders) take(folder / path_from_utf8(name));
  };

  look_for(source, {});
  for (const std::string& name : values_of(words, {"-include"})) look_for(name, {});
  while (!unread.empty()) {
    const Path file = std::move(unread.back());
    unread.pop_back();
    const std::string text = read_file(file);
    for (const std::string& name : included_names(text)) look_for(name, file.parent_path());
    const std::string corrected = respelled(text, rewrites);
    if (corrected != text) stand_in(session, path_to_utf8(file), corrected, command);
  }
}

}  // namespace

void add_respelled_files(Session& session, const Clang& clang, const Toolkit& toolkit,
                         const std::string& source, Words& command) {
  const Words plain = command;
  respell_each_file(session, clang.rewrites, toolkit, source, command);
  if (command == plain) return;

  const std::vector<Expansion> meant = expand(clang.program, plain, source);
  if (meant.empty() || mean_the_same(meant, expand(clang.program, command, source), clang.rewrites))
    return;
  command = plain;
  stand_in(session, source, as_one_source(meant, clang.rewrites), command);
}

std::string text_for(const std::string& file, const Words& command) {
  const Path copy = stand_in_for(file, command);
  return read_file(copy.empty() ? path_from_utf8(file) : copy);
}

void stand_in(Session& session, const std::string& file, std::string_view text, Words& command) {
  if (const Path earlier = stand_in_for(file, command); !earlier.empty()) {
    write_file(earlier, text);
    return;
  }
  const Path copy = session.temporary("stand_in_" + std::to_string(command.size()));
  write_file(copy, text);
  append(command, {"-Xclang", "-remap-file", "-Xclang", file + ';' + path_to_utf8(copy)});
}

}  // namespace samebrot::clang_nvcc
