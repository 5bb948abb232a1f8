// __shared__ objects with a constructor or a destructor, such as cuda::barrier. nvcc calls neither.
#pragma once

#include <clang/Sema/Sema.h>

namespace samebrot::plugin {

/// An alias is the one kind of variable for which clang seeks no constructor, in a template's
/// instances too.
inline void leave_unconstructed(clang::Sema& sema, clang::VarDecl& variable,
                                const clang::AttributeCommonInfo& attribute) {
  clang::ASTContext& context = sema.getASTContext();
  const clang::QualType type = context.getBaseElementType(variable.getType());
  if (!variable.hasAttr<clang::CUDASharedAttr>() || variable.hasExternalStorage() ||
      !(type->isRecordType() || type->isDependentType()) ||
      (variable.isFileVarDecl() && (variable.isTemplated() || variable.isStaticDataMember()))) {
    return;
  }
  // Nor does clang instantiate an alias's class, unless its alignment is asked for.
  const clang::SourceLocation place = variable.getLocation();
  const clang::ExprResult alignment = sema.CreateUnaryExprOrTypeTraitExpr(
      context.getTrivialTypeSourceInfo(type, place), place, clang::UETT_AlignOf, place);
  if (!alignment.isUsable()) return;
  sema.AddAlignedAttr(&variable, attribute, alignment.get(), false);
  variable.addAttr(clang::AliasAttr::CreateImplicit(context, ""));
  variable.addAttr(clang::NoDestroyAttr::CreateImplicit(context));
}

/// Outside a function, code generation would take that alias at its word.
inline void restore_shared_object(clang::Decl& declaration) {
  if (declaration.hasAttr<clang::CUDASharedAttr>()) declaration.dropAttr<clang::AliasAttr>();
}

}  // namespace samebrot::plugin
