// host.hpp for Windows.
#include <process.h>
#include <windows.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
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

std::string run_ptxas(const std::vector<std::string>& options, std::string_view ptx) {
  const std::filesystem::path stem =
      std::filesystem::temp_directory_path() / ("samebrot-" + std::to_string(process_id()));
  const std::filesystem::path input = stem.wstring() + L".ptx", output = stem.wstring() + L".cubin";
  std::ofstream(input, std::ios::binary) << ptx;
  std::wstring arguments = L'"' + input.wstring() + L"\" -w -o \"" + output.wstring() + L'"';
  for (const std::string& option : options) {
    arguments.append(L" ").append(option.begin(), option.end());
  }
  std::string cubin;
  if (_wspawnlp(_P_WAIT, L"ptxas", L"ptxas", arguments.c_str(), nullptr) == 0) {
    std::ifstream file(output, std::ios::binary);
    cubin.assign(std::istreambuf_iterator<char>(file), {});
  }
  std::filesystem::remove(input);
  std::filesystem::remove(output);
  return cubin;
}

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
