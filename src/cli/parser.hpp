// From the words of a command line to a command and its arguments.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace samebrot::cli {

struct Invocation {
  const Command* command = nullptr;
  Arguments arguments;
};

/// `words` leaves out the program's name. Returns nothing if they asked for help or the version,
/// which it prints, and throws InputError if they are wrong.
std::optional<Invocation> parse_command_line(std::span<const Command> commands,
                                             const std::vector<std::string>& words);

}  // namespace samebrot::cli
