// math_sweep: tries every float in each function of one argument. It checks the rounding on the
// CPU, and that the GPU gives the same digest.
#include <cmath>

#include "cpu.hpp"
#include "gpu.hpp"
#include "harness.hpp"
#include "reference.hpp"

namespace samebrot::math_test {
namespace {

SAMEBROT_MATH_LIBRARY(Standard, std);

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

CpuFunction our_function(Overload overload) {
  return detail::has_hardware_fma() ? fma_function(overload) : baseline_function(overload);
}

Tally digest_of(Overload overload, Floats floats) {
  const CpuFunction ours = our_function(overload);
  Tally tally;
  for (std::uint32_t index = 0; index < floats.count; ++index) {
    const std::uint32_t x = floats.first + index * floats.stride;
    tally.digest += digest_term(x, ours({x})) + digest_term(x | float_sign, ours({x | float_sign}));
  }
  return tally;
}

// The largest error that it notes is that of the result nearest to a tie, without being one.
Tally judge_each(Overload overload, Floats floats) {
  const CpuFunction ours = our_function(overload);
  const CpuFunction standard = with_overload<Standard>(
      {overload.function, false},
      [](auto callee) -> CpuFunction { return evaluate<decltype(callee)>; });
  Tally tally;
  const auto check = [&](std::uint32_t x, double estimate) {
    const std::uint64_t result = ours({x});
    tally.digest += digest_term(x, result);
    if (plainly_right(estimate, result)) return;
    const Verdict verdict = judge(overload, {x}, result);
    if (verdict.error < 0.5) note_error(tally, x, verdict.error);
    if (result != verdict.nearest) note_wrong(tally, x);
  };
  for (std::uint32_t index = 0; index < floats.count; ++index) {
    const std::uint32_t x = floats.first + index * floats.stride;
    const double wide = widened(overload, x);
    const auto estimate = real<double>(standard({detail::to_bits(wide)}));
    check(x, estimate);
    check(x | float_sign, mirrored(overload.function, standard, wide, estimate));
  }
  return tally;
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

std::vector<Sweep> all_sweeps() {
  std::vector<Sweep> sweeps;
  for (const Overload overload : all_overloads()) {
    if (!overload.single || arity(overload.function) != 1) continue;
    sweeps.push_back({
        .name = name(overload.function),
        .committed_digest = committed_digest(overload.function),
        .judge_on_cpu = [=](Floats floats) { return judge_each(overload, floats); },
        .digest_on_cpu = [=](Floats floats) { return digest_of(overload, floats); },
        .on_gpu = [=](Floats floats) { return sweep_on_gpu(overload.function, floats); },
    });
  }
  return sweeps;
}

}  // namespace
}  // namespace samebrot::math_test

int main(int argc, char** argv) {
  return samebrot::math_test::run_sweeps(samebrot::math_test::all_sweeps(), 1021, argc, argv);
}
