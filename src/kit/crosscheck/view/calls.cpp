#include "view/calls.hpp"

#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>

#include "view/processor.hpp"

namespace samebrot::view {
namespace {

// These have one number on every processor, and older headers lack them.
constexpr long io_uring_setup = 425, move_mount = 429, openat2 = 437, faccessat2 = 439,
               fchmodat2 = 452;

std::vector<Call> list_calls() {
  using enum Action;
  constexpr PathArguments first{none, 0}, at{0, 1}, open_file{0, none};
  std::vector<Call> all{
      {SYS_openat, open, at, true, 2},
      {openat2, open_how, at},
      {SYS_newfstatat, read, at, true, 3},
      {SYS_statx, read, at, true, 2},
      {SYS_faccessat, read, at},
      {faccessat2, read, at, true, 3},
      {SYS_statfs, read, first},
      {SYS_chdir, enter, first},
      {SYS_getxattr, read, first},
      {SYS_lgetxattr, read, first, false},
      {SYS_listxattr, read, first},
      {SYS_llistxattr, read, first, false},
      {SYS_inotify_add_watch, read, {none, 1}},
      {SYS_readlinkat, read_link, at, false},
      {SYS_execve, execute, first},
      {SYS_execveat, execute, at, true, 4},
      {SYS_truncate, truncate, first},
      {SYS_fchmodat, alter, at},
      {fchmodat2, alter, at, true, 3},
      {SYS_fchownat, alter, at, true, 4},
      {SYS_utimensat, alter, at, true, 3},
      {SYS_setxattr, alter, first},
      {SYS_lsetxattr, alter, first, false},
      {SYS_removexattr, alter, first},
      {SYS_lremovexattr, alter, first, false},
      {.number = SYS_fchmod, .action = alter, .path = open_file, .by_path = SYS_fchmodat},
      {.number = SYS_fchown, .action = alter, .path = open_file, .by_path = SYS_fchownat},
      {.number = SYS_fsetxattr, .action = alter, .path = open_file, .by_path = SYS_setxattr},
      {.number = SYS_fremovexattr, .action = alter, .path = open_file, .by_path = SYS_removexattr},
      {SYS_mkdirat, make_folder, at, false},
      {SYS_mknodat, make, at, false},
      {SYS_symlinkat, make, {1, 2}, false},
      {SYS_linkat, link, at, false, 4, 0, {2, 3}},
      {SYS_unlinkat, remove, at, false, 2},
      {SYS_renameat, rename, at, false, none, 0, {2, 3}},
      {SYS_renameat2, rename, at, false, 4, 0, {2, 3}},
      {SYS_bind, bind},
      {SYS_connect, connect},
      {SYS_sendto, send_to},
      {SYS_sendmsg, send_message},
      {SYS_getdents64, list, open_file},
      {SYS_ftruncate, distrust, open_file},
      {SYS_getcwd, name_working_folder},
      {SYS_setitimer, set_timer},
      {SYS_timer_settime, set_timer},
      {SYS_timerfd_settime, set_timer},
      {SYS_chroot, escape},
      {SYS_pivot_root, escape},
      {SYS_mount, escape},
      {move_mount, escape},
      {SYS_setns, escape}};
  const std::vector<Call> older = older_calls();
  all.insert(all.end(), older.begin(), older.end());
  // The filter takes it to be the last.
  all.push_back({SYS_mmap, distrust, {4, none}});
  return all;
}

}  // namespace

std::span<const Call> calls() {
  static const std::vector<Call> all = list_calls();
  return all;
}

std::vector<sock_filter> make_filter() {
  std::vector<sock_filter> filter;
  const auto load = [&](std::size_t offset) {
    filter.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<std::uint32_t>(offset)});
  };
  const auto answer = [&](std::size_t result) {
    filter.push_back({BPF_RET | BPF_K, 0, 0, static_cast<std::uint32_t>(result)});
  };
  const auto answer_if = [&](bool outcome, int test, long value, std::size_t result) {
    filter.push_back({static_cast<std::uint16_t>(BPF_JMP | test | BPF_K),
                      static_cast<std::uint8_t>(!outcome), static_cast<std::uint8_t>(outcome),
                      static_cast<std::uint32_t>(value)});
    answer(result);
  };
  const std::size_t count = calls().size();
  load(offsetof(seccomp_data, arch));
  answer_if(false, BPF_JEQ, instruction_set, SECCOMP_RET_TRACE | count);
  load(offsetof(seccomp_data, nr));
  // These could reach a file unseen. Programs do without them, as on an older kernel.
  answer_if(true, BPF_JGT, fchmodat2, SECCOMP_RET_ERRNO | ENOSYS);
  for (const long number : {io_uring_setup, long{SYS_open_by_handle_at}})
    answer_if(true, BPF_JEQ, number, SECCOMP_RET_ERRNO | ENOSYS);
  // A process that may not be dumped would hide its paths from us, so that request does nothing.
  filter.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 4, SYS_prctl});
  load(offsetof(seccomp_data, args));
  answer_if(true, BPF_JEQ, PR_SET_DUMPABLE, SECCOMP_RET_ERRNO);
  answer(SECCOMP_RET_ALLOW);
  // send() is a sendto() with no address.
  filter.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 4, SYS_sendto});
  load(offsetof(seccomp_data, args) + 5 * sizeof(std::uint64_t));
  answer_if(true, BPF_JEQ, 0, SECCOMP_RET_ALLOW);
  load(offsetof(seccomp_data, nr));
  for (std::size_t index = 0; index + 1 < count; ++index)
    answer_if(true, BPF_JEQ, calls()[index].number, SECCOMP_RET_TRACE | index);
  answer_if(false, BPF_JEQ, SYS_mmap, SECCOMP_RET_ALLOW);
  load(offsetof(seccomp_data, args) + 3 * sizeof(std::uint64_t));
  answer_if(true, BPF_JSET, MAP_ANONYMOUS, SECCOMP_RET_ALLOW);
  answer_if(true, BPF_JSET, MAP_SHARED, SECCOMP_RET_TRACE | (count - 1));
  answer(SECCOMP_RET_ALLOW);
  return filter;
}

}  // namespace samebrot::view
