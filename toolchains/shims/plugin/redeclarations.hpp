// Declarations of one function that differ in __host__ or __device__. clang sees overloads there,
// and nvcc one function that has all the words of both.
#pragma once

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace samebrot::plugin {

template <class Attribute>
void add_to_each_declaration(clang::FunctionDecl& function) {
  for (clang::FunctionDecl* each : function.redecls()) {
    if (!each->hasAttr<Attribute>()) each->addAttr(Attribute::Create(function.getASTContext()));
  }
}

/// The one earlier function of this signature, or null. Two of them are overloads written for
/// clang.
inline clang::FunctionDecl* earlier_declaration(clang::Sema& sema, clang::FunctionDecl& function) {
  clang::FunctionDecl* earlier = nullptr;
  const clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  for (clang::NamedDecl* named : scope->lookup(function.getDeclName())) {
    clang::FunctionDecl* other = named->getAsFunction();
    if (other == nullptr || sema.IsOverload(&function, other, false, false)) continue;
    if (earlier != nullptr) return nullptr;
    earlier = other;
  }
  return earlier;
}

inline void join_execution_spaces(clang::Sema& sema, clang::FunctionDecl& function) {
  using enum clang::CUDAFunctionTarget;
  const clang::SourceManager& sources = sema.getSourceManager();
  clang::FunctionDecl* earlier = earlier_declaration(sema, function);
  if (earlier == nullptr || earlier->isImplicit()) return;
  const auto one = sema.CUDA().IdentifyTarget(earlier, true);
  const auto other = sema.CUDA().IdentifyTarget(&function, true);
  if (one == other || one == Global || other == Global) return;
  // Without a qualifier, a __host__ and a __device__ function are a pair that clang takes.
  const bool is_error = function.getQualifier() || one == HostDevice || other == HostDevice;
  // A project's function must not replace one of the maths library's.
  const bool is_same_library = sources.isInSystemHeader(earlier->getLocation()) ==
                               sources.isInSystemHeader(function.getLocation());
  if (!is_error || !is_same_library) return;
  const bool is_host =
      earlier->hasAttr<clang::CUDAHostAttr>() || function.hasAttr<clang::CUDAHostAttr>();
  for (clang::FunctionDecl* each : {earlier, &function}) {
    add_to_each_declaration<clang::CUDADeviceAttr>(*each);
    if (is_host) add_to_each_declaration<clang::CUDAHostAttr>(*each);
  }
}

/// clang matches a specialisation only with a template that has the same words.
inline void join_with_template(clang::Sema& sema, clang::FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  if (lists == 0 || !function.getTemplateParameterList(lists - 1)->empty() ||
      function.hasAttr<clang::CUDAGlobalAttr>()) {
    return;
  }
  const auto own = sema.CUDA().IdentifyTarget(&function, true);
  std::vector<clang::FunctionDecl*> joined = {&function};
  const clang::DeclContext* scope = function.getDeclContext()->getRedeclContext();
  for (clang::NamedDecl* named : scope->lookup(function.getDeclName())) {
    if (!llvm::isa<clang::FunctionTemplateDecl>(named)) continue;
    const auto target = sema.CUDA().IdentifyTarget(named->getAsFunction(), true);
    if (target == own || target == clang::CUDAFunctionTarget::Global) return;
    joined.push_back(named->getAsFunction());
  }
  if (joined.size() == 1) return;
  for (clang::FunctionDecl* each : joined) {
    add_to_each_declaration<clang::CUDADeviceAttr>(*each);
    add_to_each_declaration<clang::CUDAHostAttr>(*each);
  }
}

}  // namespace samebrot::plugin
