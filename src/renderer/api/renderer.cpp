#include <algorithm>
#include <future>
#include <new>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>

#include "api/long_row.hpp"
#include "api/plain_watch.hpp"
#include "api/stall_watch.hpp"
#include "cpu/engine.hpp"
#include "cuda/engine.hpp"
#include "plan/coloring.hpp"
#include "plan/planner.hpp"
#include "samebrot/render.hpp"
#include "support/stopwatch.hpp"

namespace samebrot {
namespace {

constexpr double gpu_start_seconds = 0.3;

RenderOptions with_thread_count(RenderOptions options) {
  if (options.threads == 0) options.threads = std::max(1U, std::thread::hardware_concurrency());
  return options;
}

std::uint64_t row_samples(const Plan& plan) {
  return std::uint64_t{plan.grid.columns} * plan.samples;
}

template <class Work>
auto naming_lack_of_memory(const Work& work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw MachineError("out of memory: free some, or lower the iterations, width or samples");
  }
}

}  // namespace

class Renderer::State {
 public:
  explicit State(RenderOptions options)
      : options_(with_thread_count(std::move(options))),
        planner_(options_.threads),
        cpu_(start_cpu_engine(options_.threads, options_.simd)) {}

  [[nodiscard]] const RenderOptions& options() const { return options_; }

  void expect(const Scene& scene) {
    validate(scene);
    start_gpu_before_planning(scene);
    planner_.expect(scene, planning_monitor());
  }

  /// `counts` may be empty.
  RenderReport render(const Scene& scene, const BandSink& sink, Rows rows,
                      const CountSink& counts) {
    validate(scene);
    rows.first = std::min(rows.first, scene.height);
    rows.count = std::min(rows.count, scene.height - rows.first);

    start_gpu_before_planning(scene);

    RenderReport report;
    const auto plan = planner_.plan(scene, planning_monitor(), report);
    if (wants_gpu(scene, plan->seconds_per_sample)) begin_starting_gpu();

    Stopwatch watch;
    const bool long_rows = counts && row_samples(*plan) > most_held_counts();
    Engine& engine = long_rows ? ready_engine(*plan, 1, false, report)
                               : ready_engine(*plan, rows.count, options_.counts, report);
    report.device = engine.device_name();
    report.startup_seconds = watch.lap();

    PlainWatch plain;
    const auto deliver = [&](const Band& band) {
      plain.look_at(band.rgb);
      sink(band);
    };
    std::optional<LongRow> long_row;
    if (long_rows) long_row.emplace(engine, plan, most_held_counts());
    const std::uint32_t band_rows = long_rows ? 1 : band_height(engine, *plan, rows.count);
    for (std::uint32_t done = 0; done < rows.count; done += band_rows) {
      const Rows next{rows.first + done, std::min(band_rows, rows.count - done)};
      const Monitor monitor{options_.cancel, [&](double fraction) {
                              report_progress((done + fraction * next.count) / rows.count);
                            }};
      if (long_row) {
        deliver(long_row->render(next.first, counts, monitor, report));
      } else {
        watch.lap();
        Band band = engine.render(plan, next, monitor, report);
        report.pixel_seconds += watch.lap();
        if (counts) counts(std::exchange(band.counts, {}));
        deliver(band);
      }
      monitor.report(1);
    }
    report.plain_color = plain.color();
    return report;
  }

 private:
  using GpuStart = std::shared_future<std::unique_ptr<Engine>>;

  [[nodiscard]] Monitor planning_monitor() const {
    return {options_.cancel, options_.progress, options_.orbit_progress};
  }

  void start_gpu_before_planning(const Scene& scene) {
    // Deep views are seldom cheaper than this, and their orbit can hide the GPU's start.
    constexpr double deep_sample_seconds = 1e-6;
    const bool deep = choose_method(scene, View(scene)) == Method::perturbation;
    if (wants_gpu(scene, deep ? deep_sample_seconds : 0)) begin_starting_gpu();
    if (options_.backend == Backend::cuda) fail_early_without_gpu();
  }

  void report_progress(double fraction) {
    if (options_.progress) options_.progress(fraction);
    if (options_.stalled && stall_.has_just_stalled(fraction, since_report_.lap())) {
      options_.stalled();
    }
  }

  /// A row of pixels with more samples gives its counts in pieces, where a CountSink takes them.
  [[nodiscard]] std::uint64_t most_held_counts() const {
    constexpr std::uint64_t counts_in_64_mebibytes = 1U << 23;
    return options_.band_samples != 0 ? options_.band_samples : counts_in_64_mebibytes;
  }

  [[nodiscard]] bool wants_gpu(const Scene& scene, double seconds_per_sample) const {
    if (options_.backend != Backend::automatic) return options_.backend == Backend::cuda;
    const double samples = static_cast<double>(scene.width) * scene.height * scene.samples *
                           scene.samples * static_cast<double>(options_.expected_scenes);
    return samples * seconds_per_sample / options_.threads > gpu_start_seconds;
  }

  void begin_starting_gpu() {
    if (!gpu_.valid()) gpu_ = std::async(std::launch::async, start_cuda_engine, options_.device);
  }

  /// A missing driver shows at once, and should not wait for a long orbit.
  void fail_early_without_gpu() const {
    if (gpu_.wait_for(std::chrono::milliseconds(5)) == std::future_status::ready) {
      static_cast<void>(gpu_.get());
    }
  }

  [[nodiscard]] std::uint32_t band_height(const Engine& engine, const Plan& plan,
                                          std::uint32_t rows) const {
    const std::uint64_t most =
        options_.band_samples != 0 ? options_.band_samples : engine.band_samples();
    return static_cast<std::uint32_t>(
        std::max<std::uint64_t>(1, std::min<std::uint64_t>(most / row_samples(plan), rows)));
  }

  Engine& ready_engine(const Plan& plan, std::uint32_t rows, bool counts, RenderReport& report) {
    const auto reserved = [&](Engine& engine, Backend backend) -> Engine& {
      engine.reserve(plan, band_height(engine, plan, rows), counts);
      report.backend = backend;
      return engine;
    };
    if (gpu_.valid()) {
      try {
        return reserved(*gpu_.get(), Backend::cuda);
      } catch (const MachineError& error) {
        if (options_.backend == Backend::cuda) throw;
        report.fallback_reason = error.what();
      }
    }
    return reserved(*cpu_, Backend::cpu);
  }

  RenderOptions options_;
  Planner planner_;
  std::unique_ptr<Engine> cpu_;
  GpuStart gpu_;
  StallWatch stall_;
  Stopwatch since_report_;
};

Renderer::Renderer(RenderOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

RenderReport Renderer::render(const Scene& scene, const BandSink& sink, Rows rows) {
  return render(scene, sink, rows, {});
}

RenderReport Renderer::render(const Scene& scene, const BandSink& sink, Rows rows,
                              const CountSink& counts) {
  if (counts && !options().counts) {
    throw std::invalid_argument("a CountSink needs a renderer with RenderOptions::counts");
  }
  return naming_lack_of_memory([&] { return state_->render(scene, sink, rows, counts); });
}

void Renderer::expect(const Scene& scene) {
  naming_lack_of_memory([&] { state_->expect(scene); });
}

const RenderOptions& Renderer::options() const { return state_->options(); }

std::vector<std::string> warnings_for(const Scene& scene) {
  validate(scene);
  if (scene.method != Method::direct || direct_resolves(scene, View(scene))) return {};
  return {"at this zoom, direct iteration in " + std::string(to_string(scene.precision)) +
          " precision cannot tell neighbouring samples apart, and draws blocks: use --method auto"};
}

Scene steady_for_film(Scene deepest) {
  validate(deepest);
  deepest.orbit_bits = choose_orbit_bits(deepest, View(deepest));
  if (!deepest.color_density) deepest.color_density = typical_density(deepest.color_scale);
  return deepest;
}

}  // namespace samebrot
