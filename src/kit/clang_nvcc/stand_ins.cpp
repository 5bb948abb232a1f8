#include "stand_ins.hpp"

#include <algorithm>

#include "expansion.hpp"
#include "included_files.hpp"
#include "nvcc_macros.hpp"
#include "respelling.hpp"
#include "toolkit/search.hpp"

namespace samebrot::clang_nvcc {
namespace {

// ccache knows a command again only if its stand-ins have the same paths.
Path lasting_copy(const Path& temporary) {
  const Path kept = setup_cache() / "stand-ins" / temporary.filename();
  return read_file(kept) == read_file(temporary) ? kept : Session::keep(temporary, kept);
}

// The place in `command` of the word that names a copy for `file`, or its size.
std::size_t place_of_stand_in(const std::string& file, const Words& command) {
  for (std::size_t at = 2; at < command.size(); ++at) {
    if (command[at - 2] != "-remap-file") continue;
    // clang's messages may spell a path in another way.
    const std::string named = command[at].substr(0, command[at].find(';'));
    std::error_code ignored;
    if (std::filesystem::equivalent(path_from_utf8(named), path_from_utf8(file), ignored))
      return at;
  }
  return command.size();
}

void name_copy(const std::string& file, const Path& copy, Words& command) {
  const std::size_t at = place_of_stand_in(file, command);
  const std::string pair = file + ';' + path_to_utf8(copy);
  if (at == command.size()) {
    append(command, {"-Xclang", "-remap-file", "-Xclang", pair});
  } else {
    command[at] = pair;
  }
}

// An earlier copy stays as it is, since another command may still name it.
Path temporary_copy(Session& session, const std::string& file, std::string_view text) {
  const std::size_t key = std::hash<std::string>()(file + std::string(text));
  Path copy = session.temporary("stand_in_" + std::to_string(key));
  write_file(copy, text);
  return copy;
}

}  // namespace

void add_respelled_files(Session& session, const Clang& clang, const Toolkit& toolkit,
                         const std::string& source, Words& command) {
  std::map<std::string, std::string> files = included_files(toolkit, source, command);
  const bool finds_branches = clang.needs(Rewrite::clang_branch);
  for (auto& [file, text] : files) {
    const std::string chosen = finds_branches ? with_clang_branches(text) : text;
    if (chosen == text) continue;
    text = chosen;
    name_copy(file, lasting_copy(temporary_copy(session, file, text)), command);
  }
  const Words plain = command;
  // That one waits for clang's complaint. CUTLASS lacks a comma in code that few builds compile,
  // and every file that includes it would pay for the check below.
  Rewrites unasked = clang.rewrites;
  unasked.erase(Rewrite::operand_comma);
  for (const auto& [file, text] : files) {
    const std::string corrected = respelled(text, unasked);
    if (corrected != text) stand_in(session, file, corrected, command);
  }
  if (command == plain) return;

  const std::vector<Expansion> meant = expand(clang.program, plain, source);
  if (meant.empty() || mean_the_same(meant, expand(clang.program, command, source), clang.rewrites))
    return;
  command = plain;
  stand_in(session, source, as_one_source(meant, clang.rewrites), command);
}

std::string text_for(const std::string& file, const Words& command) {
  const std::size_t at = place_of_stand_in(file, command);
  return read_file(
      path_from_utf8(at < command.size() ? command[at].substr(command[at].find(';') + 1) : file));
}

void stand_in(Session& session, const std::string& file, std::string_view text, Words& command) {
  name_copy(file, temporary_copy(session, file, text), command);
}

}  // namespace samebrot::clang_nvcc
