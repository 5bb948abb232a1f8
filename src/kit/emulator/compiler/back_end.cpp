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

constexpr const char* triple = "x86_64-pc-linux-gnu";

[[gnu::constructor]] void start() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  // These take a fifth of the time, and gain the code nothing.
  const char* const options[] = {"samebrot", "-enable-tail-merge=0", "-enable-misched=0",
                                 "-combiner-store-merging=0"};
  LLVMParseCommandLineOptions(static_cast<int>(std::size(options)), options, nullptr);
}

struct Complaints {
  bool has_failed(LLVMErrorRef error) const {
    if (error == nullptr) return false;
    char* const message = LLVMGetErrorMessage(error);
    fail(context, message);
    LLVMDisposeErrorMessage(message);
    return true;
  }

  BackEnd::Fail fail;
  void* context;
};

// Null if it has failed.
LLVMMemoryBufferRef object_of(const char* text, std::size_t size, const Complaints& complaints) {
  LLVMContextRef llvm = LLVMContextCreate();
  LLVMModuleRef module = nullptr;
  LLVMTargetRef target = nullptr;
  LLVMMemoryBufferRef object = nullptr;
  char* problem = nullptr;
  if (LLVMGetTargetFromTriple(triple, &target, &problem) == 0 &&
      LLVMParseIRInContext(llvm, LLVMCreateMemoryBufferWithMemoryRange(text, size, "kernel", 1),
                           &module, &problem) == 0 &&
      LLVMVerifyModule(module, LLVMReturnStatusAction, &problem) == 0) {
    LLVMDisposeMessage(problem);
    problem = nullptr;
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        target, triple, "", "", LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (!complaints.has_failed(LLVMRunPasses(
            module, "mem2reg,instsimplify,early-cse,simplifycfg,adce", machine, options)))
      LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &problem, &object);
    LLVMDisposePassBuilderOptions(options);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
  }
  if (problem != nullptr) complaints.fail(complaints.context, problem);
  LLVMDisposeMessage(problem);
  LLVMContextDispose(llvm);
  return object;
}

BackEnd::Compiled compile(const char* text, std::size_t size, BackEnd::Fail fail, void* context) {
  const Complaints complaints{fail, context};
  LLVMOrcLLJITRef jit = nullptr;
  if (complaints.has_failed(LLVMOrcCreateLLJIT(&jit, nullptr))) return {};
  LLVMMemoryBufferRef object = object_of(text, size, complaints);
  LLVMOrcExecutorAddress run = 0;
  if (object != nullptr && !complaints.has_failed(LLVMOrcLLJITAddObjectFile(
                               jit, LLVMOrcLLJITGetMainJITDylib(jit), object)))
    complaints.has_failed(LLVMOrcLLJITLookup(jit, &run, "run"));
  return {reinterpret_cast<void*>(run), jit};  // NOLINT(performance-no-int-to-ptr)
}

void discard(void* handle) {
  LLVMConsumeError(LLVMOrcDisposeLLJIT(static_cast<LLVMOrcLLJITRef>(handle)));
}

}  // namespace

extern "C" {

[[gnu::visibility("default")]] extern const BackEnd samebrot_back_end{compile, discard};

// A program may exit while the device's threads compile, so LLVM's objects are never destroyed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
int __wrap___cxa_atexit(void (*)(void*), void*, void*) { return 0; }
}
