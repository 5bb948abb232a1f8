// The program: finds the command, runs it, and turns what it throws into a line and a status.
#include <exception>
#include <new>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "cli/process.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cli {
namespace {

ExitStatus run(int argc, char** argv) {
  try {
    const std::vector<Command> commands{audit_command()};
    const auto invocation = parse_command_line(commands, start_process(argc, argv));
    return invocation ? invocation->command->run(invocation->arguments) : ExitStatus::done;
  } catch (const Cancelled& error) {
    print_notice(error.what());
    exit_interrupted();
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

int main(int argc, char** argv) { return static_cast<int>(samebrot::cli::run(argc, argv)); }
