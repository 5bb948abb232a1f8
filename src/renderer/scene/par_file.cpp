#include "scene/par_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

struct ParEntry {
  std::string name;
  std::size_t line = 0;
  Document commands;
  bool closed = false;
};

/// Gives lines without their comments, and joins those that end in a backslash.
class Lines {
 public:
  // Files from DOS may end in Ctrl-Z.
  explicit Lines(std::string_view text) : rest_(text.substr(0, text.find('\x1A'))) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }
  [[nodiscard]] std::size_t next_number() const { return taken_ + 1; }

  std::string take() {
    std::string joined;
    while (!rest_.empty()) {
      ++taken_;
      std::string_view line = take_until(rest_, '\n');
      // A blank line between the parts is the work of a mail program.
      if (!joined.empty() && trim(line).empty()) continue;
      joined += trim(take_until(line, ';'));
      if (!joined.ends_with('\\')) break;
      joined.pop_back();
    }
    return joined;
  }

 private:
  std::string_view rest_;
  std::size_t taken_ = 0;
};

void add_commands(std::string_view text, std::size_t line, Document& commands) {
  for (text = trim(text); !text.empty(); text = trim(text)) {
    std::string_view word = text.substr(0, text.find_first_of(white_space));
    text.remove_prefix(word.size());
    if (commands.entries.size() == max_values) commands.refuse(line, "too many keys");
    const std::string key = lowercase(take_until(word, '='));
    commands.entries.push_back({key, std::string(word), line});
  }
}

/// Formulas and the like may share the file. Their names have a prefix such as "frm:".
bool holds_parameters(const ParEntry& entry) {
  constexpr std::array telling_keys{"reset", "type", "corners", "center-mag", "colors"};
  const std::string name = lowercase(entry.name);
  return name != "comment" && !name.starts_with("frm:") && !name.starts_with("ifs:") &&
         !name.starts_with("lsys:") && std::ranges::any_of(telling_keys, [&](const char* key) {
           return entry.commands.find(key) != nullptr;
         });
}

/// Calls visit(entry) until it returns false. Prose between the entries is passed over.
template <class Visit>
void for_each_entry(std::string_view text, std::string_view origin, const Visit& visit) {
  ParEntry entry{{}, 0, {}, true};
  for (Lines lines(text); !lines.empty();) {
    const std::size_t number = lines.next_number();
    const std::string joined = lines.take();
    std::string_view line = joined;
    if (line.starts_with('#')) continue;
    if (line.find('{') != std::string_view::npos) {
      if (holds_parameters(entry) && !visit(entry)) return;
      entry = {std::string(trim(take_until(line, '{'))), number, {std::string(origin), {}}, false};
    }
    if (entry.closed) continue;
    entry.closed = line.find('}') != std::string_view::npos;
    add_commands(take_until(line, '}'), number, entry.commands);
  }
  if (holds_parameters(entry)) visit(entry);
}

std::string list_choices(std::vector<std::string> names, std::string_view origin, ParUse use) {
  const char* const kind = use == ParUse::scene ? "type=mandel" : "colours";
  if (names.empty()) return fmt::format("none of its entries has {}", kind);
  constexpr std::size_t most_named = 20;
  if (names.size() > most_named) {
    names[most_named] = fmt::format("and {} more", names.size() - most_named);
    names.resize(most_named + 1);
  }
  return fmt::format("give {}/NAME, where those with {} are {}", origin, kind,
                     fmt::join(names, ", "));
}

}  // namespace

EntryPath split_entry_path(const fs::path& path) {
  std::error_code ignored;
  fs::path file = path;
  while (file.has_relative_path() && !fs::exists(file, ignored)) file = file.parent_path();
  if (file == path || !file.has_relative_path() || fs::is_directory(file, ignored)) {
    return {path, {}};
  }
  return {file, path_to_utf8(path).substr(path_to_utf8(file).size() + 1)};
}

void refuse_entry_name(std::string_view origin, std::string_view entry) {
  if (entry.empty()) return;
  throw InputError(fmt::format("{} is neither a folder nor a Fractint .par file, so it holds no {}",
                               origin, excerpt(entry)));
}

bool is_par_file(std::string_view text) {
  // In TOML, a key and its "=" come before any brace.
  for (Lines lines(text); !lines.empty();) {
    const std::string line = lines.take();
    const std::size_t mark = line.find_first_of("{=");
    if (mark == std::string::npos || line.starts_with('#')) continue;
    if (line[mark] == '=') return false;
    bool found = false;
    for_each_entry(text, "the file", [&](const ParEntry& /*entry*/) {
      found = true;
      return false;
    });
    return found;
  }
  return false;
}

bool is_mandel_entry(const Document& entry) {
  const Entry* type = entry.find("type");
  return type == nullptr || lowercase(type->value) == "mandel" ||
         lowercase(type->value) == "mandelfp";
}

Document parse_par_entry(std::string_view text, std::string_view origin, std::string_view name,
                         ParUse use) {
  const std::string wanted = lowercase(name);
  std::vector<std::string> choices;
  std::size_t entries = 0;
  ParEntry chosen;
  for_each_entry(text, origin, [&](const ParEntry& entry) {
    const Document& commands = entry.commands;
    if (use == ParUse::scene ? is_mandel_entry(commands) : commands.find("colors") != nullptr) {
      choices.push_back(excerpt(entry.name));
    }
    const bool is_named = !wanted.empty() && lowercase(entry.name) == wanted;
    if (is_named || (wanted.empty() && entries == 0)) chosen = entry;
    ++entries;
    return !is_named;
  });
  if (wanted.empty() && entries != 1) {
    throw InputError(
        fmt::format("{} has {} entries: {}", origin, entries, list_choices(choices, origin, use)));
  }
  if (chosen.line == 0) {
    throw InputError(fmt::format("{} has no entry {}: {}", origin, excerpt(name),
                                 list_choices(choices, origin, use)));
  }
  if (!chosen.closed) {
    chosen.commands.refuse(chosen.line,
                           fmt::format("the entry {} has no closing brace", excerpt(chosen.name)));
  }
  return chosen.commands;
}

}  // namespace samebrot
