#include "back_end.hpp"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <iterator>

namespace {

using samebrot::compiler::BackEnd;

[[gnu::constructor]] void start() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // These take a fifth of the time, and gain the code nothing.
  const char* const options[] = {"samebrot", "-enable-tail-merge=0", "-enable-misched=0", "-combiner-store-merging=0"};
  LLVMParseCommandLineOptions(static_cast<int>(std::size(options)), options, nullptr);
}

void discard(void* handle) { LLVMConsumeError(LLVMOrcDisposeLLJIT(static_cast<LLVMOrcLLJITRef>(handle))); }

BackEnd::Compiled compile(const char* text, std::size_t size, void (*fail)(void*, const char*), void* context) {
  const auto has_failed = [&](LLVMErrorRef error) {
    if (error == nullptr) return false;
    char* const message = LLVMGetErrorMessage(error);
    fail(context, message);
    LLVMDisposeErrorMessage(message);
    return true;
  };
  LLVMOrcLLJITRef jit = nullptr;
  if (has_failed(LLVMOrcCreateLLJIT(&jit, nullptr))) return {};

  LLVMContextRef llvm = LLVMContextCreate();
  LLVMOrcThreadSafeContextRef owner = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(llvm);
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(text, size, "kernel", 1);
  LLVMModuleRef module = nullptr;
  char* problem = nullptr;
  LLVMOrcExecutorAddress run = 0;
  if (LLVMParseIRInContext2(llvm, buffer, &module, &problem) != 0 ||
      LLVMVerifyModule(module, LLVMReturnStatusAction, &problem) != 0) {
    fail(context, problem);
  } else {
    LLVMSetDataLayout(module, LLVMOrcLLJITGetDataLayoutStr(jit));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    const bool is_added =
        !has_failed(LLVMRunPasses(module, "mem2reg,instsimplify,early-cse,simplifycfg,adce", nullptr, options)) &&
        !has_failed(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit),
                                                LLVMOrcCreateNewThreadSafeModule(module, owner)));
    LLVMDisposePassBuilderOptions(options);
    if (is_added) has_failed(LLVMOrcLLJITLookup(jit, &run, "run"));
  }
  LLVMDisposeMessage(problem);
  LLVMDisposeMemoryBuffer(buffer);
  LLVMOrcDisposeThreadSafeContext(owner);
  return {reinterpret_cast<void*>(run), jit};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] extern const BackEnd samebrot_back_end{compile, discard};

// A program may exit while the device's threads compile, so LLVM's objects are never destroyed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
}
