#include <algorithm>
#include <csignal>

#include "checks/host_access.hpp"
#include "device/host.hpp"

namespace samebrot::checks {
namespace {

struct sigaction earlier_action{};

// The stack holds this handler, the system's return from it, and then the instruction itself.
std::vector<void*> calls_of_crash() {
  std::vector<void*> calls = device::return_addresses();
  struct sigaction own{};
  sigaction(SIGSEGV, nullptr, &own);
  const auto restorer = std::ranges::find(calls, reinterpret_cast<void*>(own.sa_restorer));
  if (calls.end() - restorer < 2) return {};
  const auto first = restorer + 1;
  *first = static_cast<char*>(*first) + 1;
  return {first, calls.end()};
}

void on_crash(int signal, siginfo_t* details, void* context) {
  if (details->si_code > 0 && is_device_address(reinterpret_cast<std::uintptr_t>(details->si_addr)))
    explain_crash(reinterpret_cast<std::uintptr_t>(details->si_addr), calls_of_crash());
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0)
    return earlier_action.sa_sigaction(signal, details, context);
  // A bad access is then made again, but a signal that was sent is not.
  sigaction(signal, &earlier_action, nullptr);
  if (details->si_code <= 0) std::raise(signal);
}

}  // namespace

void catch_crashes() {
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

}  // namespace samebrot::checks
