// child.hpp for Linux.
#include "base/child_posix.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include "samebrot/error.hpp"

namespace samebrot {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(const Invocation& invocation) {
  std::vector<std::string> variables;
  for (char** entry = environ; invocation.inherits_environment && *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!invocation.variables.contains(variable.substr(0, variable.find('='))))
      variables.push_back(variable);
  }
  for (const auto& [name, value] : invocation.variables)
    variables.emplace_back(name).append("=").append(value);
  return variables;
}

class NamelessFile {
 public:
  explicit NamelessFile(std::string_view bytes = {}) {
    // Where this process has closed a standard stream, the file must not take its number.
    const int first = memfd_create("stream", MFD_CLOEXEC);
    number_ = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(first);
    is_ready_ = pwrite(number_, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
  }
  NamelessFile(const NamelessFile&) = delete;
  NamelessFile& operator=(const NamelessFile&) = delete;
  ~NamelessFile() { close(number_); }

  [[nodiscard]] bool is_ready() const { return is_ready_; }
  [[nodiscard]] int number() const { return number_; }

  [[nodiscard]] std::string contents() const {
    std::string bytes(static_cast<std::size_t>(lseek(number_, 0, SEEK_END)), '\0');
    return pread(number_, bytes.data(), bytes.size(), 0) == std::ssize(bytes) ? bytes : "";
  }

 private:
  int number_ = -1;
  bool is_ready_ = false;
};

// `streams` take the place of the standard ones, in their order.
std::optional<int> spawn_and_wait(const Invocation& invocation,
                                  std::initializer_list<int> streams) {
  const ExecLists lists(invocation);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int standard = STDIN_FILENO;
  for (const int stream : streams) {
    if (stream != standard) posix_spawn_file_actions_adddup2(&actions, stream, standard);
    ++standard;
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, lists.program(), &actions, nullptr, lists.arguments(),
                                 lists.environment());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) return std::nullopt;

  // The status stays 0 inside a program that reaps its children by itself.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// A SIGCHLD that was ignored when we started would take a child's status away.
void heed_children() {
  struct sigaction action{};
  if (sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN) {
    std::signal(SIGCHLD, SIG_DFL);
  }
}

[[noreturn]] void throw_start_error(const Invocation& invocation, int cause) {
  const std::string& program = invocation.words[0];
  const bool is_here = program.find('/') == std::string::npos && access(program.c_str(), F_OK) == 0;
  throw InputError("cannot start " + program + ": " + std::generic_category().message(cause) +
                   (is_here ? " (try ./" + program + ")" : ""));
}

constexpr std::array passed_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
using Actions = std::array<struct sigaction, passed_signals.size()>;

std::atomic<pid_t> receiver = 0;
std::atomic<int> last_signal = 0, waiting_signal = 0;

void pass_waiting_signal() {
  const pid_t to = receiver;
  if (const int signal = to == 0 ? 0 : waiting_signal.exchange(0)) kill(to, signal);
}

// Before the child is made, since it may invite a signal at once. Returns what the child inherits.
Actions catch_signals() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  action.sa_sigaction = [](int signal, siginfo_t* details, void* /*context*/) {
    last_signal = signal;
    // A terminal's keys reach the child by themselves.
    const bool is_from_keys =
        details->si_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT);
    if (const pid_t to = receiver; to != 0 && (is_from_keys || details->si_pid == to)) return;
    waiting_signal = signal;
    pass_waiting_signal();
  };
  Actions earlier{};
  for (std::size_t index = 0; index < earlier.size(); ++index)
    sigaction(passed_signals[index], &action, &earlier[index]);
  return earlier;
}

}  // namespace

ExecLists::ExecLists(const Invocation& invocation)
    : words_(invocation.words),
      variables_(environment_of(invocation)),
      arguments_(pointers_to(words_)),
      environment_(pointers_to(variables_)) {}

void become(const Invocation& invocation) {
  const ExecLists lists(invocation);
  execvpe(lists.program(), lists.arguments(), lists.environment());
  throw_start_error(invocation, errno);
}

ChildEnding stand_in_for(const Invocation& invocation) {
  const ExecLists lists(invocation);
  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const auto on_children = std::signal(SIGCHLD, SIG_DFL);
  const Actions inherited = catch_signals();
  const pid_t parent = getpid(), child = fork();
  if (child == 0) {
    std::signal(SIGCHLD, on_children);
    for (std::size_t index = 0; index < inherited.size(); ++index)
      sigaction(passed_signals[index], &inherited[index], nullptr);
    // SIGKILL cannot be passed on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) execvpe(lists.program(), lists.arguments(), lists.environment());
    const int cause = errno;
    _exit(static_cast<int>(write(errors[1], &cause, sizeof cause)));
  }
  if (child < 0) throw std::system_error(errno, std::generic_category());
  close(errors[1]);
  int cause = 0, status = 0;
  const bool has_failed = read(errors[0], &cause, sizeof cause) == sizeof cause;
  close(errors[0]);
  receiver = child;
  pass_waiting_signal();
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  receiver = 0;
  if (has_failed) throw_start_error(invocation, cause);
  if (WIFEXITED(status)) return {static_cast<unsigned>(WEXITSTATUS(status))};
  return {0, WTERMSIG(status), WTERMSIG(status) == last_signal};
}

void end_like(const ChildEnding& ending) {
  if (ending.signal == 0) std::_Exit(static_cast<int>(ending.status));
  // A core of this process would take the place of the program's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(ending.signal, SIG_DFL);
  std::raise(ending.signal);
  std::_Exit(128 + ending.signal);
}

std::optional<int> run_to_end(const Invocation& invocation) {
  heed_children();
  return spawn_and_wait(invocation, {});
}

std::optional<Answer> run_keeping_errors(const Invocation& invocation) {
  heed_children();
  const NamelessFile errors;
  if (!errors.is_ready()) return std::nullopt;
  const auto status = spawn_and_wait(invocation, {STDIN_FILENO, STDOUT_FILENO, errors.number()});
  if (!status) return std::nullopt;
  return Answer{*status, "", errors.contents()};
}

std::optional<Answer> ask(const Invocation& invocation, std::string_view input) {
  const NamelessFile in(input), out, errors;
  if (!in.is_ready() || !out.is_ready() || !errors.is_ready()) return std::nullopt;
  const auto status = spawn_and_wait(invocation, {in.number(), out.number(), errors.number()});
  if (!status) return std::nullopt;
  return Answer{*status, out.contents(), errors.contents()};
}

}  // namespace samebrot
