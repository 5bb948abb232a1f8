#include "crosscheck/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "samebrot/error.hpp"
#include "support/stopwatch.hpp"

namespace samebrot::crosscheck {
namespace {

constexpr std::array held_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
std::array<void (*)(int), held_signals.size()> earlier_handlers;
volatile std::sig_atomic_t caught_signal = 0;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

// In a process group of its own, so that all that it starts can be ended with it.
pid_t start(const Invocation& invocation, int input, const std::filesystem::path& output,
            const std::filesystem::path& errors) {
  std::vector<std::string> words = invocation.words, variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!invocation.variables.contains(variable.substr(0, variable.find('='))))
      variables.push_back(variable);
  }
  for (const auto& [name, value] : invocation.variables)
    variables.emplace_back(name).append("=").append(value);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, output.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, errors.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0].c_str(), &files, &attributes,
                                 pointers_to(words).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0)
    throw InputError("cannot start " + words[0] + ": " + std::generic_category().message(error));
  return child;
}

}  // namespace

HeldSignals::HeldSignals() {
  for (std::size_t index = 0; index < held_signals.size(); ++index) {
    earlier_handlers[index] =
        std::signal(held_signals[index], [](int signal) { caught_signal = signal; });
    if (earlier_handlers[index] == SIG_IGN) std::signal(held_signals[index], SIG_IGN);
  }
}

HeldSignals::~HeldSignals() {
  for (std::size_t index = 0; index < held_signals.size(); ++index) {
    std::signal(held_signals[index], earlier_handlers[index]);
  }
  if (caught_signal != 0) std::raise(caught_signal);
}

SharedInput::SharedInput()
    : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)), ended_(isatty(STDIN_FILENO) != 0) {
  if (ended_) start_ = -1;
}

bool SharedInput::feed(int pipe, std::size_t& fed, int milliseconds) {
  if (fed < read_.size()) {
    pollfd ready{pipe, POLLOUT, 0};
    if (poll(&ready, 1, milliseconds) <= 0) return true;
    const ssize_t written = write(pipe, &read_[fed], read_.size() - fed);
    fed += static_cast<std::size_t>(std::max<ssize_t>(written, 0));
    return written >= 0 || errno != EPIPE;
  }
  if (ended_) return false;
  pollfd ready{STDIN_FILENO, POLLIN, 0};
  if (poll(&ready, 1, milliseconds) <= 0) return true;
  std::array<char, 65536> piece{};
  const ssize_t size = read(STDIN_FILENO, piece.data(), piece.size());
  if (size > 0) read_.append(piece.data(), static_cast<std::size_t>(size));
  ended_ = size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
  return true;
}

Ending SharedInput::run(const Invocation& invocation, const std::filesystem::path& output,
                        const std::filesystem::path& errors, double timeout_seconds) {
  std::array<int, 2> pipe{STDIN_FILENO, -1};
  if (start_ >= 0) {
    lseek(STDIN_FILENO, start_, SEEK_SET);
  } else if (pipe2(pipe.data(), O_CLOEXEC) != 0 || fcntl(pipe[1], F_SETFL, O_NONBLOCK) != 0) {
    throw std::system_error(errno, std::generic_category(), "pipe");
  }
  const pid_t child = start(invocation, pipe[0], output, errors);
  if (start_ < 0) close(pipe[0]);

  const Stopwatch stopwatch;
  Ending ending;
  std::size_t fed = 0;
  // The child is left unreaped, so that its group's number stays its own.
  for (siginfo_t state{}; state.si_pid == 0 && caught_signal == 0 && !ending.timed_out;) {
    const int milliseconds = stopwatch.seconds() < 1 ? 1 : 10;
    if (pipe[1] < 0) {
      poll(nullptr, 0, milliseconds);
    } else if (!feed(pipe[1], fed, milliseconds)) {
      close(std::exchange(pipe[1], -1));
    }
    if (waitid(P_PID, static_cast<id_t>(child), &state, WEXITED | WNOHANG | WNOWAIT) != 0) break;
    ending.timed_out =
        state.si_pid == 0 && timeout_seconds > 0 && stopwatch.seconds() > timeout_seconds;
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (pipe[1] >= 0) close(pipe[1]);
  if (caught_signal != 0) throw Cancelled();
  ending.killed = WIFSIGNALED(status);
  ending.code = ending.killed ? WTERMSIG(status) : WEXITSTATUS(status);
  return ending;
}

}  // namespace samebrot::crosscheck
