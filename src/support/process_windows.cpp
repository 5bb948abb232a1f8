// process.hpp for Windows.
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdlib>

#include "base/system.hpp"
#include "support/process.hpp"

namespace samebrot {
namespace {

std::atomic<bool> interrupted{false};
std::atomic<unsigned> interrupts{0};

BOOL WINAPI on_interrupt(DWORD /*event*/) {
  interrupted = true;
  return ++interrupts > 2 ? FALSE : TRUE;
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  _setmode(_fileno(stdout), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
  return own_arguments(argc, argv);
}

bool is_terminal(std::FILE* stream) {
  // _isatty() would take NUL for a terminal.
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(stream == stdout ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE),
                        &mode) != 0;
}

const std::atomic<bool>& catch_interrupts() {
  SetConsoleCtrlHandler(on_interrupt, TRUE);
  return interrupted;
}

unsigned interrupts_caught() { return interrupts; }

void exit_interrupted() { std::_Exit(static_cast<int>(CONTROL_C_EXIT)); }

}  // namespace samebrot
