#include "compiler/compiler.hpp"

#include <dlfcn.h>

#include "compiler/writer.hpp"

namespace samebrot::compiler {

std::optional<Target> best_target() {
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512cd") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (!has_avx2) return std::nullopt;
  return has_avx512 ? Target::avx512 : Target::avx2;
}

std::unique_ptr<machine::NativeCode> LlvmCompiler::write(const machine::Routine& routine,
                                                         const machine::Variant& variant,
                                                         const std::vector<bool>& uncommon) {
  auto code = std::make_unique<machine::NativeCode>();
  code->source = write_module(Plan(routine, variant, uncommon, target_), *code);
  return code;
}

void LlvmCompiler::build(machine::NativeCode& code) {
  std::call_once(loading_, [&] {
    void* const library = dlopen(plug_in_.c_str(), RTLD_NOW);
    if (library == nullptr) return fail(dlerror());
    back_end_ = static_cast<const BackEnd*>(dlsym(library, "samebrot_back_end"));
  });
  const std::string text = std::move(code.source);
  if (back_end_ == nullptr) return;
  const auto tell = [](void* self, const char* problem) {
    static_cast<LlvmCompiler*>(self)->fail(problem);
  };
  const BackEnd::Compiled compiled = back_end_->compile(text.c_str(), text.size(), tell, this);
  if (compiled.handle != nullptr) code.owner.reset(compiled.handle, back_end_->discard);
  code.run = reinterpret_cast<machine::NativeCode::Function>(compiled.run);
}

}  // namespace samebrot::compiler
