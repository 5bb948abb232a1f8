// Reading a command's arguments as text and paths.
#include "cli/command.hpp"

#include <fmt/core.h>

#include <utility>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::cli {

void Arguments::set(const std::string& name, std::vector<std::string> values) {
  values_[name] = std::move(values);
}

bool Arguments::has(std::string_view name) const { return values_.contains(name); }

std::optional<std::string> Arguments::text(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) return std::nullopt;
  return found->second.back();
}

std::filesystem::path Arguments::path(std::string_view name) const {
  return path_from_utf8(text(name).value_or(""));
}

std::vector<std::filesystem::path> Arguments::paths(std::string_view name) const {
  std::vector<std::filesystem::path> paths;
  if (const auto found = values_.find(name); found != values_.end()) {
    for (const std::string& value : found->second) paths.push_back(path_from_utf8(value));
  }
  return paths;
}

std::filesystem::path Arguments::output_path(std::string_view name) const {
  if (const auto value = text(name); value == "" || value == "-") {
    throw InputError(fmt::format("{} needs a file's name, not '{}'", name, *value));
  }
  return path(name);
}

void Arguments::protect(std::string_view input, std::string_view output) const {
  std::error_code ignored;
  if (std::filesystem::equivalent(path(input), path(output), ignored)) {
    throw InputError(fmt::format("{} would replace {}", output, path_to_utf8(path(input))));
  }
}

}  // namespace samebrot::cli
