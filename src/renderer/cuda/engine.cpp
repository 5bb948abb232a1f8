// The CUDA back end: a band is cut into tiles that fit the GPU, and each tile is iterated in
// short passes, coloured, and copied back as finished pixels.
#include "cuda/engine.hpp"

#include <algorithm>
#include <array>

#include "cuda/device_plan.hpp"
#include "cuda/engine_thread.hpp"
#include "cuda/kernels.hpp"
#include "cuda/launch_budget.hpp"
#include "cuda/strips.hpp"
#include "support/stopwatch.hpp"

namespace samebrot {
namespace cuda {
namespace {

struct MethodFacts {
  std::size_t state_bytes;
  unsigned round_cost;
  bool in_double;
};

MethodFacts facts_of(const fractal::Iterator& iterator) {
  return std::visit(
      []<class Method>(const Method&) {
        return MethodFacts{sizeof(typename Method::State), Method::round_cost,
                           std::is_same_v<typename Method::Real, double>};
      },
      iterator);
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "describing itself");
  return value;
}

/// A 4K picture in one tile, if that leaves half of the free memory to the orbit and to others.
std::uint32_t choose_tile_samples() {
  constexpr std::size_t bytes_per_sample = 144;
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "starting");
  return static_cast<std::uint32_t>(
      std::clamp<std::size_t>(free / 2 / bytes_per_sample, 1U << 16, 1U << 23));
}

class CudaEngine : public Engine {
 public:
  /// `device` must be the current one in every call, the destructor's too.
  explicit CudaEngine(int device)
      : tile_samples_(choose_tile_samples()),
        budget_(attribute(cudaDevAttrMultiProcessorCount, device),
                attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, device)) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device), "describing itself");
    name_ = properties.name;
  }

  [[nodiscard]] std::string device_name() const override { return name_; }
  [[nodiscard]] std::uint64_t band_samples() const override { return tile_samples_; }

  void reserve(const Plan& plan, std::uint32_t rows, bool counts) override {
    check(load_kernels(plan.iterator), "loading its kernels");
    tables_.reserve(plan);
    const TileShape shape = tile_shape(plan, rows);
    const std::size_t pixels = std::size_t{shape.width} * shape.height;
    const std::size_t samples = pixels * plan.samples * plan.samples;
    reserve_states(plan, samples);
    lights_.reserve(plan.samples > 1 ? samples : 0);
    rgb_.reserve(3 * pixels);
    counts_.reserve(counts ? samples : 0);

    const BandSize size(plan, rows, counts);
    band_rgb_.reserve(size.bytes);
    band_counts_.reserve(size.counts);
    shape_ = shape;
    with_counts_ = counts;
  }

  Band render(const std::shared_ptr<const Plan>& plan, Rows rows, const Monitor& monitor,
              RenderReport& report) override {
    tables_.load(plan);
    const double pixels = static_cast<double>(plan->width) * rows.count;
    double done = 0;
    for (std::uint32_t y = 0; y < rows.count; y += shape_.height) {
      for (std::uint32_t x = 0; x < plan->width; x += shape_.width) {
        const TileShape shape{std::min(shape_.width, plan->width - x),
                              std::min(shape_.height, rows.count - y)};
        const double share = static_cast<double>(shape.width) * shape.height / pixels;
        const Monitor part{monitor.cancel,
                           [&](double fraction) { monitor.report(done + fraction * share); }};
        render_tile(*plan, {x, y, shape}, rows.first, part, report);
        done += share;
      }
    }
    const BandSize size(*plan, rows.count, with_counts_);
    return {rows, {band_rgb_.data(), size.bytes}, {band_counts_.data(), size.counts}};
  }

  RunResult render_run(const std::shared_ptr<const Plan>& plan, SampleRun run,
                       const Monitor& monitor, RenderReport& report) override {
    tables_.load(plan);
    reserve_states(*plan, run.columns);
    lights_.reserve(run.columns);
    counts_.reserve(run.columns);
    Pass pass = first_pass(*plan, {run.first_column, run.row, run.columns, 1}, nullptr, true);
    start(*plan, pass, report, [](Strip, cudaStream_t) {});
    finish(*plan, pass, monitor, report);
    return {lights_.download(run.columns, run_lights_),
            counts_.download(run.columns, band_counts_)};
  }

 private:
  /// In pixels.
  struct TileShape {
    std::uint32_t width = 1, height = 1;
  };

  /// A tile whose corner is pixel (x, y) of the band.
  struct PlacedTile {
    std::uint32_t x, y;
    TileShape shape;
  };

  [[nodiscard]] TileShape tile_shape(const Plan& plan, std::uint32_t rows) const {
    const std::uint32_t pixels = tile_samples_ / (plan.samples * plan.samples);
    const std::uint32_t width = std::min(plan.width, pixels);
    return {width, std::min({rows, pixels / width, Tile::most_rows / plan.samples})};
  }

  void reserve_states(const Plan& plan, std::size_t samples) {
    states_.reserve(samples * facts_of(plan.iterator).state_bytes);
    for (auto& queue : queues_) queue.reserve(samples);
    unfinished_count_.reserve(1);
  }

  void render_tile(const Plan& plan, PlacedTile tile, std::uint32_t band_row,
                   const Monitor& monitor, RenderReport& report) {
    const std::uint32_t side = plan.samples;
    const auto [width, height] = tile.shape;
    Pass pass =
        first_pass(plan, {tile.x * side, (band_row + tile.y) * side, width * side, height * side},
                   side == 1 ? rgb_.data() : nullptr, with_counts_);
    // Most pictures need one pass, and then each strip travels while the next is computed.
    start(plan, pass, report, [&](Strip strip, cudaStream_t stream) {
      if (side == 1) copy_back(plan, tile, strip, stream);
    });
    const bool copied = side == 1 && pass.waiting_count == 0;
    finish(plan, pass, monitor, report);
    if (side > 1) resolve(tile.shape, side, report);
    if (!copied) copy_back(plan, tile, {0, height}, nullptr);
    check(cudaDeviceSynchronize(), "copying pixels");
  }

  /// `rgb` is as in Pass.
  [[nodiscard]] Pass first_pass(const Plan& plan, Tile tile, std::uint8_t* rgb,
                                bool with_counts) const {
    return {.grid = plan.grid,
            .tile = tile,
            .coloring = tables_.coloring(),
            .clearances = tables_.clearances(),
            .rounds = 0,
            .strip = {},
            .waiting = nullptr,
            .waiting_count = tile.columns * tile.rows,
            .unfinished = queues_[0].data(),
            .unfinished_count = unfinished_count_.data(),
            .states = states_.data(),
            .rgb = rgb,
            .lights = lights_.data(),
            .counts = with_counts ? counts_.data() : nullptr};
  }

  /// Calls run(), which must launch `pass` and wait for it. Then makes `pass` the next one.
  template <class Run>
  void take_pass(const Plan& plan, Pass& pass, RenderReport& report, const Run& run) {
    const MethodFacts facts = facts_of(plan.iterator);
    pass.rounds = budget_.rounds(pass.waiting_count, facts.round_cost, facts.in_double);
    Stopwatch watch;
    check(cudaMemsetAsync(pass.unfinished_count, 0, sizeof(std::uint32_t)), "iterating");
    run();
    const double seconds = watch.lap();
    budget_.took(seconds);
    report.kernel_seconds += seconds;
    check(cudaMemcpy(&pass.waiting_count, pass.unfinished_count, sizeof(std::uint32_t),
                     cudaMemcpyDeviceToHost),
          "iterating");
    pass.waiting = pass.unfinished;
    pass.unfinished = queues_[pass.waiting == queues_[0].data() ? 1 : 0].data();
  }

  /// Takes the first pass, and calls ended(strip, stream) after each of its strips.
  template <class Ended>
  void start(const Plan& plan, Pass& pass, RenderReport& report, const Ended& ended) {
    const auto launch_strip = [&](Strip strip, cudaStream_t stream) {
      pass.strip = strip;
      check(launch(tables_.iterator(), pass, stream), "iterating");
    };
    take_pass(plan, pass, report, [&] { strips_.run(pass.tile, launch_strip, ended); });
  }

  /// Takes the other passes.
  void finish(const Plan& plan, Pass& pass, const Monitor& monitor, RenderReport& report) {
    const double samples = static_cast<double>(pass.tile.columns) * pass.tile.rows;
    monitor.report(1 - pass.waiting_count / samples);
    while (pass.waiting_count != 0) {
      take_pass(plan, pass, report, [&] {
        check(launch(tables_.iterator(), pass, nullptr), "iterating");
        check(cudaDeviceSynchronize(), "iterating");
      });
      monitor.report(1 - pass.waiting_count / samples);
    }
  }

  void resolve(TileShape shape, std::uint32_t samples, RenderReport& report) const {
    const Resolve job{tables_.coloring(), shape.width, shape.height, samples,
                      lights_.data(),     rgb_.data()};
    Stopwatch watch;
    check(launch(job), "colouring");
    check(cudaDeviceSynchronize(), "colouring");
    report.kernel_seconds += watch.lap();
  }

  /// Begins to copy some of the tile's rows of pixels to the band.
  void copy_back(const Plan& plan, PlacedTile tile, Strip strip, cudaStream_t stream) const {
    const auto copy = [&]<class T>(T* band, const T* from, std::size_t across, std::size_t down) {
      const std::size_t pitch = across * plan.width;
      const std::size_t length = across * tile.shape.width;
      const std::size_t first = down * strip.first_row;
      check(
          cudaMemcpy2DAsync(band + (down * tile.y + first) * pitch + across * tile.x,
                            pitch * sizeof(T), from + first * length, length * sizeof(T),
                            length * sizeof(T), down * strip.rows, cudaMemcpyDeviceToHost, stream),
          "copying pixels");
    };
    copy(band_rgb_.data(), rgb_.data(), 3, 1);
    if (with_counts_) copy(band_counts_.data(), counts_.data(), plan.samples, plan.samples);
  }

  std::uint32_t tile_samples_;
  LaunchBudget budget_;
  std::string name_;
  TileShape shape_;
  bool with_counts_ = false;

  Strips strips_;
  DevicePlan tables_;
  Buffer<std::byte> states_;
  std::array<Buffer<std::uint32_t>, 2> queues_;
  Buffer<std::uint32_t> unfinished_count_;
  Buffer<fractal::Light> lights_;
  Buffer<std::uint8_t> rgb_;
  Buffer<std::uint64_t> counts_;
  Buffer<std::uint8_t, Pinned> band_rgb_;
  Buffer<std::uint64_t, Pinned> band_counts_;
  Buffer<fractal::Light, Pinned> run_lights_;
};

std::unique_ptr<Engine> start_on_this_thread(unsigned device) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "counting GPUs");
  if (count == 0) check(cudaErrorNoDevice, "counting GPUs");
  const auto chosen = static_cast<int>(device % static_cast<unsigned>(count));
  check(cudaSetDevice(chosen), "starting");
  return std::make_unique<CudaEngine>(chosen);
}

}  // namespace
}  // namespace cuda

std::unique_ptr<Engine> start_cuda_engine(unsigned device) {
  return cuda::on_own_thread([device] { return cuda::start_on_this_thread(device); });
}

}  // namespace samebrot
