// Seeded kernels, interpreted and compiled.
#include <doctest/doctest.h>

#include <cstdlib>
#include <cstring>
#include <set>

#include "checks/launch_checks.hpp"
#include "eager_compiler.hpp"
#include "ptx/parser.hpp"
#include "random_program.hpp"

namespace samebrot::compiler::test {
namespace {

using machine::test::Words;

struct Ending {
  std::string message;
  Words words;
  /// With the checks: the hazards with their lines, and each page's bytes that have been touched.
  std::set<std::string> hazards{};
  std::vector<std::tuple<machine::Address, checks::Touch, checks::PageBits>> uses{};
};

Ending ending_of(const RandomKernel& random, machine::Compiler* compiler, bool is_checked) {
  using machine::test::kernel_of, machine::test::module_of;
  machine::Memory memory;
  machine::Program program(
      memory,
      ptx::parse(module_of(random.setup.declarations + kernel_of(random.body)), "random.ptx"));
  const machine::Kernel& kernel = *program.find_kernel("test");
  Ending ending{"", random.setup.initial};
  const std::size_t bytes = 4 * ending.words.size();
  const machine::Address array = memory.allocate(bytes, machine::Allocation::Kind::device);
  std::memcpy(machine::pointer_to(array), ending.words.data(), bytes);
  const auto parameters = std::as_bytes(std::span(&array, 1));

  checks::Buffers buffers(memory);
  buffers.add(array, {});
  constexpr std::size_t unwritten_from = 6000, unwritten_bytes = 16;
  buffers.find(array)->written->fill(true, 0, bytes);
  buffers.find(array)->written->fill(false, unwritten_from, unwritten_bytes);
  checks::LaunchChecks checks(memory, buffers);
  checks.start(
      std::make_shared<checks::KernelSites>(kernel),
      {{}, random.setup.grid, random.setup.block, 0, {parameters.begin(), parameters.end()}}, 1);
  machine::KernelListener* const listener = &checks;

  machine::Launch launch{random.setup.grid, random.setup.block, 0, parameters};
  launch.compiler = compiler;
  launch.listeners = std::span(&listener, is_checked ? 1 : 0);
  ending.message = machine::Processor(1).complete(memory, kernel, launch).message;
  std::memcpy(ending.words.data(), machine::pointer_to(array), bytes);
  for (const checks::Finding& finding : checks.take_findings())
    ending.hazards.insert(finding.key());
  for (const checks::PageUse& use : checks.take_uses())
    ending.uses.emplace_back(use.page, use.touch, use.bytes ? *use.bytes : checks::PageBits{});
  checks.end();
  return ending;
}

TEST_CASE("a compiled kernel has the interpreter's results, faults and hazards") {
  const char* const wish = std::getenv("SAMEBROT_RANDOM_KERNELS");
  const std::uint32_t count = wish != nullptr ? std::stoul(wish) : 120;
  std::uint32_t faults = 0, hazards = 0;
  for (std::uint32_t seed = 0; seed < count; ++seed) {
    const RandomKernel kernel = random_kernel(seed);
    INFO("seed ", seed, ":\n", kernel.setup.declarations, kernel.body);
    EagerCompiler compiler(targets()[seed / 2 % targets().size()]);
    const bool is_checked = seed % 2 != 0;
    const Ending expected = ending_of(kernel, nullptr, is_checked),
                 found = ending_of(kernel, &compiler, is_checked);
    CHECK(compiler.compilations > 0);
    CHECK(found.message == expected.message);
    CHECK((found.words == expected.words));
    CHECK((found.hazards == expected.hazards));
    CHECK((found.uses == expected.uses));
    faults += expected.message.empty() ? 0 : 1;
    hazards += expected.hazards.empty() ? 0 : 1;
  }
  CHECK(faults > 0);
  CHECK(faults < count / 3);
  CHECK(hazards > count / 8);
}

}  // namespace
}  // namespace samebrot::compiler::test
