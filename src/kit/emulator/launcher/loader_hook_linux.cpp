// Answers the loader's search for a CUDA library with the stand-in that lies beside this file's
// library. See rtld-audit(7).
#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdio>
#include <cstring>

namespace {

/// A longer name, such as libcudart.so.12.4.127, counts too.
const char* stand_in_for(const char* name) {
  if (std::strcmp(name, "libcudart.so") == 0) return "libcudart.so.13";
  if (std::strstr(name, "libcudart.so.13") == name) return "libcudart.so.13";
  if (std::strstr(name, "libcudart.so.12") == name) return "libcudart.so.12";
  if (std::strcmp(name, "libcublas.so") == 0) return "libcublas.so.13";
  if (std::strstr(name, "libcublas.so.13") == name) return "libcublas.so.13";
  if (std::strstr(name, "libcublas.so.12") == name) return "libcublas.so.12";
  if (std::strstr(name, "libcuda.so") == name) return "libcuda.so.1";
  return nullptr;
}

const char* file_name(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return slash == nullptr ? path : slash + 1;
}

}  // namespace

extern "C" unsigned la_version(unsigned version) { return version; }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned step) {
  const char* stand_in = step == LA_SER_ORIG ? stand_in_for(file_name(name)) : nullptr;
  Dl_info own{};
  if (stand_in == nullptr || dladdr(reinterpret_cast<void*>(&file_name), &own) == 0) {
    return const_cast<char*>(name);
  }
  // The loader holds its lock, and copies the answer.
  static char path[PATH_MAX];
  const auto folder_length = static_cast<int>(file_name(own.dli_fname) - own.dli_fname);
  std::snprintf(path, sizeof path, "%.*s%s", folder_length, own.dli_fname, stand_in);
  return path;
}
