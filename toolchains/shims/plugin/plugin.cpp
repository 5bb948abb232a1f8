// A plug-in with which clang takes declarations that otherwise only nvcc takes. clang-nvcc compiles
// it against the user's own clang, and loads it only for a file that has failed without it.
#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/ParsedAttrInfo.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <llvm/Passes/PassBuilder.h>

#include "cluster_dimensions.hpp"
#include "kernel_bodies.hpp"
#include "managed_variables.hpp"
#include "redeclarations.hpp"
#include "shared_objects.hpp"
#include "unused_functions.hpp"
#include "unused_templates.hpp"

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
      join_with_template(sema, *function);
      drop_unless_used(sema, *function);
    } else if (auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      leave_unconstructed(sema, *variable, attribute);
    }
    return AttributeApplied;
  }
};

class BeforeCodeGeneration : public clang::ASTConsumer {
 public:
  explicit BeforeCodeGeneration(HeldErrors& errors) : errors_(errors) {}

  bool HandleTopLevelDecl(clang::DeclGroupRef group) override {
    for (clang::Decl* declaration : group) visit(*declaration);
    return true;
  }

 private:
  void visit(clang::Decl& declaration) {
    restore_shared_object(declaration);
    empty_kernel_template(declaration);
    errors_.release_for(declaration);
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      for (clang::Decl* inner : llvm::cast<clang::DeclContext>(declaration).decls()) visit(*inner);
    }
  }

  HeldErrors& errors_;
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
    const auto ignore = [&](clang::diag::kind error) {
      compiler.getDiagnostics().setSeverity(error, clang::diag::Severity::Ignored, {});
    };
    // The shim's `#pragma clang attribute push` lasts to the end of the source.
    ignore(clang::diag::err_pragma_attribute_no_pop_eof);
    // clang then goes on as if the call began with `this->`, as it does for MSVC's code.
    ignore(clang::diag::err_found_in_dependent_base);
    compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back([](llvm::PassBuilder& builder) {
      builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, auto...) {
        passes.addPass(ManagedVariables());
        passes.addPass(ClusterDimensions());
      });
    });
    auto errors = std::make_unique<HeldErrors>(compiler);
    auto consumer = std::make_unique<BeforeCodeGeneration>(*errors);
    compiler.getDiagnostics().setClient(errors.release());
    return consumer;
  }
};

const clang::ParsedAttrInfoRegistry::Add<AsNvcc> attribute("samebrot_as_nvcc", "");
const clang::FrontendPluginRegistry::Add<Action> action("samebrot", "takes what nvcc takes");

}  // namespace
}  // namespace samebrot::plugin
