// Finds the line of the user's source that an instruction came from.
#include "ptx/line_table.hpp"

#include <charconv>

#include "ptx/toolchain_header.hpp"

namespace samebrot::ptx {
namespace {

std::string base_name(const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); }

// "file:line:column" or "file:line".
SourcePosition parse_position(std::string_view text) {
  SourcePosition position;
  for (int field = 0; field < 2; ++field) {
    const std::size_t colon = text.rfind(':');
    if (colon == std::string_view::npos) break;
    const auto number = parse_number(text.substr(colon + 1));
    if (!number) break;
    position.column = std::exchange(position.line, *number);
    text = text.substr(0, colon);
  }
  position.file = text;
  return position;
}

}  // namespace

std::optional<std::uint64_t> parse_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

void LineTable::name_file(const std::string& number, std::string path) {
  paths_by_base_name_[base_name(path)] = path;
  paths_[number] = std::move(path);
}

LineTable::Frame LineTable::add(const SourcePosition& position, Frame caller) {
  const auto [entry, is_new] = known_.try_emplace({position, caller}, frames_.size());
  if (is_new) frames_.emplace_back(position, caller);
  return latest_[position] = entry->second;
}

LineTable::Frame LineTable::latest(const SourcePosition& position) const {
  const auto entry = latest_.find(position);
  return entry == latest_.end() ? no_frame : entry->second;
}

LineTable::Frame LineTable::add_callers(std::string_view comment) {
  constexpr std::string_view opener = " @[ ";
  comment = comment.substr(0, comment.find_last_not_of(" ]") + 1);
  Frame caller = no_frame;
  for (auto at = comment.rfind(opener); at != std::string_view::npos; at = comment.rfind(opener)) {
    caller = add(parse_position(comment.substr(at + opener.size())), caller);
    comment = comment.substr(0, at);
  }
  return caller;
}

// clang's comments give paths from a folder that they do not name.
std::string LineTable::path_of(const std::string& file) const {
  if (parse_number(file)) return paths_.contains(file) ? paths_.at(file) : "";
  const auto entry = paths_by_base_name_.find(base_name(file));
  return entry != paths_by_base_name_.end() && entry->second.ends_with(file) ? entry->second : file;
}

LineTable::Resolution LineTable::resolve_with_owners() const {
  // The line that calls atomicAdd says more than the line of CUDA's header that defines it.
  std::map<std::string, bool> own_files;
  const auto is_own = [&](const std::string& file) {
    const auto [entry, is_new] = own_files.try_emplace(file);
    if (is_new) entry->second = !is_toolchain_header(file, path_of("1"));
    return entry->second;
  };
  std::vector<SourcePosition> chosen(frames_.size());
  std::vector<bool> is_users(frames_.size());
  for (Frame frame = 1; frame < frames_.size(); ++frame) {
    auto [position, caller] = frames_[frame];  // A caller always comes before its callee.
    position.file = path_of(position.file);
    if (position.file.empty()) position.line = 0;
    const bool own = position.line != 0 && is_own(position.file);
    is_users[frame] = own || is_users[caller];
    const bool defer = !own && (is_users[caller] || position.line == 0);
    chosen[frame] = defer ? chosen[caller] : position;
  }
  std::set<std::string> users_files;
  for (const auto& [file, own] : own_files) {
    if (own) users_files.insert(file);
  }
  return {std::move(chosen), std::move(is_users), std::move(users_files)};
}

}  // namespace samebrot::ptx
