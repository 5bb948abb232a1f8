// Errors in the body of a template that is never instantiated. nvcc does not read such a body under
// `#ifdef __CUDA_ARCH__`. clang's own -fdelayed-template-parsing could change which overload the
// other templates call.
#pragma once

#include <clang/AST/ASTLambda.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/MapVector.h>

namespace samebrot::plugin {

/// Stands before clang's printer, and holds those errors back until their template is used.
class HeldErrors : public clang::DiagnosticConsumer {
 public:
  explicit HeldErrors(clang::CompilerInstance& compiler)
      : compiler_(compiler), engine_(compiler.getDiagnostics()), printer_(engine_.takeClient()) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic& message) override {
    if (level != clang::DiagnosticsEngine::Note) holder_ = holder_of(level, message);
    if (holder_ == nullptr) {
      DiagnosticConsumer::HandleDiagnostic(level, message);
      printer_->HandleDiagnostic(level, message);
      return;
    }
    held_[holder_].emplace_back(level, message);
    engine_.Reset(/*soft=*/true);
  }

  void EndSourceFile() override { printer_->EndSourceFile(); }
  void finish() override { printer_->finish(); }

  /// Is told of each declaration before its code is generated.
  void release_for(const clang::Decl& declaration) {
    const clang::FunctionDecl* function = declaration.getAsFunction();
    const clang::FunctionDecl* pattern = function != nullptr && function->isTemplateInstantiation()
                                             ? function->getTemplateInstantiationPattern()
                                             : nullptr;
    // clang silently drops the calls of an invalid declaration, so there its use would not show.
    const auto found = llvm::find_if(held_, [&](const auto& each) {
      return each.first == pattern || each.first->isInvalidDecl();
    });
    if (found == held_.end()) return;
    const auto [faulty, messages] = std::move(*found);
    held_.erase(found);
    is_holding_ = false;
    for (const clang::StoredDiagnostic& message : messages) engine_.Report(message);
    const auto error = clang::DiagnosticsEngine::Error;
    engine_.Report(faulty->getLocation(), engine_.getCustomDiagID(error, "%0 does not compile"))
        << faulty;
  }

 private:
  [[nodiscard]] const clang::FunctionDecl* holder_of(clang::DiagnosticsEngine::Level level,
                                                     const clang::Diagnostic& message) const {
    if (level != clang::DiagnosticsEngine::Error || !is_holding_ || getNumErrors() > 0 ||
        !compiler_.hasSema() || compiler_.getSema().inTemplateInstantiation() ||
        engine_.getDiagnosticIDs()->isWarningOrExtension(message.getID())) {
      return nullptr;
    }
    const clang::FunctionDecl* outermost = nullptr;
    for (auto* scope = compiler_.getSema().CurContext; scope; scope = scope->getLexicalParent()) {
      if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(scope)) outermost = function;
    }
    const bool is_template = outermost != nullptr && outermost->isDependentContext() &&
                             !clang::isLambdaCallOperator(outermost);
    return is_template ? outermost : nullptr;
  }

  clang::CompilerInstance& compiler_;
  clang::DiagnosticsEngine& engine_;
  std::unique_ptr<clang::DiagnosticConsumer> printer_;
  llvm::MapVector<const clang::FunctionDecl*, std::vector<clang::StoredDiagnostic>> held_;
  const clang::FunctionDecl* holder_ = nullptr;
  bool is_holding_ = true;
};

}  // namespace samebrot::plugin
