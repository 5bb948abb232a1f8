// A command that this program was built without: left out of the help, and it says why.
#pragma once

#include <string>

#include "cli/command.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cli {

inline Command add_absent(CLI::App& program, const std::string& name, const char* need) {
  CLI::App* const parser = program.add_subcommand(name)->group("")->prefix_command();
  parser->set_help_flag();
  return {parser, [name, need]() -> ExitStatus { throw InputError(name + " needs " + need); }};
}

}  // namespace samebrot::cli
