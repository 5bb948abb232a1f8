// The one translation unit that compiles CLI11.
#include "cli/parser.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "cli/console.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cli {
namespace {

void declare(CLI::App& app, const Parameter& parameter) {
  const bool positional = !parameter.names.starts_with('-');
  if (!positional && parameter.value_name.empty()) {
    app.add_flag(parameter.names)->description(parameter.help)->disable_flag_override();
    return;
  }
  CLI::Option* option = app.add_option(parameter.names)->description(parameter.help);
  option->type_name(parameter.value_name)->required(parameter.required);
  if (parameter.repeats) {
    option->expected(1, -1)->allow_extra_args();
  } else if (!positional) {
    option->take_last();
  }
}

Arguments collect(const CLI::App& app, const Command& command) {
  Arguments arguments;
  for (const Parameter& parameter : command.parameters) {
    const std::string name = parameter.names.substr(parameter.names.rfind(',') + 1);
    const CLI::Option* option = app.get_option(name);
    if (option->count() != 0) arguments.set(name, option->results());
  }
  return arguments;
}

}  // namespace

std::optional<Invocation> parse_command_line(std::span<const Command> commands,
                                             const std::vector<std::string>& words) {
  CLI::App app("A Mandelbrot renderer whose pixels are the same from every build", "samebrot");
  app.allow_windows_style_options(false)->require_subcommand(0, 1);
  app.set_version_flag("--version", "samebrot " SAMEBROT_VERSION);
  for (const Command& command : commands) {
    CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
    for (const Parameter& parameter : command.parameters) declare(*subcommand, parameter);
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return std::nullopt;
  } catch (const CLI::Success&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  for (const Command& command : commands) {
    const CLI::App* subcommand = app.get_subcommand(command.name);
    if (subcommand->parsed()) return Invocation{&command, collect(*subcommand, command)};
  }
  throw InputError("no command given: try `samebrot render -o picture.png`, or --help");
}

}  // namespace samebrot::cli
