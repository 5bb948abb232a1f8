// samebrot info: this build and machine, or a file's scene and digest.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <thread>

#include "cli/build_info.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/paths.hpp"
#include "cli/progress.hpp"
#include "cli/render_flags.hpp"
#include "cluster/network.hpp"
#include "image/digest.hpp"
#include "image/png_reader.hpp"
#include "samebrot/machine.hpp"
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

std::string digest_of(const fs::path& png) {
  PngReader reader(png);
  Digest digest;
  ProgressBar bar;
  for (std::uint32_t row = 0; row < reader.header().height; ++row) {
    digest.update(reader.next_row());
    bar.show((row + 1.0) / reader.header().height);
  }
  return digest.hex();
}

/// As text, it is itself a scene file. A PNG from elsewhere has a digest but may have no scene.
std::string describe_file(const fs::path& file, bool as_json) {
  Json fields{{"file", path_to_utf8(file)}, {"digest", nullptr}, {"scene", nullptr}};
  std::string text;
  if (is_png(file)) {
    const PngHeader header = read_png_header(file);
    const std::string digest = digest_of(file);
    text = fmt::format("# {}x{} pixels, digest {}\n", header.width, header.height, digest);
    fields.update({{"digest", digest}, {"width", header.width}, {"height", header.height}});
  }
  try {
    const std::string scene = to_toml(load_scene_and_warn(file));
    text += scene;
    fields["scene"] = scene;
  } catch (const PngWithoutScene& error) {
    print_notice(error.what());
  }
  return as_json ? json_text(fields) : text;
}

ExitStatus run(const InfoOptions& options) {
  if (options.file) {
    print(describe_file(*options.file, options.json));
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
  parser.group("Kit");
  add_path(parser, "FILE", options->file, "A scene file in any known format, or a PNG");
  parser.add_flag("--json", options->json, "Report as JSON");
  return {&parser, [options] { return run(*options); }};
}

}  // namespace samebrot::cli
