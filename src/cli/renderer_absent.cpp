// The renderer's commands in a build without it: left out of the help, and each says why.
#include <string>

#include "cli/command.hpp"
#include "cli/renderer.hpp"
#include "samebrot/error.hpp"

namespace samebrot::cli {
namespace {

Command add_absent(CLI::App& program, const std::string& name) {
  CLI::App* const parser = program.add_subcommand(name)->group("")->prefix_command();
  parser->set_help_flag();
  return {parser, [name]() -> ExitStatus {
            throw InputError(name + " needs the renderer: build with -DSAMEBROT_RENDERER=ON");
          }};
}

}  // namespace

Command add_compare(CLI::App& program) { return add_absent(program, "compare"); }
Command add_find(CLI::App& program) { return add_absent(program, "find"); }
Command add_info(CLI::App& program) { return add_absent(program, "info"); }
Command add_render(CLI::App& program) { return add_absent(program, "render"); }
Command add_zoom(CLI::App& program) { return add_absent(program, "zoom"); }

void leave_job(int /*status*/) {}

}  // namespace samebrot::cli
