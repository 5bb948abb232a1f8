// What a command of the program is. Each is plain data and a function, in a file of its own, so
// that the command-line parser is compiled only once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::cli {

/// A command returns one of the first two, and throws InputError or MachineError for the next two.
enum class ExitStatus : std::uint8_t { done = 0, different = 1, bad_input = 2, machine_failed = 3 };

struct Parameter {
  /// Such as "--json" or "-o,--output", or without dashes a positional one, such as "FILE".
  std::string names;
  /// What the help calls an option's value. An option without one is a flag.
  std::string value_name;
  std::string help;
  bool required = false;
  /// Whether a positional parameter takes all the remaining words.
  bool repeats = false;
};

/// What the user gave, as UTF-8, under the last of each parameter's names.
class Arguments {
 public:
  void set(const std::string& name, std::vector<std::string> values);

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// Empty if none was given.
  [[nodiscard]] std::filesystem::path path(std::string_view name) const;
  [[nodiscard]] std::vector<std::filesystem::path> paths(std::string_view name) const;

  /// As path(), but throws InputError for "-" or an empty name.
  [[nodiscard]] std::filesystem::path output_path(std::string_view name) const;
  /// Throws InputError if writing the `output` parameter's file would replace the `input` one's.
  void protect(std::string_view input, std::string_view output) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  ExitStatus (*run)(const Arguments&) = nullptr;
};

// main.cpp lists these.
Command audit_command();
Command compare_command();
Command info_command();
Command render_command();
Command zoom_command();

}  // namespace samebrot::cli
