#include "crosscheck/process.hpp"

#include <sys/wait.h>

#include <array>
#include <csignal>

#include "crosscheck/descendants.hpp"
#include "samebrot/error.hpp"
#include "support/stopwatch.hpp"
#include "view/supervisor.hpp"

namespace samebrot::crosscheck {
namespace {

constexpr std::array held_signals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
std::array<void (*)(int), held_signals.size()> earlier_handlers;
volatile std::sig_atomic_t caught_signal = 0;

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

Ending run_program(const Invocation& invocation, Streams& streams, view::View& view,
                   const std::filesystem::path& run_folder, double timeout_seconds) {
  std::map<int, view::Descriptor> descriptors = streams.connect(run_folder, view);
  view::Status input{};
  fstat(descriptors.contains(STDIN_FILENO) ? descriptors[STDIN_FILENO].number() : STDIN_FILENO,
        &input);
  view::Supervisor supervisor(invocation, std::exchange(descriptors, {}), view);
  std::set<std::string> outputs;
  for (const int output : streams.outputs()) outputs.insert(run_folder / stream_file(output));
  const Stopwatch stopwatch;
  Ending ending;
  std::optional<Descendants> descendants;
  std::optional<double> last_second;
  constexpr int milliseconds = 2;
  while (caught_signal == 0 && !ending.timed_out && !ending.is_cut_off &&
         !supervisor.has_ended(streams.feed(milliseconds) ? 0 : milliseconds)) {
    // A void run goes on to show more such files, but it may be waiting for the change it missed.
    if (view.is_void() && !last_second) last_second = 2 * stopwatch.seconds() + 1;
    if (last_second && stopwatch.seconds() > *last_second) break;
    if (supervisor.has_first_process()) {
      ending.timed_out = timeout_seconds > 0 && stopwatch.seconds() > timeout_seconds;
    } else {
      if (!descendants) descendants.emplace(supervisor, view, input.st_ino, outputs);
      ending.is_cut_off = !descendants->watch();
    }
  }
  supervisor.kill_all();
  const int status = supervisor.wait();
  if (caught_signal != 0) throw Cancelled();
  if (descendants) ending.ended = descendants->ended();
  ending.killed = WIFSIGNALED(status);
  ending.code = ending.killed ? WTERMSIG(status) : WEXITSTATUS(status);
  return ending;
}

}  // namespace samebrot::crosscheck
