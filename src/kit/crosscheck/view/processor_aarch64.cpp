#include <elf.h>
#include <linux/audit.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include "view/processor.hpp"

namespace samebrot::view {

const std::uint32_t instruction_set = AUDIT_ARCH_AARCH64;

std::vector<Call> older_calls() { return {}; }

std::vector<TimedCall> older_timed_calls() { return {}; }

Word& argument_in(Registers& registers, int index) { return registers.regs[index]; }

Word& result_in(Registers& registers) { return registers.regs[0]; }

Word end_of_free_stack(const Registers& registers) { return registers.sp; }

void choose_call(pid_t thread, Registers&, long number) {
  int chosen = static_cast<int>(number);
  iovec bytes{&chosen, sizeof chosen};
  ptrace(PTRACE_SETREGSET, thread, NT_ARM_SYSTEM_CALL, &bytes);
}

}  // namespace samebrot::view
