#include "device/module.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "binary/fatbin.hpp"
#include "device/card.hpp"
#include "device/errors.hpp"
#include "device/loading.hpp"
#include "device/stop.hpp"
#include "ptx/parser.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::device {
namespace {

std::string fix_for(const std::string& number) {
  return "  nvcc:  -gencode arch=compute_" + number + ",code=[sm_" + number + ",compute_" + number +
         "], or -arch=sm_" + number + ", and no -dlto\n  clang: --cuda-gpu-arch=sm_" + number +
         " --cuda-include-ptx=all\n  CMake: have " + number +
         " in CMAKE_CUDA_ARCHITECTURES, without -real, or set SAMEBROT_TRACEABLE=ON";
}

}  // namespace

const CardCode& Module::code() {
  if (!has_code_)
    code_ = wrapper_ != nullptr ? choose_code(wrapper_) : choose_loaded_code(image_, options_);
  has_code_ = true;
  return code_;
}

const std::shared_ptr<machine::Program>& Module::program(const Context* context) {
  if (context == nullptr && first_) return first_;
  if (const auto known = programs_.find(context); known != programs_.end()) return known->second;
  if (first_ && programs_.empty()) return programs_[context] = first_;
  code();
  std::vector<ptx::Module> modules;
  for (std::size_t index = 0; index < code_.ptx.size(); ++index) {
    const fatbin::Image& image = code_.ptx[index];
    const std::string source = image.source.empty() ? "the program" : std::string(image.source);
    std::vector<ptx::Module> parsed = ptx::parse(
        fatbin::ptx_text(image), "the " + fatbin::architecture_name(image) + " PTX of " + source);
    for (ptx::Module& module : parsed) arithmetic_.rewrite(module, code_.ptxas_options[index]);
    std::ranges::move(parsed, std::back_inserter(modules));
  }
  const auto made = std::make_shared<machine::Program>(memory_, std::move(modules), first_);
  if (!first_) first_ = made;
  return context == nullptr ? first_ : programs_[context] = made;
}

const machine::Kernel& Module::kernel(const Context* context, const std::string& symbol) {
  const machine::Kernel* found = program(context)->find_kernel(symbol);
  if (found == nullptr) {
    explain_absence(symbol);
    stop(Cause::bad_build, "the compiler left " + ptx::readable_name(symbol) +
                               " out of the PTX. Does __CUDA_ARCH__ hide its launch?");
  }
  return *found;
}

std::optional<machine::Allocation> Module::variable(const Context* context,
                                                    const std::string& symbol) {
  std::optional<machine::Allocation> found = program(context)->find_variable(symbol);
  if (!found) explain_absence(symbol);
  return found;
}

void Module::explain_absence(const std::string& symbol) const {
  if (code_.foreign) {
    static bool told = false;
    if (!std::exchange(told, true)) {
      print_notice("an H100, which the emulator is, cannot run " + ptx::readable_name(symbol) +
                   ": it was built for " + *code_.foreign + ". Build it for this GPU too:\n" +
                   fix_for(std::to_string(architecture)));
    }
    throw Failure{code_.is_linked ? cudaErrorSymbolNotFound : cudaErrorNoKernelImageForDevice};
  }
  if (code_.missing_ptx) {
    stop(Cause::bad_build, "an H100 would run machine code for " + ptx::readable_name(symbol) +
                               ". The emulator needs the PTX that this was made from, compute_" +
                               *code_.missing_ptx +
                               "'s, and the program does not hold it. Build it with that PTX:\n" +
                               fix_for(*code_.missing_ptx));
  }
}

const fatbin::Usage* Module::built_usage(const machine::Kernel& kernel) const {
  return code_.cubin ? code_.cubin->find(kernel.symbol, kernel.symbol) : nullptr;
}

const Footprint& Module::footprint(const machine::Kernel& kernel) {
  if (const auto known = footprints_.find(kernel.symbol); known != footprints_.end()) {
    return known->second;
  }
  if (code_.cubin && built_usage(kernel) != nullptr) {
    return footprints_[kernel.symbol] = footprint_in({&*code_.cubin, 1}, kernel);
  }
  if (!code_.is_linked) assembled_.clear();
  for (std::size_t index = assembled_.size(); index < code_.ptx.size(); ++index) {
    assembled_.push_back(assemble(code_.ptx[index], kernel.symbol, code_.is_linked));
  }
  return footprints_[kernel.symbol] = footprint_in(assembled_, kernel);
}

std::size_t Module::static_shared_bytes(const machine::Kernel& kernel) const {
  const fatbin::Usage* usage = built_usage(kernel);
  if (usage == nullptr) return kernel.static_shared_bytes;
  return usage->shared_bytes -
         std::min<std::size_t>(usage->shared_bytes, h100.reservedSharedMemPerBlock);
}

void Module::add_managed(void** pointer, std::string symbol) {
  managed_.push_back({pointer, std::move(symbol)});
}

void Module::load_managed() {
  for (const auto& [pointer, symbol] : managed_) {
    if (const auto found = variable(nullptr, symbol))
      *pointer = machine::pointer_to(found->address);
  }
  managed_loaded_ = true;
}

bool Module::manages(machine::Address address) const {
  return managed_loaded_ && std::ranges::any_of(managed_, [&](const Managed& managed) {
           return *managed.pointer == machine::pointer_to(address);
         });
}

bool Module::loses(const Context& context, const machine::Allocation& variable) const {
  const auto is_in = [&](const std::shared_ptr<machine::Program>& program) {
    const auto found = program ? program->find_variable(variable.name) : std::nullopt;
    return found && found->address == variable.address;
  };
  const auto own = programs_.find(&context);
  if (programs_.size() == programs_.count(&context) && is_in(first_)) return true;
  return own != programs_.end() && variable.kind != machine::Allocation::Kind::managed &&
         is_in(own->second);
}

void Module::reset(const Context& context) {
  programs_.erase(&context);
  if (!programs_.empty()) return;
  first_.reset();
  if (managed_loaded_) load_managed();
}

}  // namespace samebrot::device
