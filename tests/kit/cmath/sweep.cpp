// cmath_sweep: tries every float in each function of one argument. The GPU finds the largest error,
// and both it and the CPU must give the committed digest.
#include "sweep.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <exception>
#include <future>
#include <map>
#include <set>
#include <stdexcept>
#include <thread>

#include "../math/gpu.hpp"

namespace samebrot::cmath_test {
namespace {

constexpr std::uint64_t float_count = std::uint64_t{1} << 32;
constexpr std::uint32_t quick_stride = 16411;

// A loop for each function, which a compiler can vectorise.
template <Function F>
std::uint64_t digest_of(std::uint32_t first, std::uint32_t count, std::uint32_t stride) {
  std::uint64_t digest = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t bits = first + index * stride;
    digest += math_test::digest_term(bits, detail::to_bits(call<F>(real<float>(bits), 0.0F, 0.0F)));
  }
  return digest;
}

Tally sweep_on_cpu(Function function, std::uint32_t stride, bool judge) {
#define SAMEBROT_DIGEST(name, ...) digest_of<Function::name>,
  const auto digest =
      std::array{SAMEBROT_COMPUTED_CASES(SAMEBROT_DIGEST)}[static_cast<int>(function)];
  const std::uint64_t chunk = std::uint64_t{stride} << 16;
  std::atomic<std::uint64_t> next = 0;
  const auto work = [&] {
    Tally tally;
    for (std::uint64_t start = 0; (start = next.fetch_add(chunk)) < float_count;) {
      const auto first = static_cast<std::uint32_t>(start);
      const auto count =
          static_cast<std::uint32_t>((std::min(chunk, float_count - start) - 1) / stride + 1);
      if (judge) {
        for (std::uint32_t index = 0; index < count; ++index)
          note(tally, function, first + index * stride);
      } else {
        tally.digest += digest(first, count, stride);
      }
    }
    return tally;
  };
  std::vector<std::future<Tally>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  Tally total;
  for (auto& worker : workers) {
    const Tally part = worker.get();
    total = {total.digest + part.digest, std::max(total.worst, part.worst)};
  }
  return total;
}

int run(std::set<std::string> words) {
  const bool quick = words.erase("--quick") != 0;
  const bool use_cpu = words.erase("--gpu-only") == 0;
  const bool judge = words.erase("--cpu-digests") == 0;
  const auto gpu = judge ? math_test::gpu_status() : math_test::GpuStatus{false, "not asked for"};
  if (!use_cpu && !gpu.usable) throw std::runtime_error("no GPU: " + gpu.description);
  std::printf("%s: %s\n", gpu.usable ? "GPU" : "No GPU", gpu.description.c_str());
  std::map<std::string, std::uint64_t> committed = {
#include "sweep_digests.inc"
  };
  for (const std::string& word : words) {
    if (!committed.contains(word)) throw std::runtime_error("no function to sweep: " + word);
  }

  const std::uint32_t stride = quick ? quick_stride : 1;
  bool all = true;
  for (const Overload& overload : all_overloads()) {
    const std::string name = overload.bare_name();
    if (!overload.single || overload.arity != 1 || overload.function >= Function::norm4d) continue;
    if (!words.empty() && !words.contains(name)) continue;
    const Tally tally = gpu.usable ? sweep_on_gpu(overload.function, stride)
                                   : sweep_on_cpu(overload.function, stride, judge);
    const bool agree = !gpu.usable || !use_cpu ||
                       sweep_on_cpu(overload.function, stride, false).digest == tally.digest;
    const bool known = quick || tally.digest == committed[name];
    const auto error = real<float>(tally.worst >> 32);
    std::printf("%-13s digest %016" PRIx64 "%s%s", name.c_str(), tally.digest,
                known ? "" : ", not the committed one", agree ? "" : ", and the CPU's differs");
    if (judge) std::printf("; %.3f ULP at %a", error, real<float>(tally.worst));
    std::puts(error <= overload.bound ? "" : ", too large");
    std::fflush(stdout);
    all = all && agree && known && error <= overload.bound;
  }
  return all ? 0 : 1;
}

}  // namespace
}  // namespace samebrot::cmath_test

int main(int argc, char** argv) {
  try {
    return samebrot::cmath_test::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cmath_sweep [--quick] [--gpu-only | --cpu-digests] [FUNCTION...]: %s\n",
                 error.what());
    return 2;
  }
}
