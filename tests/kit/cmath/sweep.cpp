// cmath_sweep: tries every float in each function of one argument. The GPU finds the largest error,
// and both it and the CPU must give the committed digest.
#include <array>
#include <map>

#include "../math/harness.hpp"
#include "sweep_probe.hpp"

namespace samebrot::cmath_test {
namespace {

using math_test::float_sign;

// A loop for each function, which a compiler can vectorise.
template <Function F>
Tally digest_of(Floats floats) {
  std::uint64_t digest = 0;
  for (const std::uint32_t sign : {0U, float_sign}) {
    for (std::uint32_t index = 0; index < floats.count; ++index) {
      const std::uint32_t bits = (floats.first + index * floats.stride) | sign;
      digest +=
          math_test::digest_term(bits, detail::to_bits(call<F>(real<float>(bits), 0.0F, 0.0F)));
    }
  }
  return {digest};
}

Tally judge(Probe probe, Floats floats) {
  Tally tally;
  for (const std::uint32_t sign : {0U, float_sign}) {
    for (std::uint32_t index = 0; index < floats.count; ++index) {
      note(tally, probe, (floats.first + index * floats.stride) | sign);
    }
  }
  return tally;
}

std::vector<math_test::Sweep> all_sweeps() {
#define SAMEBROT_DIGEST(name, ...) digest_of<Function::name>,
  const std::array digests{SAMEBROT_COMPUTED_CASES(SAMEBROT_DIGEST)};
  const std::map<std::string, std::uint64_t> committed = {
#include "sweep_digests.inc"
  };
  std::vector<math_test::Sweep> sweeps;
  for (const Overload& overload : all_overloads()) {
    if (!overload.single || overload.arity != 1 || overload.function >= Function::norm4d) continue;
    const Probe probe{overload.function, overload.bound};
    sweeps.push_back({
        .name = overload.bare_name(),
        .committed_digest = committed.at(overload.bare_name()),
        .judge_on_cpu = [=](Floats floats) { return judge(probe, floats); },
        .digest_on_cpu = digests.at(static_cast<std::size_t>(overload.function)),
        .on_gpu = [=](Floats floats) { return sweep_on_gpu(probe, floats); },
        .gpu_judges = true,
    });
  }
  return sweeps;
}

}  // namespace
}  // namespace samebrot::cmath_test

int main(int argc, char** argv) {
  return samebrot::math_test::run_sweeps(samebrot::cmath_test::all_sweeps(), 16411, argc, argv);
}
