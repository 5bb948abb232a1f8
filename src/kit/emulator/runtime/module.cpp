#include "runtime/module.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "fatbin/fatbin.hpp"
#include "ptx/parser.hpp"
#include "ptx/symbol.hpp"
#include "runtime/device.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

/// The newest that the device could compile, or else the oldest. Null if there is no PTX.
const fatbin::Image* choose_ptx(const fatbin::Fatbin& images) {
  const auto merit = [](const fatbin::Image& image) {
    const int ahead = static_cast<int>(image.architecture) - architecture;
    return std::tuple(image.kind == fatbin::Kind::ptx, ahead <= 0, -std::abs(ahead), image.suffix);
  };
  const auto best = std::ranges::max_element(images, {}, merit);
  return best == images.end() || best->kind != fatbin::Kind::ptx ? nullptr : &*best;
}

bool forbids_fusing(const fatbin::Image& image) {
  return image.options.find("-fmad false") != std::string_view::npos ||
         image.options.find("-fmad=false") != std::string_view::npos;
}

[[noreturn]] void refuse_without_ptx(const std::string& symbol) {
  stop(Cause::bad_build,
       "the program holds no PTX for " + ptx::readable_name(symbol) +
           ", and the emulator cannot run machine code. Build it with PTX:\n"
           "  nvcc:  -arch=sm_90, or -gencode arch=compute_90,code=compute_90, and no -dlto\n"
           "  clang: --cuda-include-ptx=all\n"
           "  CMake: -DCMAKE_CUDA_ARCHITECTURES=90, not 90-real or native");
}

}  // namespace

machine::Program& Module::program() {
  if (program_) return *program_;
  fatbin::Registration registration = fatbin::read_registration(wrapper_);
  if (registration.objects.empty()) registration.objects.push_back(registration.fatbin);
  std::vector<ptx::Module> modules;
  for (const fatbin::Fatbin& object : registration.objects) {
    const fatbin::Image* image = choose_ptx(object);
    if (image == nullptr) {
      lacks_ptx_ = true;
      continue;
    }
    const std::string source = image->source.empty() ? "the program" : std::string(image->source);
    std::vector<ptx::Module> parsed = ptx::parse(
        fatbin::ptx_text(*image), "the " + fatbin::architecture_name(*image) + " PTX of " + source);
    const auto has_code = [](const ptx::Module& module) { return !module.functions.empty(); };
    may_fuse_ = may_fuse_ || (!forbids_fusing(*image) && std::ranges::any_of(parsed, has_code));
    std::ranges::move(parsed, std::back_inserter(modules));
  }
  program_ = std::make_unique<machine::Program>(memory_, std::move(modules));
  return *program_;
}

const machine::Kernel& Module::kernel(const std::string& symbol) {
  const machine::Kernel* found = program().find_kernel(symbol);
  if (found == nullptr && lacks_ptx_) refuse_without_ptx(symbol);
  if (found == nullptr) {
    stop(Cause::bad_build, "the compiler left " + ptx::readable_name(symbol) +
                               " out of the PTX. Does __CUDA_ARCH__ hide its launch?");
  }
  return *found;
}

std::optional<machine::Allocation> Module::variable(const std::string& symbol) {
  std::optional<machine::Allocation> found = program().find_variable(symbol);
  if (!found && lacks_ptx_) refuse_without_ptx(symbol);
  return found;
}

void Module::add_managed(void** pointer, std::string symbol) {
  managed_.push_back({pointer, std::move(symbol)});
}

void Module::load_managed() {
  for (const auto& [pointer, symbol] : managed_) {
    if (const auto found = variable(symbol)) *pointer = machine::bytes_at(found->address);
  }
  managed_loaded_ = true;
}

bool Module::manages(machine::Address address) const {
  return managed_loaded_ && std::ranges::any_of(managed_, [&](const Managed& managed) {
           return *managed.pointer == machine::bytes_at(address);
         });
}

void Module::reset() {
  program_.reset();
  if (managed_loaded_) load_managed();
}

}  // namespace samebrot::runtime
