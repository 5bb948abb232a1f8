// __cluster_dims__, which the shim makes an annotation. clang has the attribute, but drops it for
// NVIDIA's GPUs.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <string>

namespace samebrot::plugin {

/// A first of 0 leaves them to the launch.
inline std::string dimensions_in(const llvm::Constant& arguments) {
  const auto* const list = llvm::dyn_cast<llvm::GlobalVariable>(&arguments);
  std::string text;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto* const size = llvm::dyn_cast_or_null<llvm::ConstantInt>(
        list == nullptr ? nullptr : list->getInitializer()->getAggregateElement(axis));
    text += axis == 0 ? "" : ",";
    text += size != nullptr ? std::to_string(size->getZExtValue()) : list == nullptr ? "0" : "1";
  }
  return text;
}

struct ClusterDimensions : llvm::PassInfoMixin<ClusterDimensions> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*all*/) {
    constexpr unsigned subject_field = 0, text_field = 1, arguments_field = 4;
    const llvm::GlobalVariable* const all = module.getNamedGlobal("llvm.global.annotations");
    if (all == nullptr || !module.getTargetTriple().isNVPTX())
      return llvm::PreservedAnalyses::all();
    for (const llvm::Use& use : all->getInitializer()->operands()) {
      const auto field = [&](unsigned index) {
        return llvm::cast<llvm::Constant>(use)->getAggregateElement(index)->stripPointerCasts();
      };
      auto* const kernel = llvm::dyn_cast<llvm::Function>(field(subject_field));
      llvm::StringRef text;
      if (kernel != nullptr && llvm::getConstantStringInfo(field(text_field), text) &&
          text == "samebrot_cluster_dims")
        kernel->addFnAttr("nvvm.cluster_dim", dimensions_in(*field(arguments_field)));
    }
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name.
};

}  // namespace samebrot::plugin
