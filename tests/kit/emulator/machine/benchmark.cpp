// The emulator's speed in warp instructions a second, on one host thread and on all.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <thread>

#include "ptx/parser.hpp"
#include "rig.hpp"

namespace {

namespace machine = samebrot::machine;

struct Work {
  const char* name;
  /// Four instructions. %r4 is a shared address, and %rd0 a scattered global one.
  const char* instructions;
};

constexpr Work works[] = {
    {"integer",
     "mad.lo.u32 %r1, %r1, %t, 3; xor.b32 %r2, %r2, %r1; shr.u32 %r3, %r2, 3; add.u32 %r1, %r1, "
     "%r3;"},
    {"float",
     "fma.rn.f32 %f0, %f1, %f2, %f0; mul.rn.f32 %f1, %f0, %f2; add.rn.f32 %f2, %f1, %f0; max.f32 "
     "%f3, %f1, %f2;"},
    {"double",
     "fma.rn.f64 %rd1, %rd2, %rd3, %rd1; mul.rn.f64 %rd2, %rd1, %rd3; add.rn.f64 %rd3, %rd2, %rd1; "
     "setp.gt.f64 %p1, %rd2, %rd3;"},
    {"global, adjacent",
     "ld.global.u32 %r1, [%own]; st.global.u32 [%own], %t; ld.global.u32 %r2, [%own]; "
     "st.global.u32 [%own], %r1;"},
    {"global, scattered",
     "ld.global.u32 %r1, [%rd0]; st.global.u32 [%rd0], %t; ld.global.u32 %r2, [%rd0]; "
     "st.global.u32 [%rd0], %r1;"},
    {"shared",
     "ld.shared.u32 %r1, [%r4]; st.shared.u32 [%r4], %t; ld.shared.u32 %r2, [%r4]; st.shared.u32 "
     "[%r4], %r1;"},
};

constexpr unsigned copies = 8, loops = 200, blocks_a_thread = 64, warps = 8;

std::string body_of(const Work& work) {
  std::string body = R"(
    .shared .u32 cells[256];
    mov.u32 %r4, cells;  mad.lo.u32 %r4, %t, 4, %r4;
    xor.b64 %rd0, %own, 0x94;
    mov.u32 %r0, 0;
  again:)";
  for (unsigned copy = 0; copy < copies; ++copy) body += work.instructions;
  return body + "add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, " + std::to_string(loops) +
         "; @%p0 bra again;";
}

// The best of five runs, in millions. The loop's own instructions take time, but are not counted.
double rate_of(const Work& work, unsigned threads) {
  using machine::test::kernel_of, machine::test::module_of;
  machine::Memory memory;
  machine::Program program(memory,
                           samebrot::ptx::parse(module_of(kernel_of(body_of(work))), work.name));
  const unsigned blocks = blocks_a_thread * threads;
  const machine::Address array =
      memory.allocate(std::uint64_t{blocks} * warps * 32 * 4, machine::Allocation::Kind::device);
  const machine::Launch launch{
      {blocks, 1, 1}, {warps * 32, 1, 1}, 0, std::as_bytes(std::span(&array, 1))};
  machine::Processor processor(threads);
  double best = 0;
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const machine::Outcome outcome =
        processor.complete(memory, *program.find_kernel("test"), launch);
    if (outcome.kind != machine::Outcome::Kind::done) throw std::runtime_error(outcome.message);
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - start;
    best = std::max(best, 4.0 * copies * loops * warps * blocks / taken.count());
  }
  return best;
}

}  // namespace

int main() {
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  std::printf("%-20s %10s %7u threads %8s\n", "million a second", "1 thread", cores, "ratio");
  for (const Work& work : works) {
    const double one = rate_of(work, 1), all = rate_of(work, cores);
    std::printf("%-20s %10.0f %15.0f %8.1f\n", work.name, one, all, all / one);
  }
}
