// What a command of the program is. Each has a file of its own, with a struct of its options, which
// CLI11 fills, and a function that runs on that struct.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace samebrot::cli {

/// A command returns one of the first two, and throws InputError or MachineError for the next two.
enum class ExitStatus : std::uint8_t { done = 0, different = 1, bad_input = 2, machine_failed = 3 };

struct Command {
  const CLI::App* parser = nullptr;
  /// Owns the options that `parser` fills.
  std::function<ExitStatus()> run;
  /// If set, gets the words after "--" untouched. CLI11 would split "[a,b]", and end at "++".
  std::vector<std::string>* passed_on = nullptr;
};

// Each adds a subcommand to the program. main.cpp lists them.
Command add_audit(CLI::App& program);
Command add_compare(CLI::App& program);
Command add_crosscheck(CLI::App& program);
Command add_emulate(CLI::App& program);
Command add_find(CLI::App& program);
Command add_flags(CLI::App& program);
Command add_info(CLI::App& program);
Command add_render(CLI::App& program);
Command add_zoom(CLI::App& program);

}  // namespace samebrot::cli
