#include <algorithm>
#include <future>
#include <new>
#include <thread>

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

}  // namespace

class Renderer::State {
 public:
  explicit State(RenderOptions options)
      : options_(with_thread_count(std::move(options))),
        planner_(options_.threads),
        cpu_(start_cpu_engine(options_.threads, options_.simd)) {}

  [[nodiscard]] const RenderOptions& options() const { return options_; }

  RenderReport render(const Scene& scene, const BandSink& sink, Rows rows) {
    validate(scene);
    rows.first = std::min(rows.first, scene.height);
    rows.count = std::min(rows.count, scene.height - rows.first);

    // Deep views are seldom cheaper than this, and their orbit can hide the GPU's start.
    constexpr double deep_sample_seconds = 1e-6;
    const bool deep = choose_method(scene, View(scene)) == Method::perturbation;
    if (wants_gpu(scene, deep ? deep_sample_seconds : 0)) begin_starting_gpu();
    if (options_.backend == Backend::cuda) fail_early_without_gpu();

    RenderReport report;
    const auto plan = planner_.plan(scene, {options_.cancel, options_.progress}, report);
    if (wants_gpu(scene, plan->seconds_per_sample)) begin_starting_gpu();

    Stopwatch watch;
    Engine& engine = ready_engine(*plan, rows.count, report);
    report.device = engine.device_name();
    report.startup_seconds = watch.lap();

    const std::uint32_t band_rows = band_height(engine, *plan, rows.count);
    for (std::uint32_t done = 0; done < rows.count; done += band_rows) {
      const Rows next{rows.first + done, std::min(band_rows, rows.count - done)};
      const Monitor monitor{options_.cancel, [&](double fraction) {
                              if (!options_.progress) return;
                              options_.progress((done + fraction * next.count) / rows.count);
                            }};
      watch.lap();
      const Band band = engine.render(plan, next, monitor, report);
      report.pixel_seconds += watch.lap();
      sink(band);
      monitor.report(1);
    }
    return report;
  }

 private:
  using GpuStart = std::shared_future<std::unique_ptr<Engine>>;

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
    const std::uint64_t row_samples = std::uint64_t{plan.grid.columns} * plan.samples;
    return static_cast<std::uint32_t>(
        std::max<std::uint64_t>(1, std::min<std::uint64_t>(most / row_samples, rows)));
  }

  Engine& ready_engine(const Plan& plan, std::uint32_t rows, RenderReport& report) {
    const auto reserved = [&](Engine& engine, Backend backend) -> Engine& {
      engine.reserve(plan, band_height(engine, plan, rows), options_.counts);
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
};

Renderer::Renderer(RenderOptions options) : state_(std::make_unique<State>(std::move(options))) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

RenderReport Renderer::render(const Scene& scene, const BandSink& sink, Rows rows) {
  try {
    return state_->render(scene, sink, rows);
  } catch (const std::bad_alloc&) {
    throw MachineError("out of memory: free some, or lower the iterations, width or samples");
  }
}

const RenderOptions& Renderer::options() const { return state_->options(); }

Scene steady_for_film(Scene deepest) {
  validate(deepest);
  deepest.orbit_bits = choose_orbit_bits(deepest, View(deepest));
  if (!deepest.color_density) deepest.color_density = typical_density(deepest.color_scale);
  return deepest;
}

}  // namespace samebrot
