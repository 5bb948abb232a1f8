// host.hpp for Windows.
#include <windows.h>

#include <array>
#include <cstdio>
#include <filesystem>

#include "base/child.hpp"
#include "base/strings.hpp"
#include "base/whole_file.hpp"
#include "device/host.hpp"

namespace samebrot::device {
namespace {

HMODULE module_at(const void* address) {
  HMODULE module = nullptr;
  GetModuleHandleExA(
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
      static_cast<const char*>(address), &module);
  return module;
}

std::string path_of(HMODULE module) {
  std::array<char, 1024> path{};
  GetModuleFileNameA(module, path.data(), static_cast<DWORD>(path.size()));
  return path.data();
}

std::string folder_of(HMODULE module) {
  const std::string path = path_of(module);
  return path.substr(0, path.find_last_of("/\\"));
}

}  // namespace

std::vector<void*> return_addresses(std::size_t most) {
  std::vector<void*> returns(most);
  returns.resize(CaptureStackBackTrace(0, static_cast<DWORD>(most), returns.data(), nullptr));
  return returns;
}

std::vector<Frame> callers(const std::vector<void*>& returns) {
  const std::string ours = folder_of(module_at(reinterpret_cast<void*>(&callers)));
  std::vector<Frame> frames;
  for (const void* after_call : returns) {
    HMODULE module = module_at(after_call);
    if (module == nullptr || folder_of(module) == ours) continue;
    frames.push_back({path_of(module), "",
                      reinterpret_cast<std::uintptr_t>(after_call) - 1 -
                          reinterpret_cast<std::uintptr_t>(module)});
  }
  return frames;
}

std::optional<std::string> source_line(const Frame& /*frame*/) { return std::nullopt; }

std::vector<std::filesystem::path> own_toolkits() { return {}; }

std::string run_ptxas(std::vector<std::string> command, std::string_view ptx) {
  const std::filesystem::path stem =
      std::filesystem::temp_directory_path() / ("samebrot-" + std::to_string(process_id()));
  const std::filesystem::path input = stem.wstring() + L".ptx", output = stem.wstring() + L".cubin";
  write_file(input, ptx);
  command.insert(command.end(), {path_to_utf8(input), "-o", path_to_utf8(output)});
  const std::optional<Answer> answer = ask(Invocation(std::move(command)));
  const std::string cubin = answer && answer->status == 0 ? read_file(output) : "";
  std::filesystem::remove(input);
  std::filesystem::remove(output);
  return cubin;
}

std::optional<int> file_holding(unsigned /*number*/) { return std::nullopt; }
std::optional<unsigned> number_in_file(int /*file*/) { return std::nullopt; }

void* driver_function(const std::string& name) {
  return reinterpret_cast<void*>(GetProcAddress(GetModuleHandleA("nvcuda.dll"), name.c_str()));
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

std::optional<std::size_t> thread_count() { return std::nullopt; }

bool other_threads_were_killed() {
  auto* ask = reinterpret_cast<void*>(
      GetProcAddress(GetModuleHandleA("ntdll.dll"), "RtlDllShutdownInProgress"));
  return reinterpret_cast<BOOLEAN(WINAPI*)()>(ask)() != 0;
}

}  // namespace samebrot::device
