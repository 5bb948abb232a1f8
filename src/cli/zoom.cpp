// samebrot zoom: the frames of a film, into a folder or down a pipe.
#include <fmt/format.h>

#include <cstdio>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/launch.hpp"
#include "cli/output_names.hpp"
#include "cli/paths.hpp"
#include "cli/plain_warning.hpp"
#include "cli/progress.hpp"
#include "cli/render_flags.hpp"
#include "cli/tally.hpp"
#include "cluster/job.hpp"
#include "cluster/launcher.hpp"
#include "cluster/share.hpp"
#include "film/shoot.hpp"
#include "scene/decimal.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

struct ZoomOptions {
  RenderFlags flags;
  std::string output;
  /// As text, since their grammar is the scene's: 1e3 is a whole number.
  std::string frames;
  std::string from = "1";
};

struct ChosenFilm {
  Film film;
  FitRequest fit;
};

ChosenFilm film_from(const ZoomOptions& options) {
  const auto frames = static_cast<std::uint32_t>(
      parse_whole(options.frames, "frames", "1", std::to_string(max_film_frames)));
  Scene first;
  try {
    set_scene_value(first, "zoom", options.from);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--from is not a valid {}", error.what()));
  }
  const ChosenScene chosen = scene_from(options.flags);
  return {plan_film(chosen.scene, first.zoom, frames), chosen.fit};
}

/// Returns whether it had a warning.
bool warn_of_either_end(const Film& film) {
  auto warnings = warnings_for(film.frame(film.frames - 1));
  if (warnings.empty()) warnings = warnings_for(film.frame(0));
  for (const std::string& warning : warnings) print_notice("warning: " + warning);
  return !warnings.empty();
}

/// Without a folder, the frames go to standard output.
void shoot(const Film& film, const std::optional<FilmFolder>& folder, RenderOptions options,
           const std::optional<cluster::Member>& member, Tally& tally) {
  ProgressBar bar;
  options.cancel = &catch_interrupts();
  if (member && folder) {
    cluster::share_film(*member, options, film, *folder, tally.observer(bar));
    return;
  }
  if (member) {
    cluster::share_stream(*member, options, film, print_bytes, tally.observer(bar));
    return;
  }
  const std::uint64_t frames = folder ? folder->missing().size() : film.frames;
  if (frames == 0) return;
  options.expected_scenes = frames;
  options.progress = [&](double fraction) {
    bar.show((static_cast<double>(tally.tasks()) + fraction) / static_cast<double>(frames));
  };
  bar.follow(options);
  const FrameObserver count = [&](const RenderReport& report) { tally.add(report); };
  if (folder) {
    shoot_to_folder(film, *folder, lasting_renderer(options), count);
  } else {
    shoot_to_stream(film, print_bytes, lasting_renderer(options), count);
  }
}

std::string report(const std::string& output, const Film& film, const Tally& tally, bool as_json) {
  const std::uint64_t made = tally.tasks();
  const double rate = static_cast<double>(made) / tally.seconds();
  if (as_json) {
    Json fields{{"output", output},
                {"frames", film.frames},
                {"rendered", made},
                {"kept", film.frames - made},
                {"frames_per_second", rate}};
    fields.update(tally.fields(film.scene));
    return json_text(fields);
  }
  if (made == 0) return fmt::format("{}: all {} frames were there already\n", output, film.frames);
  const std::string kept = made == film.frames ? "" : fmt::format(", kept {}", film.frames - made);
  return fmt::format("{}: made {} of {} frames{}, {}x{}, in {:.2f} s ({:.1f} frames/s), {}\n{}",
                     output, made, film.frames, kept, film.scene.width, film.scene.height,
                     tally.seconds(), rate, tally.summary(film.scene), tally.rank_lines("frame"));
}

ExitStatus run(const ZoomOptions& options) {
  const RenderFlags& flags = options.flags;
  Tally tally;
  Launch launch(flags.no_mpi);
  const std::optional<cluster::Member>& member = launch.member();
  if (member && member->rank != 0) {
    cluster::serve(*member, flags.options);
    return ExitStatus::done;
  }
  const std::string& output = options.output;
  if (output.empty()) throw InputError("--output needs a file's name, not ''");
  // A launcher makes standard output look like a terminal, wherever it leads.
  if (output == "-" && !cluster::launched() && is_terminal(stdout)) {
    throw InputError(
        "-o - would fill the terminal with frames: pipe it to ffmpeg, as --help shows");
  }
  auto [film, fit] = film_from(options);
  std::optional<FilmFolder> folder;
  if (output == "-") {
    leave_standard_output_to_a_file();
    launch.claim({});
    fit_showing_progress(film, fit);
  } else {
    const std::filesystem::path path = path_from_utf8(output);
    check_film_folder_name(path);
    // The claim is a file in the folder. FilmFolder reports a failure to make that.
    std::error_code ignored;
    std::filesystem::create_directories(path, ignored);
    launch.claim({path / ""});
    fit_showing_progress(film, fit);
    folder.emplace(path, film);
  }
  const bool warned = warn_of_either_end(film);
  shoot(film, folder, flags.options, member, tally);

  tally.warn_of_fallback();
  if (!warned) warn_of_plain_frames(tally, film.scene, fit);
  print(report(output, film, tally, flags.json));
  return ExitStatus::done;
}

}  // namespace

Command add_zoom(CLI::App& program) {
  const auto options = std::make_shared<ZoomOptions>();
  CLI::App& parser =
      *program.add_subcommand("zoom", "Render the frames of a zoom film, or resume one");
  parser.group("Renderer")
      ->footer(
          "Examples:\n"
          "  samebrot zoom scene.toml -o frames --frames 1800 --color-density fit\n"
          "  samebrot zoom scene.toml -o - --frames 1800 | ffmpeg -f ppm_pipe -framerate 60 -i - "
          "\\\n"
          "    -vf scale=out_color_matrix=bt709,format=yuv420p,"
          "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709 film.mp4");
  add_path(parser, "SCENE", options->flags.scene_file,
           "The last frame: a scene file, or a PNG that holds one");
  parser
      .add_option("-o,--output", options->output, "Where the frames go; - streams them for ffmpeg")
      ->type_name("FOLDER")
      ->required();
  parser.add_option("--frames", options->frames, "How many frames")->type_name("N")->required();
  parser.add_option("--from", options->from, "The first frame's zoom (default: 1)")->type_name("Z");
  add_render_flags(parser, options->flags);
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
