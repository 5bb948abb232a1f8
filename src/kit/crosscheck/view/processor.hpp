// What a system call looks like on this processor: processor_x86_64.cpp or processor_aarch64.cpp.
#pragma once

#include <sys/types.h>
#include <sys/user.h>

#include <cstdint>
#include <vector>

#include "view/calls.hpp"

namespace samebrot::view {

using Registers = user_regs_struct;
using Word = unsigned long long;

/// As seccomp names it.
extern const std::uint32_t instruction_set;

/// Those that only some processors have.
std::vector<Call> older_calls();
std::vector<TimedCall> older_timed_calls();

Word& argument_in(Registers& registers, int index);
Word& result_in(Registers& registers);
/// The kernel leaves the stack above this address alone.
Word end_of_free_stack(const Registers& registers);
/// Has a stopped thread make another call, or none for -1. Its registers must then be stored.
void choose_call(pid_t thread, Registers& registers, long number);

}  // namespace samebrot::view
