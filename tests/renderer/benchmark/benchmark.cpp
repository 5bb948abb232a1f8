// Times the renderer beside its baselines, and prints Markdown tables.
//
//   render_benchmark cuda|cpu direct|deep [SCENE_FOLDER]
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <thread>

#include "cpu/engine.hpp"
#include "cuda/engine.hpp"
#include "image/png_writer.hpp"
#include "plan/planner.hpp"
#include "samebrot/machine.hpp"
#include "support/stopwatch.hpp"
#include "textbook_run.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

template <class Function>
double median_of(int runs, const Function& seconds) {
  std::vector<double> times(static_cast<std::size_t>(runs));
  std::generate(times.begin(), times.end(), seconds);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// One plan on one back end, in a single band.
class Job {
 public:
  Job(Engine& engine, const Scene& scene, Skips skips = Skips::linear)
      : engine_(engine),
        rows_{0, scene.height},
        plan_(Planner(std::thread::hardware_concurrency(), skips).plan(scene, {}, planning)) {}

  Band run(RenderReport& report, bool counts) {
    engine_.reserve(*plan_, rows_.count, counts);
    Stopwatch watch;
    const Band band = engine_.render(plan_, rows_, {}, report);
    report.pixel_seconds = watch.lap();
    return band;
  }

  RenderReport timed() {
    RenderReport report;
    run(report, false);
    return report;
  }

  std::vector<std::uint64_t> counts() {
    RenderReport unused;
    const auto values = run(unused, true).counts;
    return {values.begin(), values.end()};
  }

  RenderReport planning;

 private:
  Engine& engine_;
  Rows rows_;
  std::shared_ptr<const Plan> plan_;
};

/// The iterations that the picture needs, however many were run or avoided.
template <class Counts>
double needed_iterations(const Counts& counts, std::uint64_t limit) {
  double sum = 0;
  for (const auto count : counts) sum += static_cast<double>(count == 0 ? limit : count);
  return sum;
}

Scene scene_for(const fs::path& folder, const std::string& name, bool gpu) {
  Scene scene = load_scene(folder / (name + ".toml")).scene;
  if (!gpu) {
    scene.width /= 3;
    scene.height /= 3;
  }
  return scene;
}

std::vector<std::unique_ptr<Engine>> engines_for(bool gpu) {
  std::vector<std::unique_ptr<Engine>> engines;
  if (gpu) {
    engines.push_back(start_cuda_engine(0));
    return engines;
  }
  for (const auto& simd : cpu_instruction_sets()) engines.push_back(start_cpu_engine(1, simd));
  for (unsigned threads = 2; threads <= std::thread::hardware_concurrency(); threads *= 2) {
    engines.push_back(start_cpu_engine(threads, ""));
  }
  return engines;
}

void benchmark_direct(const fs::path& folder, bool gpu) {
  const int runs = gpu ? 15 : 3;
  const auto engines = engines_for(gpu);
  fmt::print("| scene | device | ms | 10^9 iterations/s | textbook | ratio |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (const char* name : {"seahorse", "seahorse-single"}) {
    const Scene scene = scene_for(folder, name, gpu);
    textbook::Run run;
    const double textbook_seconds = median_of(gpu ? runs : 1, [&] {
      run = (gpu ? textbook::run_on_gpu : textbook::run_on_cpu)(textbook::view_of(scene),
                                                                scene.precision);
      return run.seconds;
    });
    const double baseline = needed_iterations(run.counts, scene.iterations) / textbook_seconds;
    const double iterations =
        needed_iterations(Job(*engines.front(), scene).counts(), scene.iterations);
    for (const auto& engine : engines) {
      Job job(*engine, scene);
      const double seconds = median_of(runs, [&] { return job.timed().kernel_seconds; });
      fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.3f} | {:.2f} |\n", name, engine->device_name(),
                 seconds * 1e3, iterations / seconds * 1e-9, baseline * 1e-9,
                 iterations / seconds / baseline);
    }
  }
}

double png_seconds(Job& job, const Scene& scene) {
  RenderReport unused;
  const Band band = job.run(unused, false);
  Stopwatch watch;
  PngWriter png([](ByteSpan) {}, {scene.width, scene.height, to_toml(scene)});
  png.write(band.rgb);
  png.finish();
  return watch.lap();
}

double percent_equal(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b) {
  double equal = 0;
  for (std::size_t index = 0; index < a.size(); ++index) equal += a[index] == b[index] ? 1 : 0;
  return 100 * equal / static_cast<double>(a.size());
}

/// A row of times for one scene. Each run plans afresh, so the tables' upload is counted.
void benchmark_deep_scene(Engine& engine, const std::string& name, const Scene& scene, int runs) {
  std::vector<RenderReport> reports;
  for (int run = 0; run < runs; ++run) {
    Job job(engine, scene);
    reports.push_back(job.planning);
    job.run(reports.back(), false);
  }
  const auto milliseconds = [&](double RenderReport::* phase) {
    return 1e3 *
           median_of(runs, [&, run = std::size_t{0}]() mutable { return reports[run++].*phase; });
  };
  const double orbit = milliseconds(&RenderReport::orbit_seconds);
  const double table = milliseconds(&RenderReport::table_seconds);
  const double pixels = milliseconds(&RenderReport::pixel_seconds);
  Job job(engine, scene);
  fmt::print("| {} | {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.1f} | {:.0f} ", name,
             to_string(scene.precision), job.planning.orbit_length, orbit, table, pixels,
             orbit + table + pixels, 1e3 * png_seconds(job, scene));

  // Plain perturbation takes every step, so it gets a picture of 1/64 of the area.
  constexpr int shrink = 8;
  Scene small = scene;
  small.width /= shrink;
  small.height /= shrink;
  const auto counts = Job(engine, small).counts();
  small.precision = Precision::double_precision;
  RenderReport plain;
  Job plain_job(engine, small, Skips::none);
  const auto plain_counts = plain_job.run(plain, true).counts;
  fmt::print("| {:.1f} | {:.2f} |\n", 1e3 * plain.pixel_seconds * shrink * shrink / pixels,
             percent_equal(counts, {plain_counts.begin(), plain_counts.end()}));
}

void benchmark_deep(const fs::path& folder, bool gpu) {
  const auto engine =
      gpu ? start_cuda_engine(0) : start_cpu_engine(std::thread::hardware_concurrency(), "");
  fmt::print("{}; times in ms\n\n", engine->device_name());
  fmt::print(
      "| scene | precision | orbit length | orbit | table | pixels | together | PNG "
      "| plain / pixels | % counts as plain |\n|---|---|---|---|---|---|---|---|---|---|\n");
  for (const auto precision : {Precision::double_precision, Precision::single_precision}) {
    for (const char* name : {"kf-1e14", "kf-5e113", "kf-4e533", "kf-1e1086"}) {
      Scene scene = scene_for(folder, name, gpu);
      scene.precision = precision;
      benchmark_deep_scene(*engine, name, scene, gpu ? 5 : 1);
    }
  }
}

}  // namespace
}  // namespace samebrot

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() < 2 || (words[0] != "cuda" && words[0] != "cpu") ||
      (words[1] != "direct" && words[1] != "deep")) {
    std::fputs("usage: render_benchmark cuda|cpu direct|deep [SCENE_FOLDER]\n", stderr);
    return 2;
  }
  const auto benchmark =
      words[1] == "direct" ? samebrot::benchmark_direct : samebrot::benchmark_deep;
  benchmark(words.size() > 2 ? words[2] : SAMEBROT_BENCHMARK_SCENES, words[0] == "cuda");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "render_benchmark: %s\n", error.what());
  return 3;
}
