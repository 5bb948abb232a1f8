// On Windows a static runtime takes the driver from the system's folder, and so never calls the
// stand-in. Its program is known instead by having kernels and asking for no runtime DLL.
#include <windows.h>

#include <array>
#include <cstring>
#include <span>

#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

bool has_kernels(const IMAGE_NT_HEADERS& headers) {
  for (const IMAGE_SECTION_HEADER& section :
       std::span(IMAGE_FIRST_SECTION(&headers), headers.FileHeader.NumberOfSections)) {
    if (std::memcmp(section.Name, ".nvFatBi", IMAGE_SIZEOF_SHORT_NAME) == 0) return true;
  }
  return false;
}

template <typename Descriptor>
bool imports_runtime(const char* image, const IMAGE_DATA_DIRECTORY& table,
                     DWORD Descriptor::* name) {
  if (table.VirtualAddress == 0) return false;
  for (const auto* entry = reinterpret_cast<const Descriptor*>(image + table.VirtualAddress);
       entry->*name != 0; ++entry) {
    // The stand-ins themselves are there by their whole paths.
    if (_strnicmp(image + entry->*name, "cudart64_", 9) == 0) return true;
  }
  return false;
}

bool check_program() {
  const auto* image = reinterpret_cast<const char*>(GetModuleHandleW(nullptr));
  const auto& headers = *reinterpret_cast<const IMAGE_NT_HEADERS*>(
      image + reinterpret_cast<const IMAGE_DOS_HEADER*>(image)->e_lfanew);
  const auto& tables = headers.OptionalHeader.DataDirectory;
  if (!has_kernels(headers) ||
      imports_runtime(image, tables[IMAGE_DIRECTORY_ENTRY_IMPORT],
                      &IMAGE_IMPORT_DESCRIPTOR::Name) ||
      imports_runtime(image, tables[IMAGE_DIRECTORY_ENTRY_DELAY_IMPORT],
                      &IMAGE_DELAYLOAD_DESCRIPTOR::DllNameRVA)) {
    return true;
  }
  std::array<char, 1024> path{};
  GetModuleFileNameA(nullptr, path.data(), static_cast<DWORD>(path.size()));
  refuse_static_runtime(path.data());
}

[[maybe_unused]] const bool checked_on_loading = check_program();

}  // namespace
}  // namespace samebrot::device::api
