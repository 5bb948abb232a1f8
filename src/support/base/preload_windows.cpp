#include "base/preload_windows.hpp"

#include <windows.h>
// windows.h must come first.
#include <winternl.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "base/strings.hpp"
#include "samebrot/error.hpp"

namespace samebrot {
namespace {

void check(bool succeeded) {
  if (succeeded) return;
  throw MachineError("cannot load a DLL into the program: Windows error " +
                     std::to_string(GetLastError()));
}

/// The memory of another process.
struct Process {
  HANDLE handle = nullptr;

  template <typename Value>
  Value read(const char* address) const {
    Value value{};
    check(ReadProcessMemory(handle, address, static_cast<void*>(&value), sizeof(Value), nullptr) !=
          0);
    return value;
  }

  template <typename Value>
  void write(char* address, const Value* values, std::size_t count = 1) const {
    const std::size_t size = count * sizeof(Value);
    DWORD protection = 0;
    check(VirtualProtectEx(handle, address, size, PAGE_READWRITE, &protection) != 0 &&
          WriteProcessMemory(handle, address, values, size, nullptr) != 0 &&
          VirtualProtectEx(handle, address, size, protection, &protection) != 0);
  }
};

/// What an import's descriptor points to.
struct Import {
  std::array<ULONGLONG, 2> wanted{IMAGE_ORDINAL_FLAG64 | 1U}, found = wanted;
  std::array<char, MAX_PATH> path{};
};

/// Imports are named in the system's code page, which a folder's short name always fits.
Import import_of(const std::filesystem::path& dll) {
  Import import;
  std::array<wchar_t, MAX_PATH> folder{};
  GetShortPathNameW(dll.parent_path().c_str(), folder.data(), MAX_PATH);
  const std::filesystem::path path = folder.data() / dll.filename();
  const UINT page = GetACP();
  BOOL lossy = FALSE;
  if (folder[0] == 0 ||
      WideCharToMultiByte(page, 0, path.c_str(), -1, import.path.data(), MAX_PATH, nullptr,
                          page == CP_UTF8 ? nullptr : &lossy) == 0 ||
      lossy != FALSE) {
    throw MachineError("the loader needs a short path in plain letters: move " + path_to_utf8(dll));
  }
  return import;
}

/// The offset from `image` of new memory. Tables count from there, in 32 bits.
DWORD allocate_after(const Process& process, char* image, DWORD image_size, std::size_t size) {
  constexpr DWORD granule = 1U << 16U, reach = 1U << 31U;
  DWORD offset = (image_size / granule + 1) * granule;
  while (VirtualAllocEx(process.handle, image + offset, size, MEM_RESERVE | MEM_COMMIT,
                        PAGE_READWRITE) == nullptr) {
    check((offset += granule) < reach);
  }
  return offset;
}

void prepend_imports(const Process& process, char* image, const std::vector<Import>& imports) {
  char* headers_at = image + process.read<IMAGE_DOS_HEADER>(image).e_lfanew;
  auto headers = process.read<IMAGE_NT_HEADERS64>(headers_at);
  if (headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC) return;
  IMAGE_DATA_DIRECTORY& table = headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT];
  if (table.VirtualAddress == 0) return;

  using Descriptor = IMAGE_IMPORT_DESCRIPTOR;
  std::vector<Descriptor> descriptors(imports.size());
  const char* next = image + table.VirtualAddress;
  do {
    descriptors.push_back(process.read<Descriptor>(next));
    next += sizeof(Descriptor);
  } while (descriptors.back().Name != 0);

  table.Size = static_cast<DWORD>(descriptors.size() * sizeof(Descriptor));
  DWORD offset = allocate_after(process, image, headers.OptionalHeader.SizeOfImage,
                                std::span(imports).size_bytes() + table.Size);
  process.write(image + offset, imports.data(), imports.size());
  for (Descriptor& descriptor : std::span(descriptors).first(imports.size())) {
    descriptor.OriginalFirstThunk = offset + DWORD{offsetof(Import, wanted)};
    descriptor.FirstThunk = offset + DWORD{offsetof(Import, found)};
    descriptor.Name = offset + DWORD{offsetof(Import, path)};
    offset += DWORD{sizeof(Import)};
  }
  process.write(image + offset, descriptors.data(), descriptors.size());
  table.VirtualAddress = offset;
  headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_BOUND_IMPORT] = {};
  process.write(headers_at, &headers);
}

/// A process whose loader has yet to greet the debugger with a breakpoint.
struct Starting {
  Process process;
  const char* first_thread_block = nullptr;

  /// Test frameworks break into a debugger, if they see one, where they would report a failure.
  void hide_debugger() const {
    char* block = process.read<char*>(first_thread_block + offsetof(TEB, ProcessEnvironmentBlock));
    const BYTE no = 0;
    process.write(block + offsetof(PEB, BeingDebugged), &no);
  }
};

}  // namespace

unsigned long preload_until_exit(unsigned long process_id,
                                 const std::vector<std::filesystem::path>& dlls) {
  std::vector<Import> imports;
  imports.reserve(dlls.size());
  for (const std::filesystem::path& dll : dlls) imports.push_back(import_of(dll));
  std::map<DWORD, Starting> starting;
  for (;;) {
    DEBUG_EVENT event{};
    check(WaitForDebugEvent(&event, INFINITE) != 0);
    DWORD answer = DBG_CONTINUE;
    if (event.dwDebugEventCode == CREATE_PROCESS_DEBUG_EVENT) {
      const CREATE_PROCESS_DEBUG_INFO& created = event.u.CreateProcessInfo;
      const Process process{created.hProcess};
      prepend_imports(process, static_cast<char*>(created.lpBaseOfImage), imports);
      starting[event.dwProcessId] = {process, static_cast<char*>(created.lpThreadLocalBase)};
      CloseHandle(created.hFile);
    } else if (event.dwDebugEventCode == LOAD_DLL_DEBUG_EVENT) {
      CloseHandle(event.u.LoadDll.hFile);
    } else if (event.dwDebugEventCode == EXCEPTION_DEBUG_EVENT) {
      const DWORD code = event.u.Exception.ExceptionRecord.ExceptionCode;
      constexpr DWORD breakpoint_of_32_bit_loader = 0x4000001F;
      if (code == EXCEPTION_BREAKPOINT && starting.contains(event.dwProcessId)) {
        starting.extract(event.dwProcessId).mapped().hide_debugger();
      } else if (code != breakpoint_of_32_bit_loader) {
        answer = DBG_EXCEPTION_NOT_HANDLED;
      }
    }
    ContinueDebugEvent(event.dwProcessId, event.dwThreadId, answer);
    if (event.dwDebugEventCode == EXIT_PROCESS_DEBUG_EVENT && event.dwProcessId == process_id) {
      // What it has left running may go on.
      DebugSetProcessKillOnExit(FALSE);
      return event.u.ExitProcess.dwExitCode;
    }
  }
}

}  // namespace samebrot
