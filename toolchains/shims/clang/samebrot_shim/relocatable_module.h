// Gives an object of relocatable device code nvcc's format: a fatbin for nvlink, and a constructor
// that registers the file's kernels and variables. clang itself only lists them in a table.
// clang-nvcc then replaces the module's name, and the table's, by ones that no other object has.
#pragma GCC system_header
#ifndef __CUDA_ARCH__

// The directive is cut in two because ccache, which cannot know that the same command makes this
// file, would cache nothing.
asm(
#ifdef _WIN32
    ".section __nv_relfatbin, \"dr\"\n"
#else
    ".section __nv_relfatbin, \"a\"\n"
#endif
    ".balign 8\n"
    "__samebrot_fatbin: .inc"
    "bin \"" SAMEBROT_FATBIN_FILE
    "\"\n"
    ".text");

extern "C" {
void __cudaRegisterLinkedBinary__nv_0000000000000000(void (*)(void**), const void*, const void*,
                                                     void (*)(void*));
extern const char __samebrot_fatbin[] __attribute__((visibility("hidden")));

struct __samebrot_wrapper {
  int magic, version;
  const void *fatbin, *unused;
};
extern const __samebrot_wrapper __fatbinwrap__nv_0000000000000000
    __attribute__((section(".nvFatBinSegment"))) = {0x466243B1, 1, __samebrot_fatbin, 0};
}

static void** __samebrot_module asm("__samebrot_module");

namespace __samebrot_relocatable {

// LLVM's EntryTy.
struct Entry {
  unsigned long long reserved;
  unsigned short version, language;
  unsigned flags;
  void* address;
  const char* name;
  unsigned long long size, data;
  void* auxiliary;
};
enum { kind_mask = 7, managed_kind = 1, extern_flag = 8, constant_flag = 16 };

// Under other names, since a project may declare these as it likes.
void register_kernel(void**, void*, const char*, const char*, int, void*, void*, void*, void*,
                     void*) asm("__cudaRegisterFunction");
void register_variable(void**, void*, const char*, const char*, int, __SIZE_TYPE__, int,
                       int) asm("__cudaRegisterVar");
void register_managed(void**, void*, const char*, const char*, int, __SIZE_TYPE__, int,
                      int) asm("__cudaRegisterManagedVar");

#ifdef _WIN32
static const Entry first[1] __attribute__((section("llvm_offload_entries$OA"))) = {};
static const Entry last[1] __attribute__((section("llvm_offload_entries$OZ"))) = {};
#define __SAMEBROT_IN_TABLE first
#else
extern const Entry first[] asm("__start_llvm_offload_entries")
    __attribute__((visibility("hidden")));
extern const Entry last[] asm("__stop_llvm_offload_entries") __attribute__((visibility("hidden")));
// Naming the table's ends does not keep lld from discarding it. A pointer gives this entry the
// same kind of section as the others.
static const Entry blank
    __attribute__((section("llvm_offload_entries"), aligned(8))) = {0, 0, 0, 0, 0, "", 0, 0, 0};
#define __SAMEBROT_IN_TABLE &blank
#endif

__attribute__((no_sanitize("address", "undefined"))) static void register_entries(void** module) {
  __samebrot_module = module;
  const Entry *entry = first, *end = last;
  asm volatile("" : "+r"(entry), "+r"(end) : "r"(__SAMEBROT_IN_TABLE), "r"(&__samebrot_module));
#undef __SAMEBROT_IN_TABLE
  for (; entry < end; ++entry) {
    if (!entry->address) continue;
    if (entry->size == 0) {
      register_kernel(module, entry->address, entry->name, entry->name, -1, 0, 0, 0, 0, 0);
      continue;
    }
    ((entry->flags & kind_mask) == managed_kind ? register_managed : register_variable)(
        module, entry->address, entry->name, entry->name, (entry->flags & extern_flag) != 0,
        entry->size, (entry->flags & constant_flag) != 0, 0);
  }
}

static void ignore(void*) {}

__attribute__((constructor)) static void register_module() {
  static const char name[] __attribute__((section("__nv_module_id"), aligned(32))) =
      "__nv_0000000000000000";
  __cudaRegisterLinkedBinary__nv_0000000000000000(register_entries,
                                                  &__fatbinwrap__nv_0000000000000000, name, ignore);
}

}  // namespace __samebrot_relocatable
#endif
