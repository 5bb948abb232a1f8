// host.hpp for Linux.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <span>

#include "runtime/host.hpp"

namespace samebrot::runtime {
namespace {

std::string program_path() {
  std::array<char, PATH_MAX> path{};
  return readlink("/proc/self/exe", path.data(), path.size() - 1) < 0 ? "the program" : path.data();
}

/// The first line that the command prints, or nothing if it cannot be started.
std::string first_line_of(std::vector<const char*> words) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  words.push_back(nullptr);
  pid_t child = 0;
  if (posix_spawnp(&child, words[0], &actions, nullptr, const_cast<char**>(words.data()),
                   environ) == 0) {
    waitpid(child, nullptr, 0);
  }
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::array<char, PATH_MAX> buffer{};
  const std::string text = read(ends[0], buffer.data(), buffer.size() - 1) < 0 ? "" : buffer.data();
  close(ends[0]);
  return text.substr(0, text.find('\n'));
}

}  // namespace

std::vector<Frame> callers() {
  std::array<void*, 128> returns{};
  const auto count = static_cast<std::size_t>(backtrace(returns.data(), returns.size()));
  Dl_info ours{};
  dladdr(reinterpret_cast<void*>(&callers), &ours);
  std::vector<Frame> frames;
  for (void* after_call : std::span(returns).first(count)) {
    const char* call = static_cast<char*>(after_call) - 1;
    Dl_info info{};
    link_map* module = nullptr;
    if (dladdr1(call, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
    if (info.dli_fbase == ours.dli_fbase) {
      frames.clear();  // A sanitizer's backtrace() lies further in.
      continue;
    }
    frames.push_back({*module->l_name == '\0' ? program_path() : module->l_name,
                      info.dli_sname == nullptr ? "" : info.dli_sname,
                      reinterpret_cast<std::uintptr_t>(call) - module->l_addr});
  }
  return frames;
}

std::optional<std::string> source_line(const Frame& frame) {
  std::array<char, 20> address{};
  std::snprintf(address.data(), address.size(), "%llx",
                static_cast<unsigned long long>(frame.address));
  const std::string line = first_line_of({"addr2line", "-e", frame.module.c_str(), address.data()});
  if (line.empty() || line.starts_with('?') || line.ends_with('?')) return std::nullopt;
  return line.substr(0, line.find(" (discriminator"));
}

void flush_program_output() {
  // libstdc++'s std::cout has a buffer of its own after sync_with_stdio(false).
  void* cout = dlsym(RTLD_DEFAULT, "_ZSt4cout");
  void* flush = dlsym(RTLD_DEFAULT, "_ZNSo5flushEv");
  const bool constructed = cout != nullptr && *static_cast<void**>(cout) != nullptr;
  if (constructed && flush != nullptr) reinterpret_cast<void* (*)(void*)>(flush)(cout);
  std::fflush(nullptr);
}

std::uint64_t process_id() { return static_cast<std::uint64_t>(getpid()); }

bool other_threads_were_killed() { return false; }

}  // namespace samebrot::runtime
