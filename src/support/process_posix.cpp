// process.hpp for Linux and other POSIX systems.
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/system.hpp"
#include "support/process.hpp"

namespace samebrot {
namespace {

std::atomic<bool> interrupted{false};
std::atomic<unsigned> interrupts{0};
std::atomic<int> caught_signal{SIGINT};

void on_interrupt(int signal) {
  caught_signal = signal;
  interrupted = true;
  if (++interrupts > 2 && signal == SIGINT) exit_interrupted();
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    // A program that this one starts would inherit SIG_IGN, but does not inherit a handler.
    if (std::signal(signal, [](int) {}) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return own_arguments(argc, argv);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

const std::atomic<bool>& catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // A signal that nohup or a shell has silenced stays so.
    if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return interrupted;
}

unsigned interrupts_caught() { return interrupts; }

void exit_interrupted() {
  const int signal = caught_signal;
  std::signal(signal, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, signal);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);
}

}  // namespace samebrot
