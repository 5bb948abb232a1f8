// The renderer's commands in a build without it.
#include "cli/absent.hpp"
#include "cli/renderer.hpp"

namespace samebrot::cli {

constexpr const char* renderer = "the renderer: build with -DSAMEBROT_RENDERER=ON";

Command add_compare(CLI::App& program) { return add_absent(program, "compare", renderer); }
Command add_find(CLI::App& program) { return add_absent(program, "find", renderer); }
Command add_info(CLI::App& program) { return add_absent(program, "info", renderer); }
Command add_render(CLI::App& program) { return add_absent(program, "render", renderer); }
Command add_zoom(CLI::App& program) { return add_absent(program, "zoom", renderer); }

void leave_job(int /*status*/) {}

}  // namespace samebrot::cli
