// A compiler for tests. It takes every routine before that runs, and ends the program if it fails.
#pragma once

#include <atomic>
#include <vector>

#include "compiler/compiler.hpp"

namespace samebrot::compiler::test {

/// Those that this processor can run.
std::vector<Target> targets();

class EagerCompiler final : public LlvmCompiler {
 public:
  explicit EagerCompiler(Target target);

  std::unique_ptr<machine::NativeCode> write(const machine::Routine& routine,
                                             const machine::Variant& variant,
                                             const std::vector<bool>& uncommon) override;

  /// If not, a routine keeps its first code, with all of its guesses.
  bool learns = true;
  std::atomic<unsigned> compilations = 0;

 private:
  void fail(const std::string& problem) override;
};

}  // namespace samebrot::compiler::test
