// nvcc instantiates no kernel's body for the host, so a kernel template may call what is declared
// only under `#ifdef __CUDA_ARCH__`. The host's side of a kernel is a stub, which needs no body.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace samebrot::plugin {

inline void empty_kernel_template(clang::Decl& declaration) {
  clang::ASTContext& context = declaration.getASTContext();
  clang::FunctionDecl* kernel = declaration.getAsFunction();
  if (context.getLangOpts().CUDAIsDevice || kernel == nullptr || !kernel->isTemplated() ||
      !kernel->hasAttr<clang::CUDAGlobalAttr>() || !kernel->doesThisDeclarationHaveABody()) {
    return;
  }
  const clang::SourceLocation place = kernel->getLocation();
  kernel->setBody(clang::CompoundStmt::Create(context, {}, {}, place, place));
}

}  // namespace samebrot::plugin
