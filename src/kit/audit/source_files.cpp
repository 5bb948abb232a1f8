// Reads source files, and the comments that accept a finding.
#include "audit/source_files.hpp"

#include <filesystem>
#include <fstream>

#include "audit/words.hpp"
#include "ptx/toolchain_header.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

constexpr std::uintmax_t max_source_bytes = std::uintmax_t{64} << 20;

std::size_t comment_start(std::string_view line) {
  return std::min(line.find("//"), line.find("/*"));
}

std::set<Hazard> hazards_accepted_by(std::string_view line) {
  constexpr std::string_view opener = "samebrot-allow(";
  const std::size_t start = line.find(opener, comment_start(line));
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + opener.size());
  std::string names(line.substr(0, line.find(')')));
  std::erase(names, ' ');
  return parse_hazards(names);
}

}  // namespace

const SourceFiles::File& SourceFiles::read(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  File& file = entry->second;
  if (!is_new) return file;
  const std::filesystem::path found = ptx::locate_source(path, neighbour_);
  std::error_code error;  // Anything but a regular file is one.
  const std::uintmax_t size = std::filesystem::file_size(found, error);
  if (error || size > max_source_bytes) return file;
  file.text.resize(size);
  std::ifstream input(found, std::ios::binary);
  input.read(file.text.data(), static_cast<std::streamsize>(size));
  file.text.resize(static_cast<std::size_t>(input.gcount()));
  file.lines = split(file.text, '\n');
  return file;
}

std::string_view SourceFiles::line(const std::string& path, std::uint64_t number) {
  const std::vector<std::string_view>& lines = read(path).lines;
  return number >= 1 && number <= lines.size() ? lines[number - 1] : std::string_view();
}

bool SourceFiles::accepts(const std::string& path, std::uint64_t number, Hazard hazard) {
  const auto accepted_on = [&](std::uint64_t comment_line) {
    try {
      return hazards_accepted_by(line(path, comment_line)).contains(hazard);
    } catch (const InputError& error) {
      throw InputError(path + ":" + std::to_string(comment_line) + ": " + error.what());
    }
  };
  const std::string_view before = line(path, number - 1);
  return accepted_on(number) ||
         (comment_start(before) == before.find_first_not_of(" \t") && accepted_on(number - 1));
}

}  // namespace samebrot::audit
