// samebrot info: this build and machine, or a file's scene and digest.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <string>
#include <thread>

#include "cli/build_info.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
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

JsonList architectures() {
  const std::vector<std::string_view> names = split_list(build::architectures, 1000);
  return {names.begin(), names.end()};
}

std::string machine_json(const GpuSurvey& survey) {
  JsonFields fields{{"/version", build::version},
                    {"/recipe", std::uint64_t{Scene{}.recipe}},
                    {"/system", build::system},
                    {"/compiler", build::compiler},
                    {"/cuda_compiler", text_or_null(build::cuda_compiler)},
                    {"/toolkit", text_or_null(build::toolkit)},
                    {"/architectures", architectures()},
                    {"/mpi", text_or_null(cluster::mpi_library())},
                    {"/threads", std::uint64_t{std::thread::hardware_concurrency()}},
                    {"/simd", cpu_instruction_sets()},
                    {"/driver", text_or_null(survey.driver)},
                    {"/gpu_problem", text_or_null(survey.problem)},
                    {"/gpus", JsonList{}}};
  std::size_t index = 0;
  for (const Gpu& gpu : survey.gpus) {
    add_fields(fields, fmt::format("/gpus/{}", index++),
               {{"/name", gpu.name},
                {"/architecture", fmt::format("sm_{}", gpu.architecture)},
                {"/multiprocessors", static_cast<std::uint64_t>(gpu.multiprocessors)},
                {"/memory_bytes", gpu.memory_bytes}});
  }
  return to_json(fields);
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
  JsonFields fields{{"/file", path_to_utf8(file)}, {"/digest", nullptr}, {"/scene", nullptr}};
  std::string text;
  if (is_png(file)) {
    const PngHeader header = read_png_header(file);
    const std::string digest = digest_of(file);
    text = fmt::format("# {}x{} pixels, digest {}\n", header.width, header.height, digest);
    add_fields(fields, "",
               {{"/digest", digest},
                {"/width", std::uint64_t{header.width}},
                {"/height", std::uint64_t{header.height}}});
  }
  try {
    const std::string scene = to_toml(load_scene_and_warn(file));
    text += scene;
    fields.emplace_back("/scene", scene);
  } catch (const PngWithoutScene& error) {
    print_notice(error.what());
  }
  return as_json ? to_json(fields) : text;
}

ExitStatus run(const Arguments& arguments) {
  const bool as_json = arguments.has("--json");
  if (arguments.has("FILE")) {
    print(describe_file(arguments.path("FILE"), as_json));
  } else {
    print(as_json ? machine_json(survey_gpus()) : machine_text(survey_gpus()));
  }
  return ExitStatus::done;
}

}  // namespace

Command info_command() {
  return {"info",
          "Describe this build and machine, or print a file's scene and digest",
          {{"FILE", "", "A scene file in any known format, or a PNG"},
           {"--json", "", "Report as JSON"}},
          run};
}

}  // namespace samebrot::cli
