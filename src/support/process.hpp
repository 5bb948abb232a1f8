// What the program needs from the operating system: process_posix.cpp or process_windows.cpp.
#pragma once

#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

namespace samebrot {

/// Makes standard output carry bytes unchanged, and a closed pipe or an over-long file an error
/// that can be reported. Returns the command line's words, after the program's name, as UTF-8.
std::vector<std::string> start_process(int argc, char** argv);

bool is_terminal(std::FILE* stream);

/// From this call on, Ctrl-C or a request to terminate sets the flag that it returns, so that
/// unfinished files can be removed. A third Ctrl-C ends the process at once.
const std::atomic<bool>& catch_interrupts();
unsigned interrupts_caught();

/// Ends the process as the caught interrupt would have, so that a calling script stops too.
[[noreturn]] void exit_interrupted();

}  // namespace samebrot
