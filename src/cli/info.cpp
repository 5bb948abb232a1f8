// samebrot info: this build and machine, or a file's scene and digest.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "cli/build_info.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cluster/network.hpp"
#include "image/identity.hpp"
#include "image/picture_file.hpp"
#include "samebrot/machine.hpp"
#include "scene/load.hpp"
#include "scene/par_file.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

namespace fs = std::filesystem;

struct InfoOptions {
  std::optional<fs::path> file;
  bool json = false;
};

std::vector<std::string> architectures() {
  const std::vector<std::string_view> names = split_list(build::architectures, 1000);
  return {names.begin(), names.end()};
}

std::string machine_json(const GpuSurvey& survey) {
  Json gpus = Json::array();
  for (const Gpu& gpu : survey.gpus) {
    gpus.push_back({{"name", gpu.name},
                    {"architecture", fmt::format("sm_{}", gpu.architecture)},
                    {"multiprocessors", gpu.multiprocessors},
                    {"memory_bytes", gpu.memory_bytes}});
  }
  return json_text({{"version", build::version},
                    {"recipe", Scene{}.recipe},
                    {"system", build::system},
                    {"compiler", build::compiler},
                    {"cuda_compiler", text_or_null(build::cuda_compiler)},
                    {"toolkit", text_or_null(build::toolkit)},
                    {"architectures", architectures()},
                    {"mpi", text_or_null(cluster::mpi_library())},
                    {"threads", std::thread::hardware_concurrency()},
                    {"simd", cpu_instruction_sets()},
                    {"driver", text_or_null(survey.driver)},
                    {"gpu_problem", text_or_null(survey.problem)},
                    {"gpus", gpus}});
}

std::string machine_text(const GpuSurvey& survey) {
  std::string text = fmt::format("samebrot {}, recipe {}\n", build::version, Scene{}.recipe);
  const auto line = [&](std::string_view label, std::string_view value) {
    text += fmt::format("{:<15}{}\n", label, value.empty() ? "none" : value);
  };
  line("system", build::system);
  line("C++ compiler", build::compiler);
  line("CUDA compiler", build::cuda_compiler);
  line("CUDA toolkit", build::toolkit);
  line("architectures", fmt::format("{}", fmt::join(architectures(), ", ")));
  line("MPI", cluster::mpi_library());
  line("CPU", fmt::format("{} threads; {}", std::thread::hardware_concurrency(),
                          fmt::join(cpu_instruction_sets(), ", ")));
  line("driver", survey.driver.empty() ? "" : "for CUDA " + survey.driver);
  if (survey.gpus.empty()) line("GPU", "none: " + survey.problem);
  std::size_t index = 0;
  for (const Gpu& gpu : survey.gpus) {
    line(fmt::format("GPU {}", index++),
         fmt::format("{}, sm_{}, {} multiprocessors, {} MiB", gpu.name, gpu.architecture,
                     gpu.multiprocessors, gpu.memory_bytes >> 20));
  }
  return text;
}

/// The lines are comments, so that they can stand in a scene file.
std::string describe_pixels(FrameReader& picture, Json& fields) {
  ProgressBar bar;
  const auto [size, frames, digest, identity] =
      hash_picture(picture, [&](double fraction) { bar.show(fraction); });
  bar.clear();
  if (const std::uint64_t bytes = picture.surplus().bytes; bytes != 0) {
    print_notice(fmt::format("warning: neither hash covers the {} bytes after the pixels", bytes));
  }
  fields.update({{"digest", digest},
                 {"width", size.width},
                 {"height", size.height},
                 {"frames", frames},
                 {"identity", identity}});
  return fmt::format(
      "# {}x{} pixels, digest {}\n"
      "# {} frame{}, identity {}\n"
      "# Equal identities mean the same picture. Equal digests do not: they leave out\n"
      "# the shape, alpha, steps finer than 8 bits, and every frame after the first.\n",
      size.width, size.height, digest, frames, frames == 1 ? "" : "s", identity);
}

std::string describe_scene(const LoadedScene& loaded, Json& fields) {
  for (const std::string& warning : loaded.warnings) print_notice("warning: " + warning);
  std::string scene = to_toml(loaded.scene);
  fields["scene"] = scene;
  return scene;
}

/// The text is itself a scene file. A picture from elsewhere may have no scene.
std::string describe_file(const fs::path& file, Json& fields) {
  fields = {{"file", path_to_utf8(file)}, {"digest", nullptr}, {"scene", nullptr}};
  std::vector<fs::path> files_read;
  const EntryPath path = split_entry_path(file);
  InputFile input(path.file);
  if (!path.entry.empty() || !is_picture(input)) {
    return describe_scene(load_scene(std::move(input), path, files_read), fields);
  }
  PictureFile picture(std::move(input), PngReader::Texts::keep);
  std::string text = describe_pixels(picture.frames(), fields);
  try {
    if (const PngNotes* notes = picture.png_notes()) {
      text += describe_scene(load_scene(*notes, file, files_read), fields);
    }
  } catch (const PngWithoutScene& error) {
    print_notice(error.what());
  }
  return text;
}

ExitStatus run(const InfoOptions& options) {
  if (options.file) {
    Json fields;
    const std::string text = describe_file(*options.file, fields);
    print(options.json ? json_text(fields) : text);
  } else {
    print(options.json ? machine_json(survey_gpus()) : machine_text(survey_gpus()));
  }
  return ExitStatus::done;
}

}  // namespace

Command add_info(CLI::App& program) {
  const auto options = std::make_shared<InfoOptions>();
  CLI::App& parser = *program.add_subcommand(
      "info", "Describe this build and machine, or print a file's scene and digest");
  parser.group("Kit")->footer(
      "Examples:\n"
      "  samebrot info\n"
      "  samebrot info location.kfr > location.toml");
  add_path(parser, "FILE", options->file, "A scene file in any known format, or a picture");
  parser.add_flag("--json", options->json, "Report as JSON");
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
