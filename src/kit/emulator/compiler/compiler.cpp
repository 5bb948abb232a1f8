#include "compiler/compiler.hpp"

#include <dlfcn.h>
#include <chrono>
#include <fstream>

#include "compiler/writer.hpp"

namespace samebrot::compiler {

std::optional<Target> best_target() {
  if (getenv("AVX2")) return Target::avx2;
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512cd") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (!has_avx2) return std::nullopt;
  return has_avx512 ? Target::avx512 : Target::avx2;
}

std::unique_ptr<machine::NativeCode> LlvmCompiler::compile(const machine::Routine& routine,
                                                           const machine::Variant& variant,
                                                           const std::vector<bool>& uncommon) {
  auto t0 = std::chrono::steady_clock::now();
  std::call_once(loading_, [&] {
    void* const library = dlopen(plug_in_.c_str(), RTLD_NOW);
    if (library == nullptr) return fail(dlerror());
    back_end_ = static_cast<const BackEnd*>(dlsym(library, "samebrot_back_end"));
  });
  if (back_end_ == nullptr) return nullptr;
  auto t1 = std::chrono::steady_clock::now();
  auto code = std::make_unique<machine::NativeCode>();
  const std::string text = write_module(Plan(routine, variant, uncommon, target_), *code);
  auto t2 = std::chrono::steady_clock::now();
  if (getenv("DUMP")) std::ofstream(getenv("DUMP")) << text;
  const auto tell = [](void* self, const char* problem) {
    static_cast<LlvmCompiler*>(self)->fail(problem);
  };
  const BackEnd::Compiled compiled = back_end_->compile(text.c_str(), text.size(), tell, this);
  auto t3 = std::chrono::steady_clock::now();
  if (getenv("SAY"))
    fprintf(stderr, "JIT %.40s steps %zu uncommon %ld: load %.1f write %.1f llvm %.1f ms\n",
            routine.function->name.c_str(), routine.steps.size(),
            std::count(uncommon.begin(), uncommon.end(), true), (t1 - t0).count() / 1e6,
            (t2 - t1).count() / 1e6, (t3 - t2).count() / 1e6);
  if (getenv("SAY"))
    for (size_t i = 0; i < uncommon.size(); ++i)
      if (uncommon[i])
        fprintf(stderr, "  unc %s\n",
                routine.function->instructions[routine.steps[i].instruction].opcode->text.c_str());
  if (compiled.handle != nullptr) code->owner.reset(compiled.handle, back_end_->discard);
  code->run = reinterpret_cast<machine::NativeCode::Function>(compiled.run);
  return code->run != nullptr ? std::move(code) : nullptr;
}

}  // namespace samebrot::compiler
