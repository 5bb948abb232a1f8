#include <fcntl.h>
#include <linux/audit.h>
#include <sys/syscall.h>

#include <array>

#include "view/processor.hpp"

namespace samebrot::view {

const std::uint32_t instruction_set = AUDIT_ARCH_X86_64;

std::vector<Call> older_calls() {
  using enum Action;
  constexpr PathArguments first{none, 0}, second{none, 1};
  return {{SYS_open, open, first, true, 1},
          {SYS_creat, open, first, true, none, O_WRONLY | O_CREAT | O_TRUNC},
          {SYS_stat, read, first},
          {SYS_lstat, read, first, false},
          {SYS_access, read, first},
          {SYS_readlink, read_link, first, false},
          {SYS_chmod, alter, first},
          {SYS_chown, alter, first},
          {SYS_lchown, alter, first, false},
          {SYS_utime, alter, first},
          {SYS_utimes, alter, first},
          {SYS_futimesat, alter, {0, 1}},
          {SYS_mkdir, make_folder, first, false},
          {SYS_mknod, make, first, false},
          {SYS_symlink, make, second, false},
          {SYS_link, link, first, false, none, 0, second},
          {SYS_unlink, remove, first, false},
          {SYS_rmdir, remove, first, false, none, AT_REMOVEDIR},
          {SYS_rename, rename, first, false, none, 0, second},
          {SYS_getdents, list, {0, none}},
          {SYS_alarm, set_timer}};
}

std::vector<TimedCall> older_timed_calls() {
  using enum TimedCall::Unit;
  return {{SYS_pause},
          {SYS_alarm, seconds, 0},
          {SYS_poll, milliseconds, 2},
          {SYS_epoll_wait, milliseconds, 3},
          {SYS_select, timeval, 4}};
}

Word& argument_in(Registers& registers, int index) {
  constexpr std::array members{&Registers::rdi, &Registers::rsi, &Registers::rdx,
                               &Registers::r10, &Registers::r8,  &Registers::r9};
  return registers.*members.at(static_cast<std::size_t>(index));
}

Word& result_in(Registers& registers) { return registers.rax; }

Word end_of_free_stack(const Registers& registers) {
  constexpr Word red_zone = 128;
  return registers.rsp - red_zone;
}

void choose_call(pid_t, Registers& registers, long number) {
  registers.orig_rax = static_cast<Word>(number);
}

}  // namespace samebrot::view
