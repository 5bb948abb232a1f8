// samebrot render: one picture.
#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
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

OutputPaths paths_from(const Arguments& arguments) {
  // A picture may replace the picture that it repeats.
  if (!is_png(arguments.path("SCENE"))) arguments.protect("SCENE", "--output");
  arguments.protect("SCENE", "--counts");
  arguments.protect("--palette", "--output");
  arguments.protect("--palette", "--counts");
  return {arguments.output_path("--output"), arguments.output_path("--counts")};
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
  WrittenImage written = write_image(scene, paths, lasting_renderer(options));
  tally.add(written.report);
  return written;
}

ExitStatus run(const Arguments& arguments) {
  Tally tally;
  const std::optional<cluster::Member> member = member_from(arguments);
  if (member && member->rank != 0) {
    cluster::serve(*member, options_from(arguments));
    return ExitStatus::done;
  }
  const Scene scene = scene_from(arguments);
  const OutputPaths paths = paths_from(arguments);
  const WrittenImage written = render_files(scene, paths, options_from(arguments), member, tally);

  tally.warn_of_fallback();
  if (arguments.has("--json")) {
    JsonFields fields{{"/output", path_to_utf8(paths.png)},
                      {"/counts", text_or_null(path_to_utf8(paths.counts))},
                      {"/digest", written.digest}};
    add_fields(fields, "", tally.fields(scene));
    fields.emplace_back("/seconds/write", written.write_seconds);
    print(to_json(fields));
  } else {
    print(fmt::format("{}: {}x{} in {:.2f} s, {}\n{}digest {}\n", path_to_utf8(paths.png),
                      scene.width, scene.height, tally.seconds(), tally.summary(scene),
                      tally.rank_lines("band"), written.digest));
  }
  return ExitStatus::done;
}

}  // namespace

Command render_command() {
  return {"render", "Render one picture",
          with_render_flags({
              {"SCENE", "", "A scene file, or a PNG that holds one; flags override it"},
              {"-o,--output", "OUT.png", "The picture to write", true},
              {"--counts", "OUT.npy", "Also write each sample's escape count"},
          }),
          run};
}

}  // namespace samebrot::cli
