// A plug-in with which clang takes declarations that otherwise only nvcc takes. clang-nvcc compiles
// it against the user's own clang, and loads it only for a file that has failed without it.
#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/Passes/PassBuilder.h>

#include "managed_variables.hpp"
#include "redeclarations.hpp"
#include "shared_objects.hpp"
#include "unused_functions.hpp"

namespace samebrot::plugin {
namespace {

// The shim puts this on every function and variable. An attribute is the only hook that runs before
// clang has judged a declaration.
class AsNvcc : public clang::ParsedAttrInfo {
 public:
  AsNvcc() {
    static constexpr Spelling spellings[] = {{clang::ParsedAttr::AS_GNU, "samebrot_as_nvcc"}};
    Spellings = spellings;
    IsSupportedByPragmaAttribute = 1;
  }

  void getPragmaAttributeMatchRules(
      llvm::SmallVectorImpl<std::pair<clang::attr::SubjectMatchRule, bool>>& rules,
      const clang::LangOptions& /*language*/) const override {
    rules.emplace_back(clang::attr::SubjectMatchRule_function, true);
    rules.emplace_back(clang::attr::SubjectMatchRule_variable, true);
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const clang::ParsedAttr& attribute) const override {
    if (auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      join_execution_spaces(sema, *function);
      drop_unless_used(sema, *function);
    } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      leave_unconstructed(sema, *variable, attribute);
    }
    return AttributeApplied;
  }
};

class BeforeCodeGeneration : public clang::ASTConsumer {
 public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) restore_shared_objects(*declaration);
    return true;
  }
};

class Action : public clang::PluginASTAction {
 public:
  ActionType getActionType() override { return AddBeforeMainAction; }

  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    // The shim's `#pragma clang attribute push` lasts to the end of the source.
    compiler.getDiagnostics().setSeverity(clang::diag::err_pragma_attribute_no_pop_eof,
                                          clang::diag::Severity::Ignored, {});
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([](llvm::PassBuilder& builder) {
      builder.registerPipelineStartEPCallback(
          [](llvm::ModulePassManager& passes, auto...) { passes.addPass(ManagedVariables()); });
    });
    return std::make_unique<BeforeCodeGeneration>();
  }
};

const clang::ParsedAttrInfoRegistry::Add<AsNvcc> attribute("samebrot_as_nvcc", "");
const clang::FrontendPluginRegistry::Add<Action> action("samebrot", "takes what nvcc takes");

}  // namespace
}  // namespace samebrot::plugin
