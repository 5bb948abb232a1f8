#include "crosscheck/streams.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>

#include "view/copies.hpp"

namespace samebrot::crosscheck {
namespace {

constexpr std::size_t piece_bytes = 65536;

struct Inherited {
  int use = 0;
  /// 0 if it is no pipe.
  ino_t pipe = 0;
  bool is_file = false;
};

std::map<int, Inherited> inherited_descriptors() {
  std::map<int, Inherited> all;
  for (const std::filesystem::path& link : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(link.filename());
    struct stat status{};
    if (fcntl(number, F_GETFD) != 0 || fstat(number, &status) != 0) continue;
    all[number] = {fcntl(number, F_GETFL) & O_ACCMODE, S_ISFIFO(status.st_mode) ? status.st_ino : 0,
                   S_ISREG(status.st_mode)};
  }
  return all;
}

}  // namespace

std::string stream_file(int descriptor) {
  return descriptor == STDOUT_FILENO   ? "stdout"
         : descriptor == STDERR_FILENO ? "stderr"
                                       : "fd" + std::to_string(descriptor);
}

Streams::Streams() : outputs_{STDOUT_FILENO, STDERR_FILENO} {
  const std::map<int, Inherited> all = inherited_descriptors();
  for (const auto& [number, inherited] : all) {
    if (number == STDOUT_FILENO || number == STDERR_FILENO) continue;
    const bool is_input = number == STDIN_FILENO;
    // Both ends of one pipe, as of make's job server, carry no input.
    const auto is_other_end = [end = inherited](const auto& other) {
      return end.pipe != 0 && other.second.pipe == end.pipe && other.second.use != end.use;
    };
    if (!is_input && std::ranges::any_of(all, is_other_end)) continue;
    const bool is_terminal = isatty(number) != 0;
    const off_t start = lseek(number, 0, SEEK_CUR);
    if (!is_input && inherited.use == O_WRONLY) {
      outputs_.push_back(number);
    } else if (start >= 0 && !is_terminal) {
      files_[number] = start;
      if (!is_input && inherited.is_file && inherited.use == O_RDWR) outputs_.push_back(number);
    } else if (is_input || inherited.use == O_RDONLY) {
      pipes_.push_back({number, is_terminal});
    }
  }
}

std::map<int, view::Descriptor> Streams::connect(const std::filesystem::path& run_folder,
                                                 view::View& view) {
  std::map<int, view::Descriptor> descriptors;
  for (const auto& [number, start] : files_) {
    lseek(number, start, SEEK_SET);
    const view::Place place = view.find("/proc/self/fd/" + std::to_string(number), true, getpid());
    if (place.error != 0 || !place.is(S_IFREG) || std::ranges::count(outputs_, number) != 0)
      continue;
    const std::string file = view.to_hold(place);
    if (file == place.original) continue;
    descriptors[number] = {open(file.c_str(), O_RDONLY | O_CLOEXEC), file};
    lseek(descriptors[number].number(), start, SEEK_SET);
  }
  for (const int number : outputs_) {
    const std::string file = run_folder / stream_file(number);
    const bool is_also_read = files_.contains(number);
    if (is_also_read) view::copy_contents("/proc/self/fd/" + std::to_string(number), file);
    const int use =
        is_also_read ? O_RDWR | (fcntl(number, F_GETFL) & O_APPEND) : O_WRONLY | O_APPEND;
    descriptors[number] = {open(file.c_str(), use | O_CREAT | O_CLOEXEC, 0600), file};
    if (is_also_read) lseek(descriptors[number].number(), files_[number], SEEK_SET);
  }
  // The named pipes come last, and start when the program opens them.
  for (std::size_t index = 0; index + named_.size() < pipes_.size(); ++index)
    descriptors[pipes_[index].source] = pipes_[index].restart();
  for (auto& [path, pipe] : named_) {
    pipe.programs_end = {};
    pipe.input->to_program = {};
  }
  return descriptors;
}

std::string Streams::repeat(const std::string& named_pipe) {
  const std::scoped_lock lock(mutex_);
  if (!named_.contains(named_pipe)) {
    view::Descriptor source(open(named_pipe.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC),
                            named_pipe);
    pipes_.push_back({source.number()});
    named_[named_pipe] = {std::move(source), {}, &pipes_.back()};
  }
  NamedPipe& pipe = named_[named_pipe];
  if (pipe.programs_end.number() < 0) pipe.programs_end = pipe.input->restart();
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(pipe.programs_end.number());
}

view::Descriptor Streams::PipedInput::restart() {
  view::Pipe pipe;
  fcntl(pipe.writer.number(), F_SETFL, O_NONBLOCK);
  to_program = std::move(pipe.writer);
  fed = 0;
  return std::move(pipe.reader);
}

bool Streams::PipedInput::waits_for_program() const {
  int unread = 0;
  return peeked != 0 && ioctl(to_program.number(), FIONREAD, &unread) == 0 && unread != 0;
}

void Streams::PipedInput::fetch() {
  std::array<char, piece_bytes> piece{};
  const view::Pipe copy;
  if (peeked != 0) {
    has_ended = read(source, piece.data(), std::exchange(peeked, 0)) < 0;
    return;
  }
  const bool peeks = bytes.empty() && tee(source, copy.writer.number(), piece.size(), 0) > 0;
  const ssize_t size = read(peeks ? copy.reader.number() : source, piece.data(), piece.size());
  if (size > 0) bytes.append(piece.data(), static_cast<std::size_t>(size));
  if (peeks) peeked = bytes.size();
  has_ended = size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
}

void Streams::PipedInput::deliver() {
  const ssize_t written = write(to_program.number(), &bytes[fed], bytes.size() - fed);
  fed += static_cast<std::size_t>(std::max<ssize_t>(written, 0));
  if (written < 0 && errno == EPIPE) to_program = {};
}

bool Streams::feed(int milliseconds) {
  std::unique_lock lock(mutex_);
  std::vector<pollfd> waits;
  std::vector<PipedInput*> waiting;
  for (PipedInput& input : pipes_) {
    const bool has_more = input.fed < input.bytes.size();
    if (!has_more && input.has_ended) input.to_program = {};
    if (input.to_program.number() < 0 || (!has_more && input.waits_for_program())) continue;
    waits.push_back(has_more ? pollfd{input.to_program.number(), POLLOUT, 0}
                             : pollfd{input.source, POLLIN, 0});
    waiting.push_back(&input);
  }
  if (waits.empty()) return false;
  lock.unlock();
  if (poll(waits.data(), waits.size(), milliseconds) <= 0) return true;
  lock.lock();
  for (std::size_t index = 0; index < waits.size(); ++index) {
    if (waits[index].revents == 0) continue;
    PipedInput& input = *waiting[index];
    waits[index].fd == input.source ? input.fetch() : input.deliver();
  }
  return true;
}

}  // namespace samebrot::crosscheck
