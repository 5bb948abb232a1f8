// Compiles routines to the host's own code, with LLVM.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "compiler/back_end.hpp"
#include "compiler/target.hpp"
#include "machine/native.hpp"

namespace samebrot::compiler {

/// Nothing if there is none for this processor.
std::optional<Target> best_target();

class LlvmCompiler : public machine::Compiler {
 public:
  /// The plug-in is loaded when it is first needed.
  LlvmCompiler(std::filesystem::path plug_in, Target target)
      : plug_in_(std::move(plug_in)), target_(target) {}
  virtual ~LlvmCompiler() = default;

  std::unique_ptr<machine::NativeCode> write(const machine::Routine& routine,
                                             const machine::Variant& variant,
                                             const std::vector<bool>& uncommon) override;
  void build(machine::NativeCode& code) override;

 private:
  /// The interpreter then goes on, with the same results.
  virtual void fail(const std::string& problem) = 0;

  std::filesystem::path plug_in_;
  Target target_;
  std::once_flag loading_;
  const BackEnd* back_end_ = nullptr;
};

}  // namespace samebrot::compiler
