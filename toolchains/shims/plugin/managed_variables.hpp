// __managed__ variables, which the shim declares as __device__ ones in a section of their own. As
// with nvcc, the host has a pointer in each one's place, which the runtime sets on first use.
#pragma once

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace samebrot::plugin {

class ManagedOnHost {
 public:
  explicit ManagedOnHost(llvm::Module& module)
      : module_(module), builder_(module.getContext()), pointer_(builder_.getPtrTy()) {
    // In relocatable code, relocatable_module.h defines and sets this one.
    handle_ = module.getNamedGlobal("__samebrot_module");
    if (handle_ == nullptr) handle_ = module.getNamedGlobal("__cuda_gpubin_handle");
    register_module_first();
  }

  void replace(llvm::GlobalVariable& variable) {
    auto* slot = new llvm::GlobalVariable(
        module_, pointer_, false, variable.getLinkage(),
        variable.isDeclaration() ? nullptr : llvm::Constant::getNullValue(pointer_));
    slot->setVisibility(variable.getVisibility());
    slot->setDSOLocal(variable.isDSOLocal());
    slot->setComdat(variable.getComdat());
    slot->takeName(&variable);
    if (handle_ == nullptr || !(change_registration(variable, *slot) || slot->isDeclaration())) {
      refuse(*slot, "must be defined outside any function, or be extern in relocatable code");
      return;
    }
    // That list only keeps the variable's symbol wanted, which the slot can do as well.
    if (llvm::GlobalVariable* list = module_.getNamedGlobal("__clang_gpu_used_external")) {
      llvm::Constant* old = list->getInitializer();
      if (llvm::is_contained(old->operands(), &variable)) old->handleOperandChange(&variable, slot);
    }
    llvm::removeFromUsedLists(module_, [&](llvm::Constant* used) { return used == &variable; });
    variable.removeDeadConstantUsers();
    while (llvm::GlobalVariable* holder = holder_of(variable)) initialise_later(*holder);
    llvm::convertUsersOfConstantsToInstructions({&variable});
    for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
      if (auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser())) {
        const auto* join = llvm::dyn_cast<llvm::PHINode>(user);
        builder_.SetInsertPoint(join != nullptr ? join->getIncomingBlock(use)->getTerminator()
                                                : user);
        use.set(builder_.CreateCall(&reader(), {slot}));
      }
    }
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
    } else {
      refuse(*slot, "cannot be used where its address must be a constant");
    }
  }

 private:
  void refuse(const llvm::GlobalVariable& slot, const std::string& reason) {
    module_.getContext().emitError("the __managed__ variable " + llvm::demangle(slot.getName()) +
                                   ' ' + reason);
  }

  /// A variable whose initial value holds this constant, or null.
  static llvm::GlobalVariable* holder_of(llvm::Constant& constant) {
    for (llvm::User* user : constant.users()) {
      auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(user);
      if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(user))
        holder = holder_of(*llvm::cast<llvm::Constant>(user));
      if (holder != nullptr && !holder->getName().starts_with("llvm.") && !holder->isThreadLocal())
        return holder;
    }
    return nullptr;
  }

  // clang also makes a private variable of a local's list of constants, and copies from there.
  void initialise_later(llvm::GlobalVariable& holder) {
    llvm::Constant* value = holder.getInitializer();
    holder.setInitializer(llvm::Constant::getNullValue(value->getType()));
    holder.setConstant(false);
    const auto is_copy = [](llvm::User* user) { return llvm::isa<llvm::MemCpyInst>(user); };
    if (holder.hasPrivateLinkage() && llvm::all_of(holder.users(), is_copy)) {
      for (llvm::User* user : llvm::to_vector(holder.users())) {
        builder_.SetInsertPoint(llvm::cast<llvm::Instruction>(user));
        builder_.CreateStore(value, &holder);
      }
      return;
    }
    auto* constructor =
        llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                               llvm::Function::InternalLinkage, "__point_to_managed", module_);
    llvm::IRBuilder<> code(llvm::BasicBlock::Create(module_.getContext(), "", constructor));
    code.CreateStore(value, &holder);
    code.CreateRetVoid();
    // Relocatable code is registered by a constructor of the default priority.
    const bool is_relocatable = handle_->getName() == "__samebrot_module";
    llvm::appendToGlobalCtors(module_, constructor, default_priority - (is_relocatable ? 0 : 1));
  }

  // The constructors of the file's own objects may use the variables.
  void register_module_first() {
    llvm::transformGlobalCtors(module_, [&](llvm::Constant* entry) {
      llvm::Constant* function = entry->getAggregateElement(1);
      if (function->getName() != "__cuda_module_ctor") return entry;
      return llvm::ConstantStruct::get(
          llvm::cast<llvm::StructType>(entry->getType()),
          {builder_.getInt32(default_priority - 2), function, entry->getAggregateElement(2)});
    });
  }

  // clang registers a variable with a call, or in relocatable code with an entry in a table.
  bool change_registration(llvm::GlobalVariable& variable, llvm::GlobalVariable& slot) {
    for (llvm::User* user : variable.users()) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (call != nullptr && call->getCalledOperand()->getName() == "__cudaRegisterVar") {
        call->setCalledFunction(
            module_.getOrInsertFunction("__cudaRegisterManagedVar", call->getFunctionType()));
        call->setArgOperand(1, &slot);
        return true;
      }
    }
    constexpr unsigned flags_field = 3, address_field = 4, managed_flag = 1;
    for (llvm::GlobalVariable& entry : module_.globals()) {
      if (!entry.getSection().starts_with("llvm_offload_entries")) continue;
      const auto* old = llvm::dyn_cast<llvm::ConstantStruct>(entry.getInitializer());
      if (old == nullptr || old->getOperand(address_field) != &variable) continue;
      llvm::SmallVector<llvm::Constant*> fields;
      for (unsigned at = 0; at < old->getNumOperands(); ++at) fields.push_back(old->getOperand(at));
      fields[flags_field] = builder_.getInt32(managed_flag);
      fields[address_field] = &slot;
      entry.setInitializer(llvm::ConstantStruct::get(old->getType(), fields));
      return true;
    }
    return false;
  }

  // void* read(void** slot) { if (!*slot) __cudaInitModule(handle); return *slot; }
  llvm::Function& reader() {
    if (reader_ != nullptr) return *reader_;
    reader_ = llvm::Function::Create(llvm::FunctionType::get(pointer_, {pointer_}, false),
                                     llvm::Function::InternalLinkage, "__read_managed", module_);
    const auto block = [&] { return llvm::BasicBlock::Create(module_.getContext(), "", reader_); };
    llvm::BasicBlock *test = block(), *load_module = block(), *done = block();
    llvm::IRBuilder<> code(test);
    llvm::Value* slot = reader_->getArg(0);
    code.CreateCondBr(code.CreateIsNull(code.CreateLoad(pointer_, slot)), load_module, done);
    code.SetInsertPoint(load_module);
    code.CreateCall(module_.getOrInsertFunction("__cudaInitModule", code.getInt8Ty(), pointer_),
                    {code.CreateLoad(pointer_, handle_)});
    code.CreateBr(done);
    code.SetInsertPoint(done);
    code.CreateRet(code.CreateLoad(pointer_, slot));
    return *reader_;
  }

  static constexpr int default_priority = 65535;

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::PointerType* pointer_;
  llvm::GlobalVariable* handle_ = nullptr;
  llvm::Function* reader_ = nullptr;
};

inline void mark_managed_on_device(llvm::GlobalVariable& variable) {
  llvm::LLVMContext& context = variable.getContext();
  llvm::Constant* yes = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1);
  variable.getParent()
      ->getOrInsertNamedMetadata("nvvm.annotations")
      ->addOperand(llvm::MDNode::get(
          context, {llvm::ValueAsMetadata::get(&variable), llvm::MDString::get(context, "managed"),
                    llvm::ValueAsMetadata::get(yes)}));
  variable.setSection("");
}

struct ManagedVariables : llvm::PassInfoMixin<ManagedVariables> {
  static llvm::PreservedAnalyses run(llvm::Module& module, llvm::ModuleAnalysisManager& /*all*/) {
    llvm::SmallVector<llvm::GlobalVariable*> variables;
    for (llvm::GlobalVariable& variable : module.globals()) {
      if (variable.getSection() == "__nv_managed_data__") variables.push_back(&variable);
    }
    if (variables.empty()) return llvm::PreservedAnalyses::all();
    if (module.getTargetTriple().isNVPTX()) {
      for (llvm::GlobalVariable* variable : variables) mark_managed_on_device(*variable);
    } else {
      ManagedOnHost host(module);
      for (llvm::GlobalVariable* variable : variables) host.replace(*variable);
    }
    return llvm::PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }  // NOLINT(readability-identifier-naming): LLVM's name.
};

}  // namespace samebrot::plugin
