#include "crosscheck/descendants.hpp"

#include <poll.h>

#include <algorithm>
#include <fstream>

#include "view/thread_status.hpp"

namespace samebrot::crosscheck {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(pid_t thread) { return fs::path("/proc") / std::to_string(thread); }

bool is_running(pid_t thread) {
  const char state = view::thread_status(thread).state;
  return state == 'R' || state == 'D';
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

}  // namespace

// Of what is compared, since each new process also opens the tracer's files.
void Descendants::note_last_write(pid_t thread) {
  std::error_code gone;
  for (fs::directory_iterator link(folder_of(thread) / "fd", gone), end; link != end;
       link.increment(gone)) {
    const std::string file = fs::read_symlink(link->path(), gone);
    if (!streams_.contains(file) && !view_.unshadowed(file)) continue;
    // The link's own permissions say what the file is open for.
    view::Status status{};
    if (lstat(link->path().c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0 &&
        stat(link->path().c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
      last_write_ = std::max(last_write_, {status.st_mtim.tv_sec, status.st_mtim.tv_nsec});
    }
  }
}

bool Descendants::watch() {
  constexpr double seconds_between_looks = 0.02, quiet_seconds = 1, seconds_for_filters = 3;
  const double now = stopwatch_.seconds(), second_half = most_seconds / 2.0;
  if (now < next_look_) return true;
  next_look_ = now + seconds_between_looks;

  const std::set<pid_t> threads = supervisor_.threads();
  const auto before = std::pair(writes_, last_write_);
  writes_ = view_.writes();
  bool has_unread_input = false;
  for (const pid_t thread : threads) {
    note_last_write(thread);
    has_unread_input =
        has_unread_input || (state_of_input(thread, input_).value_or(0) & POLLIN) != 0;
  }
  const bool has_written = before != std::pair(writes_, last_write_);
  const bool is_busy = std::ranges::any_of(threads, is_running);
  if (now > second_half) {
    has_written_late_ = has_written_late_ || has_written;
    late_busy_lead_ += is_busy ? 1 : -1;
  }

  if (now >= most_seconds && !std::exchange(is_time_up_, true)) {
    // A daemon may wake now and then to poll.
    if (has_written_late_ || late_busy_lead_ > 0) return false;
    quiet_since_ = 0;
  } else if (has_written || is_busy ||
             (!is_time_up_ && supervisor_.may_act_within(most_seconds - now))) {
    quiet_since_ = now;
  }
  // That second lets an answer come from outside the run.
  if (now - quiet_since_ > quiet_seconds) {
    if (has_unread_input) return false;
    end_idle_ones(threads);
    quiet_since_ = now;
  }
  return now < most_seconds + seconds_for_filters;
}

// A filter may hold its output back until its input ends, which a daemon may be keeping open.
void Descendants::end_idle_ones(const std::set<pid_t>& threads) {
  std::set<pid_t> daemons = threads;
  std::erase_if(daemons, [&](pid_t thread) { return state_of_input(thread, input_) == 0; });
  if (daemons.empty()) daemons = threads;
  for (const pid_t thread : daemons) {
    if (std::string name; std::getline(std::ifstream(folder_of(thread) / "comm"), name))
      ended_.insert(name);
  }
  supervisor_.kill(daemons);
}

}  // namespace samebrot::crosscheck
