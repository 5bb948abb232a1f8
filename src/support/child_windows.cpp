// child.hpp for Windows.
#include <windows.h>

#include <cstdlib>
#include <system_error>

#include "samebrot/error.hpp"
#include "support/child.hpp"
#include "support/preload_windows.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

std::wstring wide(const std::string& text) { return path_from_utf8(text).native(); }

/// As the C library splits a command line: backslashes count double before a quote, and only there.
std::wstring quoted(const std::wstring& word) {
  if (!word.empty() && word.find_first_of(L" \t\n\v\"") == std::wstring::npos) return word;
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t c : word) {
    if (c == L'"') text.append(backslashes + 1, L'\\');
    backslashes = c == L'\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text.append(backslashes, L'\\') + L'"';
}

/// The child shares the console, and so gets Ctrl-C itself.
BOOL WINAPI leave_to_child(DWORD /*event*/) { return TRUE; }

}  // namespace

void become(const Invocation& invocation) {
  for (const auto& [name, value] : invocation.variables) {
    SetEnvironmentVariableW(wide(name).c_str(), wide(value).c_str());
  }
  // A process that starts under a debugger would get a slow heap.
  SetEnvironmentVariableW(L"_NO_DEBUG_HEAP", L"1");
  std::wstring line = quoted(path_from_utf8(invocation.words[0]).make_preferred().native());
  for (std::size_t i = 1; i < invocation.words.size(); ++i) {
    line += L' ' + quoted(wide(invocation.words[i]));
  }
  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  SetConsoleCtrlHandler(leave_to_child, TRUE);
  if (CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, DEBUG_PROCESS, nullptr, nullptr,
                     &startup, &child) == 0) {
    const auto cause = static_cast<int>(GetLastError());
    throw InputError("cannot start " + invocation.words[0] + ": " +
                     std::string(trim(std::system_category().message(cause))));
  }
  std::_Exit(static_cast<int>(preload_until_exit(child.dwProcessId, invocation.preloaded_dlls)));
}

std::filesystem::path own_program() {
  constexpr DWORD longest_path = 32768;
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), longest_path));
  return std::filesystem::weakly_canonical(path);
}

}  // namespace samebrot
