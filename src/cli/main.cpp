// The program: finds the command, runs it, and turns what it throws into a line and a status.
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <vector>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/parser.hpp"
#include "cluster/network.hpp"
#include "samebrot/error.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

ExitStatus run(int argc, char** argv) {
  try {
    const std::vector<Command> commands{render_command(), zoom_command(), compare_command(),
                                        info_command(), audit_command()};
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

int main(int argc, char** argv) {
  const int status = static_cast<int>(samebrot::cli::run(argc, argv));
  samebrot::cluster::leave_job(status);
  // Every file is closed by now, and the system frees a GPU faster than CUDA's exit handlers do.
  std::fflush(nullptr);
  std::_Exit(status);
}
