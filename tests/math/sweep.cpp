// math_sweep: tries every float in each function of one argument. It checks the rounding on the
// CPU, and that the GPU gives the same digest.
#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <exception>
#include <future>
#include <string_view>
#include <thread>

#include "cpu.hpp"
#include "gpu.hpp"
#include "reference.hpp"

namespace samebrot::math_test {
namespace {

SAMEBROT_MATH_LIBRARY(Standard, std);

struct Options {
  bool check_rounding = true;
  std::uint64_t stride = 1;
};

struct Tally {
  std::uint64_t digest = 0;
  std::uint64_t asked_mpfr = 0;
  std::uint64_t misrounded = 0;
  std::uint64_t a_misrounded_argument = 0;
  std::uint64_t hardest_argument = 0;  // Nearest to a tie without being one.
  double hardest_error = 0;

  void note_error(std::uint64_t argument, double error) {
    if (error <= hardest_error || error >= 0.5) return;
    hardest_error = error;
    hardest_argument = argument;
  }

  void add(const Tally& other) {
    digest += other.digest;
    asked_mpfr += other.asked_mpfr;
    misrounded += other.misrounded;
    a_misrounded_argument = std::max(a_misrounded_argument, other.a_misrounded_argument);
    note_error(other.hardest_argument, other.hardest_error);
  }
};

// The C library's double function shares no code with ours. Granting it an error of 16 ULP, it
// settles all but the few results that lie nearest to a tie.
bool plainly_right(CpuFunction standard, std::uint64_t x, std::uint64_t result) {
  const auto wide = real<double>(standard({detail::to_bits(static_cast<double>(real<float>(x)))}));
  if (std::isnan(wide)) return result == 0x7fc0'0000;
  return detail::to_bits(static_cast<float>(wide * (1 - 0x1p-48))) == result &&
         detail::to_bits(static_cast<float>(wide * (1 + 0x1p-48))) == result;
}

Tally sweep_on_cpu(Overload overload, const Options& options) {
  const CpuFunction ours =
      detail::has_hardware_fma() ? fma_function(overload) : baseline_function(overload);
  const CpuFunction standard = with_overload<Standard>(
      {overload.function, false},
      [](auto callee) -> CpuFunction { return evaluate<decltype(callee)>; });
  const std::uint64_t chunk = options.stride << 16;
  std::atomic<std::uint64_t> next = 0;

  const auto work = [&] {
    Tally tally;
    for (auto begin = next.fetch_add(chunk); begin < float_count; begin = next.fetch_add(chunk)) {
      for (auto x = begin; x < std::min(begin + chunk, float_count); x += options.stride) {
        const std::uint64_t result = ours({x});
        tally.digest += digest_term(x, result);
        if (!options.check_rounding || plainly_right(standard, x, result)) continue;
        const Verdict verdict = judge(overload, {x}, result);
        ++tally.asked_mpfr;
        tally.note_error(x, verdict.error);
        if (result != verdict.nearest) {
          ++tally.misrounded;
          tally.a_misrounded_argument = x;
        }
      }
    }
    return tally;
  };

  std::vector<std::future<Tally>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  Tally total;
  for (auto& worker : workers) total.add(worker.get());
  return total;
}

bool sweep(Overload overload, const Options& options, bool use_gpu) {
  const Tally tally = sweep_on_cpu(overload, options);
  bool good = tally.misrounded == 0;
  std::printf("%-5s CPU %016" PRIx64, name(overload.function).c_str(), tally.digest);
  if (use_gpu) {
    const std::uint64_t on_gpu = sweep_on_gpu(overload.function, options.stride);
    good = good && on_gpu == tally.digest;
    std::printf("  GPU %016" PRIx64 " %s", on_gpu, on_gpu == tally.digest ? "same" : "DIFFERENT");
  }
  if (options.check_rounding) {
    std::printf("  %" PRIu64 " misrounded, %" PRIu64 " sent to MPFR", tally.misrounded,
                tally.asked_mpfr);
  }
  if (tally.misrounded != 0) {
    std::printf(", WRONG at %a", widened(overload, tally.a_misrounded_argument));
  } else if (tally.hardest_error != 0) {
    std::printf(", hardest %a", widened(overload, tally.hardest_argument));
  }
  std::printf("\n");
  std::fflush(stdout);
  return good;
}

int run(const std::vector<std::string_view>& flags) {
  Options options;
  for (const std::string_view flag : flags) {
    if (flag == "--digests-only") {
      options.check_rounding = false;
    } else if (flag == "--quick") {
      options.stride = 1021;
    } else {
      std::fputs("usage: math_sweep [--digests-only] [--quick]\n", stderr);
      return 2;
    }
  }
  const GpuStatus gpu = gpu_status();
  std::printf("%" PRIu64 " floats. %s: %s\n", (float_count - 1) / options.stride + 1,
              gpu.usable ? "GPU" : "The GPU is skipped", gpu.description.c_str());
  bool good = true;
  for (const Overload overload : all_overloads()) {
    if (overload.single && arity(overload.function) == 1) {
      good = sweep(overload, options, gpu.usable) && good;
    }
  }
  return good ? 0 : 1;
}

}  // namespace
}  // namespace samebrot::math_test

int main(int argc, char** argv) {
  try {
    return samebrot::math_test::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "math_sweep: %s\n", error.what());
    return 3;
  }
}
