#include "advice.hpp"

#include <algorithm>
#include <cstdio>

#include "plugin.hpp"

namespace samebrot::clang_nvcc {
namespace {

struct Advice {
  std::string_view complaint;
  Remedy remedy;
  const char* edit;
};

constexpr const char* same_attributes =
    "if a function's declaration and its definition differ in __host__ or __device__, write the "
    "same ones on both";

constexpr const char* write_template =
    "if a template calls Type<T>::name<N>(...), write `template` before the name";

constexpr const char* guard_the_use =
    "if a kernel uses what is declared only under `#ifdef __CUDA_ARCH__`, guard that use too";

constexpr Advice advice_table[] = {
    {"does not support __managed__", Remedy::plugin,
     "replace the __managed__ variable by memory from cudaMallocManaged"},
    {"does not support __cluster_dims__", Remedy::plugin,
     "give the cluster's size to cudaLaunchKernelEx, as cudaLaunchAttributeClusterDimension"},
    {"initialization is not supported for __shared__", Remedy::plugin,
     "to give a __shared__ object no constructor, write\n"
     "  __shared__ alignas(T) char bytes[sizeof(T)]; T& object = *reinterpret_cast<T*>(bytes);"},
    {" cannot overload __", Remedy::plugin, same_attributes},
    {"out-of-line definition of", Remedy::plugin, same_attributes},
    {"target attributes do not match", Remedy::plugin,
     "give a specialisation the same __host__ and __device__ as its template"},
    {"from dependent base class", Remedy::plugin, "write `this->` before the member's name"},
    {"call to __host__ function from __", Remedy::deferred_errors, nullptr},
    {"keyword prior to dependent template name", Remedy::template_keyword, write_template},
    {"as a dependent template name", Remedy::template_keyword, write_template},
    {"non-static member function must be called", Remedy::template_keyword, write_template},
    {"overloaded function could not be resolved", Remedy::template_keyword, write_template},
    {"call to deleted constructor of '__cuda_builtin_", Remedy::none,
     "to copy threadIdx or its like, write `uint3` in place of `auto`"},
    {"cannot be 'extern'", Remedy::none, "write `extern __shared__ T name[]`"},
    {"expected a for, while, or do-while loop to follow '#pragma", Remedy::none,
     "move the #pragma directly before its loop, or remove it"},
    {"; must be positive", Remedy::none, "remove the #pragma unroll, or give it a positive count"},
    {"cannot jump from switch statement", Remedy::none,
     "put braces around the statements of a case that declares a variable"},
    {"cast from pointer to smaller type", Remedy::none, "cast the pointer to size_t first"},
    {"ordered comparison between pointer and zero", Remedy::none,
     "write `pointer != nullptr` in place of `pointer > 0`"},
    {"in __host__ __device__ function", Remedy::plugin,
     "put the call of the host's function under `#ifndef __CUDA_ARCH__`"},
    // The device's passes come first, and so have had no error.
    {"error generated when compiling for host", Remedy::plugin, guard_the_use},
    {"errors generated when compiling for host", Remedy::plugin, guard_the_use},
    {"use of undeclared identifier", Remedy::plugin, nullptr},
    {"no member named", Remedy::plugin, nullptr},
    {"unknown type name", Remedy::plugin, nullptr},
    {"user-defined suffix cannot be used here", Remedy::none, "put a space after the string"},
    {"variable-sized object may not be initialized", Remedy::none,
     "remove the array's initialiser, and fill it with memset"},
    {"expected ')'", Remedy::operand_comma, nullptr},
};

bool mentions(std::string_view errors, std::string_view text) {
  return errors.find(text) != errors.npos;
}

void say(const std::string& fix) { std::fprintf(stderr, "clang-nvcc: fix: %s\n", fix.c_str()); }

// GCC always has its OpenMP library, and clang's is a package of its own.
void advise_on_openmp(const Clang& clang) {
  if (std::filesystem::exists(clang.resource_folder() / "include/omp.h")) return;
  say("clang needs its own OpenMP library: install libomp-" + std::to_string(clang.version) +
      "-dev (apt) or llvm-openmp (conda, MSYS2)");
}

}  // namespace

bool calls_for(Remedy remedy, std::string_view errors) {
  return std::ranges::any_of(advice_table, [&](const Advice& advice) {
    return advice.remedy == remedy && mentions(errors, advice.complaint);
  });
}

void advise(const Clang& clang, const Words& command, std::string_view errors) {
  const char* said = nullptr;
  bool plugin_helps = false;
  for (const Advice& advice : advice_table) {
    const bool is_new = advice.edit != nullptr && advice.edit != said;
    if (!is_new || !mentions(errors, advice.complaint)) continue;
    say(said = advice.edit);
    plugin_helps |= advice.remedy == Remedy::plugin;
  }
  if (plugin_helps && suits_plugin(clang) && flag_value(command, "-fplugin").empty()) {
    const std::string version = std::to_string(clang.version);
    say("or edit nothing, and install what clang-nvcc builds its plug-in with: libclang-" +
        version + "-dev and llvm-" + version + "-dev (apt), or clangdev and llvmdev (conda)");
  }
  if (mentions(errors, "'omp.h' file not found") || mentions(errors, "-lomp")) {
    advise_on_openmp(clang);
  }
}

}  // namespace samebrot::clang_nvcc
