// system.hpp for Windows.
#include <windows.h>
// windows.h must come first.
#include <shellapi.h>

#include <new>

#include "system.hpp"
#include "text.hpp"

namespace samebrot::clang_nvcc {
namespace {

// The inverse of CommandLineToArgvW: backslashes are doubled only before a quote.
std::string quoted_for_windows(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\"") == std::string::npos) return word;
  std::string result = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') result.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, '\\') + '"';
}

}  // namespace

Words own_arguments(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  if (wide == nullptr) throw std::bad_alloc();
  Words words;
  for (int i = 1; i < count; ++i) words.push_back(to_text(wide[i]));
  LocalFree(static_cast<void*>(wide));
  return words;
}

Path own_path() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

std::string environment(const std::string& name) {
  std::wstring value(32768, L'\0');
  value.resize(GetEnvironmentVariableW(to_path(name).c_str(), value.data(),
                                       static_cast<DWORD>(value.size())));
  return to_text(value);
}

int spawn(const Words& command, const Path& output) {
  std::string line;
  for (const std::string& word : command) line += quoted_for_windows(word) + ' ';
  std::wstring wide = to_path(line).wstring();

  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  if (!output.empty()) {
    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    startup.hStdOutput = CreateFileW(output.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited,
                                     CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  }
  PROCESS_INFORMATION child{};
  const BOOL started = CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, 0, nullptr,
                                      nullptr, &startup, &child);
  if (!output.empty()) CloseHandle(startup.hStdOutput);
  if (started == FALSE) return -1;

  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return status > 255 ? 255 : static_cast<int>(status);
}

const Conventions& conventions() {
  static constexpr Conventions windows{';', ".exe", ".obj", false};
  return windows;
}

}  // namespace samebrot::clang_nvcc
