#include "tracer/tripwire.hpp"

#include <sys/mman.h>

#include <csignal>

namespace samebrot::tracer {
namespace {

bool (*listener)(std::uint64_t) = nullptr;
struct sigaction programs_action{};

// The fault comes from the program's own code, so the listener may lock and allocate.
void on_fault(int signal, siginfo_t* fault, void*) {
  if (!listener(reinterpret_cast<std::uint64_t>(fault->si_addr))) {
    sigaction(signal, &programs_action, nullptr);
  }
}

}  // namespace

void listen_for_touches(bool (*tripped)(std::uint64_t address)) {
  if (listener != nullptr) return;
  listener = tripped;
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &programs_action);
}

void set_tripwire(std::uint64_t address, std::uint64_t size, bool armed) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  mprotect(reinterpret_cast<void*>(address), size, armed ? PROT_NONE : PROT_READ | PROT_WRITE);
}

}  // namespace samebrot::tracer
