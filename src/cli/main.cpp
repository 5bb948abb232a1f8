// The program: finds the command, runs it, and turns what it throws into a line and a status.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "cli/renderer.hpp"
#include "samebrot/error.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

/// Newer releases of CLI11 would wrap an example as prose, which breaks the command.
template <class Formatter>
void keep_examples_whole([[maybe_unused]] Formatter& formatter) {
  if constexpr (requires { formatter.enable_footer_formatting(false); }) {
    formatter.enable_footer_formatting(false);
  }
}

/// `words` leaves out the program's name.
ExitStatus run_command(std::vector<std::string> words) {
  CLI::App program(
      "One set of CUDA sources, built by nvcc or by clang, gives the same bits.\n"
      "The kit checks that for your project; an exact Mandelbrot renderer shows it.",
      "samebrot");
  program.allow_windows_style_options(false)->require_subcommand(0, 1);
  program.set_version_flag("--version", "samebrot " SAMEBROT_VERSION);
  keep_examples_whole(*program.get_formatter());
  program.option_defaults()->take_last()->disable_flag_override();
  const std::vector<Command> commands{
      add_audit(program),   add_compare(program), add_crosscheck(program),
      add_emulate(program), add_find(program),    add_flags(program),
      add_info(program),    add_render(program),  add_zoom(program)};
  for (const Command& command : commands) {
    const auto dashes = std::ranges::find(words, "--");
    if (command.passed_on && dashes != words.end() && command.parser->check_name(words.front())) {
      command.passed_on->assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
  }
  try {
    program.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion& version) {
    print(std::string(version.what()) + '\n');
    return ExitStatus::done;
  } catch (const CLI::Success&) {
    print(program.help());
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
  for (const Command& command : commands) {
    if (command.parser->parsed()) return command.run();
  }
  throw InputError("no command given: try `samebrot render -o picture.png`, or --help");
}

ExitStatus run(int argc, char** argv, std::optional<InterruptWatch>& watch) {
  try {
    watch.emplace();
    return run_command(start_process(argc, argv));
  } catch (const Cancelled&) {
    end_interrupted();
  } catch (const InputError& error) {
    print_notice(error.what());
    return ExitStatus::bad_input;
  } catch (const std::bad_alloc&) {
    print_notice("out of memory");
  } catch (const std::exception& error) {
    print_notice(error.what());
  }
  return ExitStatus::machine_failed;
}

}  // namespace
}  // namespace samebrot::cli

int main(int argc, char** argv) {
  std::optional<samebrot::cli::InterruptWatch> watch;
  const int status = static_cast<int>(samebrot::cli::run(argc, argv, watch));
  samebrot::cli::leave_job(status);
  std::fflush(nullptr);
  watch.reset();
  // Every file is closed by now, and the system frees a GPU faster than CUDA's exit handlers do.
  std::_Exit(status);
}
