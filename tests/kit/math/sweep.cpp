// math_sweep: tries every float in each function of one argument. It checks the rounding on the
// CPU, and that the GPU gives the same digest.
#include <algorithm>
#include <atomic>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <exception>
#include <future>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <thread>

#include "cpu.hpp"
#include "gpu.hpp"
#include "reference.hpp"

namespace samebrot::math_test {
namespace {

SAMEBROT_MATH_LIBRARY(Standard, std);

struct Options {
  std::vector<Overload> overloads;
  bool use_cpu = true;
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
bool plainly_right(double estimate, std::uint64_t result) {
  if (std::isnan(estimate)) return result == 0x7fc0'0000;
  return detail::to_bits(static_cast<float>(estimate * (1 - 0x1p-48))) == result &&
         detail::to_bits(static_cast<float>(estimate * (1 + 0x1p-48))) == result;
}

// The estimate at -x. The C library is slow on huge angles, and its logarithms on domain errors.
double mirrored(Function function, CpuFunction standard, double x, double estimate) {
  if (function == Function::sin) return -estimate;
  if (function == Function::cos) return estimate;
  if (function != Function::exp && function != Function::exp2 && x > 0) return std::nan("");
  return real<double>(standard({detail::to_bits(-x)}));
}

Tally sweep_on_cpu(Overload overload, const Options& options) {
  const CpuFunction ours =
      detail::has_hardware_fma() ? fma_function(overload) : baseline_function(overload);
  const CpuFunction standard = with_overload<Standard>(
      {overload.function, false},
      [](auto callee) -> CpuFunction { return evaluate<decltype(callee)>; });
  const std::uint64_t chunk = options.stride << 16;
  std::atomic<std::uint64_t> next = 0;

  const auto check = [&](Tally& tally, std::uint64_t x, double estimate) {
    const std::uint64_t result = ours({x});
    tally.digest += digest_term(x, result);
    if (plainly_right(estimate, result)) return;
    const Verdict verdict = judge(overload, {x}, result);
    ++tally.asked_mpfr;
    tally.note_error(x, verdict.error);
    if (result != verdict.nearest) {
      ++tally.misrounded;
      tally.a_misrounded_argument = x;
    }
  };
  const auto work = [&] {
    Tally tally;
    for (auto begin = next.fetch_add(chunk); begin < float_sign; begin = next.fetch_add(chunk)) {
      for (auto x = begin; x < std::min(begin + chunk, float_sign); x += options.stride) {
        const double wide = widened(overload, x);
        const auto estimate = real<double>(standard({detail::to_bits(wide)}));
        check(tally, x, estimate);
        check(tally, x | float_sign, mirrored(overload.function, standard, wide, estimate));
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

// The digests of the correctly rounded results.
std::uint64_t committed_digest(Function function) {
  switch (function) {
    case Function::sqrt:
      return 0x63e862a9284018ac;
    case Function::exp:
      return 0x47bc0c40b8a6b26f;
    case Function::exp2:
      return 0xf2e0e2ca723de108;
    case Function::log:
      return 0x73e5a896a61e2b87;
    case Function::log2:
      return 0xccc073bc76dead50;
    case Function::sin:
      return 0x3854f984278aa5f1;
    default:
      return 0xd52a6368f0bc26d5;
  }
}

bool sweep(Overload overload, const Options& options, bool use_gpu) {
  bool good = true;
  std::uint64_t expected = committed_digest(overload.function);
  const auto report = [&](const char* where, std::uint64_t found) {
    good = good && found == expected;
    std::printf("  %s %016" PRIx64 "%s", where, found, found == expected ? "" : " DIFFERENT");
  };
  std::printf("%-5s", name(overload.function).c_str());
  if (options.use_cpu) {
    const Tally tally = sweep_on_cpu(overload, options);
    if (options.stride != 1) expected = tally.digest;  // None is committed for a part.
    report("CPU", tally.digest);
    std::printf(" (%" PRIu64 " misrounded, %" PRIu64 " sent to MPFR", tally.misrounded,
                tally.asked_mpfr);
    if (tally.misrounded != 0) {
      good = false;
      std::printf(", WRONG at %a", widened(overload, tally.a_misrounded_argument));
    } else if (tally.hardest_error != 0) {
      std::printf(", hardest %a", widened(overload, tally.hardest_argument));
    }
    std::printf(")");
  }
  if (use_gpu) report("GPU", sweep_on_gpu(overload.function, options.stride));
  std::printf("\n");
  std::fflush(stdout);
  return good;
}

std::optional<Options> parse(const std::vector<std::string_view>& words) {
  std::vector<Overload> unary = all_overloads();
  std::erase_if(unary, [](Overload each) { return !each.single || arity(each.function) != 1; });
  Options options;
  for (const std::string_view word : words) {
    const auto named = std::find_if(unary.begin(), unary.end(),
                                    [&](Overload each) { return name(each.function) == word; });
    if (named != unary.end()) {
      options.overloads.push_back(*named);
    } else if (word == "--gpu-only" && options.stride == 1) {
      options.use_cpu = false;
    } else if (word == "--quick" && options.use_cpu) {
      options.stride = 1021;
    } else {
      return std::nullopt;
    }
  }
  if (options.overloads.empty()) options.overloads = unary;
  return options;
}

int run(const std::vector<std::string_view>& words) {
  const std::optional<Options> options = parse(words);
  if (!options) {
    std::fputs("usage: math_sweep [--gpu-only | --quick] [sqrt|exp|exp2|log|log2|sin|cos]...\n",
               stderr);
    return 2;
  }
  const GpuStatus gpu = gpu_status();
  if (!gpu.usable && !options->use_cpu) throw std::runtime_error("no GPU: " + gpu.description);
  std::printf("%" PRIu64 " floats. %s: %s\n", 2 * ((float_sign - 1) / options->stride + 1),
              gpu.usable ? "GPU" : "The GPU is skipped", gpu.description.c_str());
  bool good = true;
  for (const Overload overload : options->overloads) {
    good = sweep(overload, *options, gpu.usable) && good;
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
