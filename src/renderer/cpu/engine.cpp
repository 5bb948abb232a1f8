// The CPU back end: threads take runs of a band's pixels as they come free.
#include "cpu/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <system_error>

#include "cpu/sampler.hpp"
#include "samebrot/machine.hpp"
#include "support/stopwatch.hpp"

namespace samebrot {
namespace {

std::vector<cpu::InstructionSet> instruction_sets() {
  auto sets = cpu::vector_instruction_sets();
  sets.push_back({"scalar", cpu::sample_scalar});
  return sets;
}

/// A rectangle of pixels, each `side` samples square, and where its results go.
struct Target {
  /// In samples.
  std::uint32_t first_column, first_row;
  std::uint32_t width, height, side;
  /// One of these two is empty.
  std::span<std::uint8_t> rgb;
  std::span<fractal::Light> lights;
  /// May be empty.
  std::span<std::uint64_t> counts;
};

/// One band, shared by the threads that fill it.
class BandJob {
 public:
  BandJob(const Plan& plan, const Target& target, unsigned threads, cpu::Sampler sampler)
      : plan_(plan),
        target_(target),
        pixels_(std::uint64_t{target.width} * target.height),
        threads_(threads),
        sampler_(sampler) {}

  void work() {
    std::vector<fractal::Position> positions;
    std::vector<fractal::Escape> escapes;
    std::vector<fractal::Light> lights;
    while (!stop_) {
      const std::uint64_t size = next_run_size();
      const std::uint64_t begin = next_.fetch_add(size);
      if (begin >= pixels_) return;
      const std::uint64_t end = std::min(begin + size, pixels_);
      list_places(begin, end, positions);
      escapes.resize(positions.size());
      sampler_(plan_.iterator, {positions.data(), escapes.data(), positions.size(), &stop_});
      if (stop_) return;
      // A loop of its own lets the processor overlap the samples' logarithms.
      lights.resize(escapes.size());
      std::transform(
          escapes.begin(), escapes.end(), lights.begin(),
          [coloring = plan_.coloring](const auto& escape) { return coloring.light(escape); });
      write_pixels(begin, end, escapes.data(), lights.data());
      done_ += end - begin;
    }
  }

  void stop() { stop_ = true; }
  [[nodiscard]] double fraction_done() const {
    return static_cast<double>(done_) / static_cast<double>(pixels_);
  }

 private:
  /// Long runs keep the lanes full; they shrink toward the end, so that threads finish together.
  [[nodiscard]] std::uint64_t next_run_size() const {
    constexpr std::uint64_t fewest_samples = 256;
    constexpr std::uint64_t most_samples = 16384;
    const std::uint64_t per_pixel = std::uint64_t{target_.side} * target_.side;
    const std::uint64_t left = pixels_ - std::min<std::uint64_t>(next_, pixels_);
    return std::clamp(left * per_pixel / 4 / threads_, fewest_samples, most_samples) / per_pixel;
  }

  /// Calls function(x, y) for each pixel of a run, with y counted from the band's top.
  template <class Function>
  void for_each_pixel(std::uint64_t begin, std::uint64_t end, const Function& function) const {
    auto x = static_cast<std::uint32_t>(begin % target_.width);
    auto y = static_cast<std::uint32_t>(begin / target_.width);
    for (; begin < end; ++begin) {
      function(x, y);
      if (++x == target_.width) {
        x = 0;
        ++y;
      }
    }
  }

  void list_places(std::uint64_t begin, std::uint64_t end,
                   std::vector<fractal::Position>& positions) const {
    const std::uint32_t side = target_.side;
    positions.resize((end - begin) * side * side);
    fractal::Position* position = positions.data();
    for_each_pixel(begin, end, [&](std::uint32_t x, std::uint32_t y) {
      for (std::uint32_t down = 0; down < side; ++down) {
        for (std::uint32_t across = 0; across < side; ++across) {
          *position++ = plan_.grid.position(target_.first_column + x * side + across,
                                            target_.first_row + y * side + down);
        }
      }
    });
  }

  void write_pixels(std::uint64_t begin, std::uint64_t end, const fractal::Escape* escape,
                    const fractal::Light* light) const {
    const std::uint32_t side = target_.side;
    for_each_pixel(begin, end, [&](std::size_t x, std::size_t y) {
      fractal::LightSum sum;
      for (std::uint32_t down = 0; down < side; ++down) {
        const std::size_t first = ((y * side + down) * target_.width + x) * side;
        for (std::uint32_t across = 0; across < side; ++across, ++escape) {
          sum.add(*light++);
          if (!target_.counts.empty()) target_.counts[first + across] = escape->count;
        }
      }
      const std::size_t pixel = y * target_.width + x;
      if (target_.rgb.empty()) {
        target_.lights[pixel] = sum.mean(side * side);
      } else {
        plan_.coloring.encode(sum.mean(side * side), &target_.rgb[3 * pixel]);
      }
    });
  }

  const Plan& plan_;
  Target target_;
  std::uint64_t pixels_;
  unsigned threads_;
  cpu::Sampler sampler_;
  std::atomic<std::uint64_t> next_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<bool> stop_ = false;
};

class CpuEngine : public Engine {
 public:
  CpuEngine(unsigned threads, cpu::InstructionSet set) : threads_(threads), set_(set) {}

  [[nodiscard]] std::string device_name() const override {
    return fmt::format("{}, {} thread{}", set_.name, threads_, threads_ == 1 ? "" : "s");
  }

  [[nodiscard]] std::uint64_t band_samples() const override {
    return std::uint64_t{std::clamp(threads_, 4U, 64U)} << 17;
  }

  void reserve(const Plan& plan, std::uint32_t rows, bool counts) override {
    const BandSize size(plan, rows, counts);
    rgb_.resize(size.bytes);
    counts_.resize(size.counts);
  }

  Band render(const std::shared_ptr<const Plan>& plan, Rows rows, const Monitor& monitor,
              RenderReport& report) override {
    const BandSize size(*plan, rows.count, !counts_.empty());
    const auto rgb = std::span(rgb_).first(size.bytes);
    const auto counts = std::span(counts_).first(size.counts);
    const std::uint32_t side = plan->samples;
    report.kernel_seconds += fill(
        *plan, {0, rows.first * side, plan->width, rows.count, side, rgb, {}, counts}, monitor);
    return {rows, rgb, counts};
  }

  RunResult render_run(const std::shared_ptr<const Plan>& plan, SampleRun run,
                       const Monitor& monitor, RenderReport& report) override {
    run_lights_.resize(run.columns);
    run_counts_.resize(run.columns);
    report.kernel_seconds +=
        fill(*plan, {run.first_column, run.row, run.columns, 1, 1, {}, run_lights_, run_counts_},
             monitor);
    return {run_lights_, run_counts_};
  }

 private:
  /// This thread only watches, so progress and cancelling never wait for a slow sample.
  /// Returns the seconds taken.
  [[nodiscard]] double fill(const Plan& plan, const Target& target, const Monitor& monitor) const {
    Stopwatch watch;
    BandJob job(plan, target, threads_, set_.sampler);
    std::vector<std::future<void>> workers;
    try {
      start_workers(job, workers);
      for (auto& worker : workers) {
        monitor.watch(worker, [&] { return job.fraction_done(); });
        worker.get();
      }
    } catch (...) {
      job.stop();
      throw;
    }
    return watch.lap();
  }

  void start_workers(BandJob& job, std::vector<std::future<void>>& workers) const {
    workers.reserve(threads_);
    try {
      while (workers.size() < threads_) {
        workers.push_back(std::async(std::launch::async, &BandJob::work, &job));
      }
    } catch (const std::system_error& error) {
      throw MachineError(
          fmt::format("cannot start {} threads ({}): ask for fewer", threads_, error.what()));
    }
  }

  unsigned threads_;
  cpu::InstructionSet set_;
  std::vector<std::uint8_t> rgb_;
  std::vector<std::uint64_t> counts_;
  std::vector<fractal::Light> run_lights_;
  std::vector<std::uint64_t> run_counts_;
};

}  // namespace

std::vector<std::string> cpu_instruction_sets() {
  std::vector<std::string> names;
  for (const auto& set : instruction_sets()) names.emplace_back(set.name);
  return names;
}

std::unique_ptr<Engine> start_cpu_engine(unsigned threads, const std::string& simd) {
  for (const auto& set : instruction_sets()) {
    if (simd.empty() || simd == set.name) return std::make_unique<CpuEngine>(threads, set);
  }
  throw InputError(fmt::format("simd: this CPU has no '{}'; it has {}", simd,
                               fmt::join(cpu_instruction_sets(), ", ")));
}

}  // namespace samebrot
