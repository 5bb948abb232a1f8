// record_machine CASES [NAME]: runs the cases of cases.ptx on the GPU, or those of one name, and
// prints their lines for gpu_digests.txt. The first words in which the emulator differs go to
// standard error.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <stdexcept>

#include "cases.hpp"
#include "gpu.hpp"

namespace samebrot::machine::test {
namespace {

void print_differences(const Case& each, const Words& gpu, const Result& emulated) {
  std::size_t differences = 0;
  for (std::size_t index = 0; index < gpu.size(); ++index) {
    if (gpu[index] == emulated.words[index] || ++differences > 8) continue;
    const std::size_t cell = index / words_of_a_thread * words_of_a_thread;
    const Words& inputs = each.setup.initial;
    fmt::print(stderr,
               "{}: thread {} (x {:08x}{:08x}, y {:08x}{:08x}), byte {}: GPU {:x}, emulator {:x}\n",
               each.name, static_cast<int>(index / words_of_a_thread) - 1, inputs[cell + 1],
               inputs[cell], inputs[cell + 3], inputs[cell + 2], 4 * (index - cell), gpu[index],
               emulated.words[index]);
  }
  fmt::print(stderr, "{}: {} words differ. {}\n", each.name, differences, emulated.outcome.message);
}

bool record(const Case& each) {
  const Setup& setup = each.setup;
  Words gpu = setup.initial;
  const std::string cluster =
      setup.cluster ? fmt::format(".reqnctapercluster {} ", fmt::join(*setup.cluster, ", ")) : "";
  isa::test::run_on_gpu(module_of(setup.declarations + kernel_of(each.body, cluster)),
                        {"test", setup.grid, setup.block, setup.dynamic_shared_bytes},
                        std::as_writable_bytes(std::span(gpu)));
  fmt::print("{} {}\n", each.name, digest_of(gpu));
  const Result emulated = run(each.body, setup);
  if (emulated.words != gpu) print_differences(each, gpu, emulated);
  return emulated.words == gpu;
}

}  // namespace
}  // namespace samebrot::machine::test

int main(int argc, char** argv) try {
  namespace test = samebrot::machine::test;
  if (argc < 2 || argc > 3) throw std::runtime_error("usage: record_machine CASES [NAME]");
  std::vector<test::Case> cases = test::read_cases(argv[1]);
  std::erase_if(cases, [&](const test::Case& each) {
    return argc == 3 && each.name.substr(0, each.name.find_first_of("./")) != argv[2];
  });
  if (cases.empty()) throw std::runtime_error("there is no such case");
  fmt::print("# By record_machine on {}.\n", samebrot::isa::test::describe_gpu());
  bool all_agree = true;
  for (const test::Case& each : cases) all_agree = test::record(each) && all_agree;
  return all_agree ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "record_machine: {}\n", error.what());
  return 2;
}
