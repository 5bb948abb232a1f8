// samebrot find: the minibrot of lowest period in a view.
#include <fmt/format.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/render_flags.hpp"
#include "find/minibrot.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

Minibrot search_view(const Scene& scene) {
  ProgressBar bar;
  return find_minibrot(scene, {&catch_interrupts(), bar.stages()});
}

ExitStatus run(const RenderFlags& flags) {
  ChosenScene chosen = scene_from(flags);
  fit_showing_progress(chosen.scene, {.iterations = chosen.fit.iterations});
  Minibrot found = search_view(chosen.scene);
  if (found.period == 0) {
    print_notice(found.why_none);
    Json fields;
    for (const char* key : {"period", "re", "im", "zoom", "scene"}) fields[key] = nullptr;
    if (flags.json) print(json_text(fields));
    return ExitStatus::different;
  }
  Scene& scene = found.scene;
  fit_showing_progress(scene, chosen.fit);
  const std::string text = to_toml(scene);
  print(flags.json ? json_text({{"period", found.period},
                                {"re", scene.re},
                                {"im", scene.im},
                                {"zoom", scene.zoom},
                                {"scene", text}})
                   : fmt::format("# A minibrot of period {}\n{}", found.period, text));
  return ExitStatus::done;
}

}  // namespace

Command add_find(CLI::App& program) {
  const auto flags = std::make_shared<RenderFlags>();
  CLI::App& parser = *program.add_subcommand(
      "find", "Print a scene that frames the view's lowest-period minibrot");
  parser.group("Renderer")
      ->footer(
          "Example:\n"
          "  samebrot find a.png --at 1210,340 --zoom-by 20 > minibrot.toml\n"
          "  samebrot render minibrot.toml -o b.png");
  add_path(parser, "SCENE", flags->scene_file,
           "The view: a scene file, or a PNG that holds one; flags override it");
  add_scene_flags(parser, *flags);
  parser.add_flag("--json", flags->json, "Report as JSON");
  return {&parser, [flags] { return run(*flags); }};
}

}  // namespace samebrot::cli
