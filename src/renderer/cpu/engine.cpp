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

/// One band, shared by the threads that fill it.
class BandJob {
 public:
  BandJob(const Plan& plan, Rows rows, unsigned threads, cpu::Sampler sampler,
          std::span<std::uint8_t> rgb, std::span<std::uint64_t> counts)
      : plan_(plan),
        first_row_(rows.first),
        pixels_(std::uint64_t{plan.width} * rows.count),
        threads_(threads),
        sampler_(sampler),
        rgb_(rgb),
        counts_(counts) {}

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
    const std::uint64_t per_pixel = std::uint64_t{plan_.samples} * plan_.samples;
    const std::uint64_t left = pixels_ - std::min<std::uint64_t>(next_, pixels_);
    return std::clamp(left * per_pixel / 4 / threads_, fewest_samples, most_samples) / per_pixel;
  }

  /// Calls function(x, y) for each pixel of a run, with y counted from the band's top.
  template <class Function>
  void for_each_pixel(std::uint64_t begin, std::uint64_t end, const Function& function) const {
    auto x = static_cast<std::uint32_t>(begin % plan_.width);
    auto y = static_cast<std::uint32_t>(begin / plan_.width);
    for (; begin < end; ++begin) {
      function(x, y);
      if (++x == plan_.width) {
        x = 0;
        ++y;
      }
    }
  }

  void list_places(std::uint64_t begin, std::uint64_t end,
                   std::vector<fractal::Position>& positions) const {
    const std::uint32_t side = plan_.samples;
    positions.resize((end - begin) * side * side);
    fractal::Position* position = positions.data();
    for_each_pixel(begin, end, [&](std::uint32_t x, std::uint32_t y) {
      for (std::uint32_t down = 0; down < side; ++down) {
        for (std::uint32_t across = 0; across < side; ++across) {
          *position++ = plan_.grid.position(x * side + across, (first_row_ + y) * side + down);
        }
      }
    });
  }

  void write_pixels(std::uint64_t begin, std::uint64_t end, const fractal::Escape* escape,
                    const fractal::Light* light) const {
    const std::uint32_t side = plan_.samples;
    for_each_pixel(begin, end, [&](std::size_t x, std::size_t y) {
      fractal::LightSum sum;
      for (std::uint32_t down = 0; down < side; ++down) {
        const std::size_t first = (y * side + down) * plan_.grid.columns + x * side;
        for (std::uint32_t across = 0; across < side; ++across, ++escape) {
          sum.add(*light++);
          if (!counts_.empty()) counts_[first + across] = escape->count;
        }
      }
      plan_.coloring.encode(sum.mean(side * side), &rgb_[3 * (y * plan_.width + x)]);
    });
  }

  const Plan& plan_;
  std::uint32_t first_row_;
  std::uint64_t pixels_;
  unsigned threads_;
  cpu::Sampler sampler_;
  std::span<std::uint8_t> rgb_;
  std::span<std::uint64_t> counts_;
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
    Stopwatch watch;
    BandJob job(*plan, rows, threads_, set_.sampler, rgb, counts);
    run(job, monitor);
    report.kernel_seconds += watch.lap();
    return {rows, rgb, counts};
  }

 private:
  /// This thread only watches, so progress and cancelling never wait for a slow sample.
  void run(BandJob& job, const Monitor& monitor) const {
    std::vector<std::future<void>> workers;
    try {
      start_workers(job, workers);
      for (auto& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
          monitor.report(job.fraction_done());
        }
        worker.get();
      }
    } catch (...) {
      job.stop();
      throw;
    }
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
