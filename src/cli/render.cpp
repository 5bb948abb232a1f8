// samebrot render: one picture.
#include <fmt/format.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/launch.hpp"
#include "cli/paths.hpp"
#include "cli/plain_warning.hpp"
#include "cli/progress.hpp"
#include "cli/render_flags.hpp"
#include "cli/tally.hpp"
#include "cluster/job.hpp"
#include "cluster/share.hpp"
#include "image/png_reader.hpp"
#include "samebrot/output.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

struct PictureOptions {
  RenderFlags flags;
  OutputPaths paths;
};

void protect_inputs(const std::vector<std::filesystem::path>& inputs,
                    const PictureOptions& options) {
  const auto& [flags, paths] = options;
  for (const std::filesystem::path& input : inputs) {
    // A picture may replace the picture that it repeats.
    if (input != flags.scene_file || !is_png(input)) protect(input, "--output", paths.png);
    protect(input, "--counts", paths.counts);
  }
}

WrittenImage render_files(const Scene& scene, const OutputPaths& paths, RenderOptions options,
                          const std::optional<cluster::Member>& member, Tally& tally) {
  ProgressBar bar;
  options.cancel = &catch_interrupts();
  options.counts = !paths.counts.empty();
  if (member) {
    ImageWriter writer(scene, paths, options.threads);
    cluster::share_image(*member, options, scene, writer, tally.observer(bar));
    std::string digest = writer.finish();
    return {std::move(digest), {}, writer.seconds()};
  }
  options.progress = [&](double fraction) { bar.show(fraction); };
  bar.follow(options);
  WrittenImage written = write_image(scene, paths, lasting_renderer(options));
  tally.add(written.report);
  return written;
}

ExitStatus run(const PictureOptions& options) {
  const auto& [flags, paths] = options;
  Tally tally;
  Launch launch(flags.no_mpi);
  const std::optional<cluster::Member>& member = launch.member();
  if (member && member->rank != 0) {
    cluster::serve(*member, flags.options);
    return ExitStatus::done;
  }
  auto [scene, files_read, fit] = scene_from(flags);
  protect_inputs(files_read, options);
  launch.claim({paths.png, paths.counts});
  const std::vector<std::string> warnings = warnings_for(scene);
  for (const std::string& warning : warnings) print_notice("warning: " + warning);
  fit_showing_progress(scene, fit);
  const WrittenImage written = render_files(scene, paths, flags.options, member, tally);

  tally.warn_of_fallback();
  if (warnings.empty()) warn_of_plain_picture(tally, scene, fit);
  const RenderReport& report = tally.any_report();
  if (flags.json) {
    Json fields{{"output", path_to_utf8(paths.png)},
                {"counts", text_or_null(path_to_utf8(paths.counts))},
                {"digest", written.digest},
                {"color_density", report.color_density},
                {"color_offset", report.color_offset}};
    fields.update(tally.fields(scene));
    fields["seconds"]["write"] = written.write_seconds;
    print(json_text(fields));
  } else {
    const std::string numbers =
        fmt::format("{} iterations, colour density {:.6g}{}", scene.iterations,
                    report.color_density, !scene.color_density || fit.colors ? " (fitted)" : "");
    print(fmt::format("{}: {}x{} in {:.2f} s, {}\n{}{}\ndigest {}\n", path_to_utf8(paths.png),
                      scene.width, scene.height, tally.seconds(), tally.summary(scene),
                      tally.rank_lines("band"), numbers, written.digest));
  }
  return ExitStatus::done;
}

}  // namespace

Command add_render(CLI::App& program) {
  const auto options = std::make_shared<PictureOptions>();
  CLI::App& parser = *program.add_subcommand("render", "Render one picture");
  parser.group("Renderer")
      ->footer(
          "Examples:\n"
          "  samebrot render --center -0.7436,0.1318 --zoom 3000 -o a.png\n"
          "  samebrot render a.png --at 1210,340 --zoom-by 20 --iterations auto -o a.png\n"
          "  samebrot render a.png --size 7680x4320 --samples 3 -o poster.png");
  add_path(parser, "SCENE", options->flags.scene_file,
           "A scene file, or a PNG that holds one; flags override it");
  add_output_path(parser, "-o,--output", options->paths.png, "The picture to write")->required();
  add_output_path(parser, "--counts", options->paths.counts,
                  "Also write each sample's escape count", ".npy");
  add_render_flags(parser, options->flags);
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
