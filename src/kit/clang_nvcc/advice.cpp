#include "advice.hpp"

#include <cstdio>

#include "clang.hpp"

namespace samebrot::clang_nvcc {
namespace {

struct Advice {
  std::string_view complaint;
  const char* fix;
};

constexpr const char* same_attributes =
    "if a function's declaration and its definition differ in __host__ or __device__, write the "
    "same ones on both";

constexpr const char* template_keyword =
    "if a template calls Type<T>::name<N>(...), write `template` before the name";

// Both compilers take each of these edits.
constexpr Advice advice_table[] = {
    {"initialization is not supported for __shared__",
     "clang allows no constructor for a __shared__ object, so write\n"
     "  __shared__ alignas(T) char bytes[sizeof(T)]; T& object = *reinterpret_cast<T*>(bytes);"},
    {" cannot overload __", same_attributes},
    {"out-of-line definition of", same_attributes},
    {"call to __host__ function from __",
     "if the function is __device__ only under #ifdef __CUDA_ARCH__, test __CUDACC__ there "
     "instead"},
    {"keyword prior to dependent template name", template_keyword},
    {"reference to overloaded function could not be resolved", template_keyword},
};

void say(const std::string& fix) { std::fprintf(stderr, "clang-nvcc: fix: %s\n", fix.c_str()); }

// GCC always has its OpenMP library, and clang's is a package of its own.
void advise_on_openmp(const Clang& clang) {
  const Path folder = path_from_utf8(trim(output_of({clang.program, "-print-resource-dir"})));
  if (std::filesystem::exists(folder / "include/omp.h")) return;
  say("clang needs its own OpenMP library: install libomp-" + std::to_string(clang.version) +
      "-dev (apt) or llvm-openmp (conda, MSYS2)");
}

}  // namespace

void run_with_advice(Session& session, const std::string& clang, const Words& command) {
  // This copy of the messages changes neither the command, which ccache hashes, nor their colours.
  const Path log = session.temporary("diagnostics");
  write_file(log, "");
  try {
    session.run(command,
                {{"CC_LOG_DIAGNOSTICS", "1"}, {"CC_LOG_DIAGNOSTICS_FILE", path_to_utf8(log)}});
  } catch (const StepFailed&) {
    const std::string messages = read_file(log);
    const char* said = nullptr;
    for (const Advice& advice : advice_table) {
      if (messages.find(advice.complaint) == messages.npos || advice.fix == said) continue;
      say(said = advice.fix);
    }
    const bool links = !has_word(command, "-c");
    if (messages.find("omp.h&apos; file not found") != messages.npos ||
        (links && (has_word(command, "-fopenmp") || has_word(command, "-fopenmp=libomp")))) {
      advise_on_openmp(Clang::identify(clang, {}));
    }
    throw;
  }
}

}  // namespace samebrot::clang_nvcc
