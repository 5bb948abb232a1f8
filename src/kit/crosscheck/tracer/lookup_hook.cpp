// dlsym passes a preloaded library by, so the loader is told to ask the tracer about each of CUDA's
// functions that is found that way. This is a library of its own: see rtld-audit(7).
#include <dlfcn.h>
#include <link.h>

#include <cstring>

namespace {

const link_map* tracer = nullptr;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
extern "C" unsigned la_version(unsigned version) { return version; }

// A linked call is shown only if both of its ends ask for that, and a dlsym if either does.
extern "C" unsigned la_objopen(link_map* library, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  if (tracer == nullptr && std::strstr(library->l_name, "/tracer.so") != nullptr) tracer = library;
  return std::strstr(library->l_name, "libcu") != nullptr ? LA_FLG_BINDTO : 0;
}

extern "C" uintptr_t la_symbind64(Elf64_Sym* symbol, unsigned /*index*/, uintptr_t* from,
                                  uintptr_t* /*to*/, unsigned* flags, const char* name) {
  const auto* const asker = reinterpret_cast<const link_map*>(*from);
  if ((*flags & LA_SYMB_DLSYM) == 0 || tracer == nullptr || asker == tracer)
    return symbol->st_value;
  void* const library = dlmopen(LM_ID_BASE, tracer->l_name, RTLD_LAZY | RTLD_NOLOAD);
  const auto choose = reinterpret_cast<uintptr_t (*)(const char*, uintptr_t, const char*)>(
      dlsym(library, "samebrot_hook_for"));
  return choose(name, symbol->st_value, asker->l_name);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, performance-no-int-to-ptr)
