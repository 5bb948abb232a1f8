#include "harness.hpp"

#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <future>
#include <optional>
#include <set>
#include <stdexcept>
#include <thread>

#include "gpu.hpp"

namespace samebrot::math_test {
namespace {

struct Options {
  bool is_quick = false, use_cpu = true, use_gpu = true, judge = true;
  /// All if empty.
  std::set<std::string> names;
};

std::optional<Options> parse(std::set<std::string> words, const std::vector<Sweep>& sweeps) {
  Options options;
  options.is_quick = words.erase("--quick") != 0;
  options.use_cpu = words.erase("--gpu-only") == 0;
  options.judge = options.use_gpu = words.erase("--cpu-digests") == 0;
  options.names = words;
  for (const Sweep& sweep : sweeps) words.erase(sweep.name);
  if (!words.empty() || (!options.use_cpu && !options.use_gpu)) return std::nullopt;
  return options;
}

Tally tally_on_cpu(const std::function<Tally(Floats)>& tally_part, Floats floats) {
  constexpr std::uint32_t part = 1U << 15;
  std::atomic<std::uint32_t> next = 0;
  const auto work = [&] {
    Tally tally;
    for (auto done = next.fetch_add(part); done < floats.count; done = next.fetch_add(part)) {
      add(tally, tally_part({floats.first + done * floats.stride,
                             std::min(part, floats.count - done), floats.stride}));
    }
    return tally;
  };
  std::vector<std::future<Tally>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  Tally total;
  for (auto& worker : workers) add(total, worker.get());
  return total;
}

bool passes(const Sweep& sweep, Floats floats, const Options& options) {
  // No digest is committed for a part, so there the two must only agree.
  std::optional<std::uint64_t> expected;
  if (!options.is_quick) expected = sweep.committed_digest;
  bool good = true;
  const auto report = [&](const char* where, const Tally& tally) {
    if (!expected) expected = tally.digest;
    good = good && tally.digest == *expected && tally.wrong == 0;
    std::printf("  %s %016" PRIx64 "%s", where, tally.digest,
                tally.digest == *expected ? "" : " DIFFERENT");
    if (tally.worst_error != 0) {
      std::printf(" (%.9f ULP at %a)", tally.worst_error, real<float>(tally.worst_argument));
    }
    if (tally.wrong != 0) {
      std::printf(" %" PRIu64 " WRONG, as at %a", tally.wrong, real<float>(tally.a_wrong_argument));
    }
  };
  std::printf("%-13s", sweep.name.c_str());
  if (options.use_cpu) {
    const bool judges = options.judge && !(options.use_gpu && sweep.gpu_judges);
    report("CPU", tally_on_cpu(judges ? sweep.judge_on_cpu : sweep.digest_on_cpu, floats));
  }
  if (options.use_gpu) report("GPU", sweep.on_gpu(floats));
  std::printf("\n");
  std::fflush(stdout);
  return good;
}

bool all_pass(const std::vector<Sweep>& sweeps, std::uint32_t stride, Options options) {
  const GpuStatus gpu = options.use_gpu ? gpu_status() : GpuStatus{false, "not asked for"};
  if (!gpu.usable && !options.use_cpu) throw std::runtime_error("no GPU: " + gpu.description);
  options.use_gpu = gpu.usable;
  const Floats floats{0, (float_sign - 1) / stride + 1, stride};
  std::printf("%" PRIu64 " floats. %s: %s\n", std::uint64_t{2} * floats.count,
              gpu.usable ? "GPU" : "No GPU", gpu.description.c_str());
  bool good = true;
  for (const Sweep& sweep : sweeps) {
    if (!options.names.empty() && !options.names.contains(sweep.name)) continue;
    good = passes(sweep, floats, options) && good;
  }
  return good;
}

}  // namespace

int run_sweeps(const std::vector<Sweep>& sweeps, std::uint32_t quick_stride, int argc,
               char** argv) {
  const std::optional<Options> options = parse({argv + 1, argv + argc}, sweeps);
  if (!options) {
    std::fprintf(stderr, "usage: %s [--quick] [--gpu-only | --cpu-digests] [FUNCTION...]\n",
                 argv[0]);
    for (const Sweep& sweep : sweeps) std::fprintf(stderr, " %s", sweep.name.c_str());
    std::fputs("\n", stderr);
    return 2;
  }
  try {
    return all_pass(sweeps, options->is_quick ? quick_stride : 1, *options) ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 3;
  }
}

}  // namespace samebrot::math_test
