// host.hpp for Windows.
#include <windows.h>

#include <array>
#include <cstdio>
#include <span>

#include "runtime/host.hpp"

namespace samebrot::runtime {
namespace {

HMODULE module_at(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExA(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const char*>(address), &module);
  return module;
}

}  // namespace

std::vector<Frame> callers() {
  std::array<void*, 62> returns{};
  const WORD count =
      CaptureStackBackTrace(0, static_cast<DWORD>(returns.size()), returns.data(), nullptr);
  std::vector<Frame> frames;
  for (const void* after_call : std::span(returns).first(count)) {
    HMODULE module = module_at(after_call);
    if (module == nullptr || module == module_at(reinterpret_cast<void*>(&callers))) continue;
    std::array<char, 1024> path{};
    GetModuleFileNameA(module, path.data(), static_cast<DWORD>(path.size()));
    frames.push_back({path.data(), "",
                      reinterpret_cast<std::uintptr_t>(after_call) - 1 -
                          reinterpret_cast<std::uintptr_t>(module)});
  }
  return frames;
}

std::optional<std::string> source_line(const Frame& /*frame*/) { return std::nullopt; }

void flush_program_output() {
  for (const char* library : {"msvcrt.dll", "ucrtbase.dll", "ucrtbased.dll"}) {
    HMODULE module = GetModuleHandleA(library);
    if (module == nullptr) continue;
    auto* flush = reinterpret_cast<void*>(GetProcAddress(module, "fflush"));
    reinterpret_cast<int (*)(void*)>(flush)(nullptr);
  }
  std::fflush(nullptr);
}

std::uint64_t process_id() { return GetCurrentProcessId(); }

bool other_threads_were_killed() {
  auto* ask = reinterpret_cast<void*>(
      GetProcAddress(GetModuleHandleA("ntdll.dll"), "RtlDllShutdownInProgress"));
  return reinterpret_cast<BOOLEAN(WINAPI*)()>(ask)() != 0;
}

}  // namespace samebrot::runtime
