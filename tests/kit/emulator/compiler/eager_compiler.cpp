#include "eager_compiler.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "rig.hpp"

namespace samebrot::compiler::test {
namespace {

[[gnu::constructor]] void serve_rig() {
  if (std::getenv("SAMEBROT_EMULATOR_COMPILE") != nullptr)
    machine::test::default_compiler = new EagerCompiler(best_target().value());
}

}  // namespace

std::vector<Target> targets() {
  std::vector<Target> all{best_target().value()};
  if (all.front() != Target::avx2) all.push_back(Target::avx2);
  return all;
}

EagerCompiler::EagerCompiler(Target target) : LlvmCompiler(SAMEBROT_PLUG_IN, target) {
  is_eager = true;
}

std::unique_ptr<machine::NativeCode> EagerCompiler::write(const machine::Routine& routine,
                                                          const machine::Variant& variant,
                                                          const std::vector<bool>& uncommon) {
  if (!learns && std::ranges::count(uncommon, true) != 0) return nullptr;
  ++compilations;
  return LlvmCompiler::write(routine, variant, uncommon);
}

void EagerCompiler::fail(const std::string& problem) {
  std::fprintf(stderr, "%s\n", problem.c_str());
  std::abort();
}

}  // namespace samebrot::compiler::test
