// host.hpp for Linux.
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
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

/// What the command prints, or nothing if it fails. It gets none of the program's environment,
/// which would have it emulated and traced, and no file is made.
std::string output_of(const std::vector<std::string>& command, std::string_view input = {}) {
  const int in = memfd_create("input", MFD_CLOEXEC), out = memfd_create("output", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  std::string output;
  pid_t child = 0;
  if (out >= 0 && pwrite(in, input.data(), input.size(), 0) == std::ssize(input) &&
      posix_spawnp(&child, words[0], &actions, nullptr, words.data(), &words.back()) == 0) {
    // The status stays 0 if the program reaps its children by itself.
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    output.resize(static_cast<std::size_t>(lseek(out, 0, SEEK_END)));
    if (status != 0 || pread(out, output.data(), output.size(), 0) != std::ssize(output)) {
      output.clear();
    }
  }
  posix_spawn_file_actions_destroy(&actions);
  close(in);
  close(out);
  return output;
}

/// Where the loader looks for the program's libraries, and so for the toolkit's runtime.
std::vector<std::string> library_folders() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo sizes{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<std::string> folders;
  for (const Dl_serpath& path : std::span(room.front().dls_serpath, sizes.dls_cnt)) {
    folders.emplace_back(path.dls_name);
  }
  return folders;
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
  const std::string lines = output_of({"addr2line", "-e", frame.module, address.data()});
  const std::string line = lines.substr(0, lines.find('\n'));
  if (line.empty() || line.starts_with('?') || line.ends_with('?')) return std::nullopt;
  return line.substr(0, line.find(" (discriminator"));
}

std::string run_ptxas(const std::vector<std::string>& options, std::string_view ptx) {
  std::vector<std::string> programs;
  for (const std::string& folder : library_folders()) {
    if (access((folder + "/libcudart.so").c_str(), F_OK) != 0) continue;
    // The second is for targets/<system>/lib.
    for (const char* path : {"/../bin/ptxas", "/../../../bin/ptxas"}) {
      programs.push_back(folder + path);
    }
  }
  programs.insert(programs.end(), {"ptxas", "/usr/local/cuda/bin/ptxas"});
  for (const std::string& program : programs) {
    std::vector<std::string> command{program, "/proc/self/fd/0", "-o", "/proc/self/fd/1"};
    command.insert(command.end(), options.begin(), options.end());
    std::string cubin = output_of(command, ptx);
    if (!cubin.empty()) return cubin;
  }
  return {};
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
