// The emulator runs no machine code, so each cubin that NVRTC hands out gets its PTX after it. It
// is still a cubin to any other reader. See rtld-audit(7).
#include <dlfcn.h>
#include <link.h>

#include <cstring>

#include "variables.hpp"

namespace {

const char* nvrtc_path = nullptr;
int (*real_size)(void* program, std::size_t* size) = nullptr;
int (*real_cubin)(void* program, char* bytes) = nullptr;

template <class Result>
int ask_nvrtc(const char* function, void* program, Result* result) {
  void* const library = dlmopen(LM_ID_BASE, nvrtc_path, RTLD_LAZY | RTLD_NOLOAD);
  return reinterpret_cast<int (*)(void*, Result*)>(dlsym(library, function))(program, result);
}

std::size_t added_size(void* program) {
  std::size_t size = 0;
  const bool has_ptx = ask_nvrtc("nvrtcGetPTXSize", program, &size) == 0 && size > 1;
  return has_ptx ? std::strlen(samebrot::launcher::ptx_mark) + size : 0;
}

int get_size(void* program, std::size_t* size) {
  const int result = real_size(program, size);
  if (result == 0 && *size != 0) *size += added_size(program);
  return result;
}

int get_cubin(void* program, char* bytes) {
  std::size_t size = 0;
  const int result = real_cubin(program, bytes);
  if (result != 0 || real_size == nullptr || real_size(program, &size) != 0 || size == 0 ||
      added_size(program) == 0)
    return result;
  return ask_nvrtc("nvrtcGetPTX", program, stpcpy(bytes + size, samebrot::launcher::ptx_mark));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  if (std::strstr(library->l_name, "libnvrtc.so") == nullptr) return LA_FLG_BINDFROM;
  nvrtc_path = library->l_name;
  return LA_FLG_BINDTO;
}

extern "C" uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, uintptr_t* /*from*/,
                                  uintptr_t* /*to*/, unsigned* /*flags*/, const char* name) {
  const auto wrap = [&](auto& real, auto* wrapper) {
    std::memcpy(static_cast<void*>(&real), &symbol->st_value, sizeof symbol->st_value);
    return reinterpret_cast<uintptr_t>(wrapper);
  };
  if (std::strcmp(name, "nvrtcGetCUBINSize") == 0) return wrap(real_size, get_size);
  if (std::strcmp(name, "nvrtcGetCUBIN") == 0) return wrap(real_cubin, get_cubin);
  return symbol->st_value;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
