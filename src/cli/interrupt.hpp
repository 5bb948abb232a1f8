// How the program ends after Ctrl-C or a request to terminate.
#pragma once

namespace samebrot::cli {

/// Says so, and ends the process as the signal would have.
[[noreturn]] void end_interrupted();

/// Work stops by itself at catch_interrupts()'s flag, unless it waits on a pipe that nobody serves.
/// This starts a thread that then removes the unfinished files and ends the process.
void watch_for_interrupts();

}  // namespace samebrot::cli
