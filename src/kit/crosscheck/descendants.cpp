#include "crosscheck/descendants.hpp"

#include <poll.h>

#include <algorithm>
#include <fstream>

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(pid_t thread) { return fs::path("/proc") / std::to_string(thread); }

bool is_running(pid_t thread) {
  std::string line;
  std::getline(std::ifstream(folder_of(thread) / "stat"), line);
  const std::size_t name_end = line.rfind(") ");
  return name_end != std::string::npos && (line[name_end + 2] == 'R' || line[name_end + 2] == 'D');
}

// What poll() says of its standard input. Nothing unless that is a pipe which the run has made.
std::optional<int> state_of_input(pid_t thread, ino_t runs_input) {
  const fs::path link = folder_of(thread) / "fd/0";
  std::error_code gone;
  view::Status status{};
  if (!fs::read_symlink(link, gone).native().starts_with("pipe:") ||
      stat(link.c_str(), &status) != 0 || status.st_ino == runs_input) {
    return std::nullopt;
  }
  pollfd input{open(link.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), POLLIN, 0};
  if (input.fd < 0) return std::nullopt;
  poll(&input, 1, 0);
  close(input.fd);
  return input.revents;
}

std::pair<time_t, long> last_write_of(pid_t thread) {
  std::pair<time_t, long> last;
  std::error_code gone;
  for (fs::directory_iterator link(folder_of(thread) / "fd", gone), end; link != end;
       link.increment(gone)) {
    // The link's own permissions say what the file is open for.
    view::Status status{};
    if (lstat(link->path().c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0 &&
        stat(link->path().c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      last = std::max(last, {status.st_mtim.tv_sec, status.st_mtim.tv_nsec});
    }
  }
  return last;
}

}  // namespace

bool Descendants::watch() {
  const std::set<pid_t> threads = supervisor_.threads();
  const auto before = std::pair(writes_, last_write_);
  writes_ = view_.writes();
  bool has_unread_input = false;
  for (const pid_t thread : threads) {
    last_write_ = std::max(last_write_, last_write_of(thread));
    has_unread_input =
        has_unread_input || (state_of_input(thread, input_).value_or(0) & POLLIN) != 0;
  }
  ++looks_;
  if (std::ranges::any_of(threads, is_running)) ++busy_looks_;

  constexpr double quiet_seconds = 1;
  const double now = stopwatch_.seconds();
  const bool is_quiet = !has_unread_input && before == std::pair(writes_, last_write_);
  if (!is_quiet || now - start_ > quiet_seconds) {
    // A daemon may wake now and then to poll.
    if (is_quiet && busy_looks_ * 2 < looks_) end_idle_ones(threads);
    start_ = now;
    looks_ = busy_looks_ = 0;
  }
  return now < most_seconds;
}

// A filter may hold its output back until its input ends, which a daemon may be keeping open.
void Descendants::end_idle_ones(const std::set<pid_t>& threads) {
  std::set<pid_t> daemons = threads;
  std::erase_if(daemons, [&](pid_t thread) { return state_of_input(thread, input_) == 0; });
  supervisor_.kill(daemons.empty() ? threads : daemons);
}

}  // namespace samebrot::crosscheck
