// Part of ci/setup: clang.exe and clang++.exe, which run the clang in the zig.exe beside them.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

// Zig has no clang-linker-wrapper, which clang's newer way to compile CUDA needs.
#define CLANG                           \
  L"clang --start-no-unused-arguments " \
  L"--no-offload-new-driver " DEFAULTS L" --end-no-unused-arguments"

static const wchar_t* after_program(const wchar_t* line) {
  for (int is_quoted = 0; *line && (is_quoted || *line != L' '); ++line) is_quoted ^= *line == L'"';
  return line;
}

int wmain(void) {
  static wchar_t folder[MAX_PATH], line[32768];
  GetModuleFileNameW(NULL, folder, MAX_PATH);
  wchar_t* name = wcsrchr(folder, L'\\');
  *name++ = L'\0';
  _snwprintf(line, ARRAYSIZE(line) - 1, L"\"%ls\\zig.exe\" %ls%ls%ls", folder, CLANG,
             wcsstr(name, L"++") ? L" --driver-mode=g++" : L"", after_program(GetCommandLineW()));

  STARTUPINFOW startup;
  PROCESS_INFORMATION child;
  DWORD status = 1;
  GetStartupInfoW(&startup);
  if (CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
  }
  return (int)status;
}
