#include "view/tracee.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <filesystem>
#include <utility>

namespace samebrot::view {
namespace {

// It fails only for a thread that has just been killed.
void move_registers(__ptrace_request request, pid_t thread, Registers& registers) {
  iovec bytes{&registers, sizeof registers};
  ptrace(request, thread, NT_PRSTATUS, &bytes);
}

constexpr Word aligned(Word address) { return address - address % sizeof(Word); }

}  // namespace

Tracee::Tracee(pid_t id) : thread_(id) {
  move_registers(PTRACE_GETREGSET, thread_, given_);
  changed_ = given_;
  free_stack_ = end_of_free_stack(given_);
}

std::optional<std::string> Tracee::path_of(int descriptor) const {
  const std::string name = descriptor == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(descriptor);
  std::error_code error;
  std::string path =
      std::filesystem::read_symlink("/proc/" + std::to_string(thread_) + name, error);
  return path.starts_with('/') ? std::optional(std::move(path)) : std::nullopt;
}

Word Tracee::peek(Word address) const {
  errno = 0;
  const long word = ptrace(PTRACE_PEEKDATA, thread_, address, nullptr);
  if (errno != 0) throw Refusal{EFAULT};
  return static_cast<Word>(word);
}

std::string Tracee::read(Word address, std::size_t size) const {
  std::string bytes;
  for (Word at = aligned(address); at < address + size; at += sizeof(Word)) {
    const Word word = peek(at);
    bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  return bytes.substr(std::min<std::size_t>(address % sizeof(Word), bytes.size()), size);
}

std::string Tracee::read_path(Word address) const {
  for (std::string path; path.size() < PATH_MAX;) {
    const Word at = address + path.size();
    const std::string piece = read(at, aligned(at) + sizeof(Word) - at);
    const std::size_t end = piece.find('\0');
    path.append(piece, 0, end);
    if (end != std::string::npos) return path;
  }
  throw Refusal{ENAMETOOLONG};
}

void Tracee::write(Word address, std::string_view bytes) const {
  while (!bytes.empty()) {
    const std::size_t offset = address % sizeof(Word);
    const std::size_t size = std::min(sizeof(Word) - offset, bytes.size());
    Word word = size == sizeof(Word) ? 0 : peek(aligned(address));
    std::memcpy(reinterpret_cast<char*>(&word) + offset, bytes.data(), size);
    if (ptrace(PTRACE_POKEDATA, thread_, aligned(address), word) != 0) throw Refusal{EFAULT};
    address += size;
    bytes.remove_prefix(size);
  }
}

void Tracee::set_argument(int index, Word value) {
  argument_in(changed_, index) = value;
  is_changed_ = true;
}

void Tracee::set_argument(int index, const std::string& text) { set_argument(index, push(text)); }

Word Tracee::push(const std::string& text) {
  std::string padded = text;
  padded.resize(aligned(text.size()) + sizeof(Word));
  free_stack_ = aligned(free_stack_) - padded.size();
  write(free_stack_, padded);
  return free_stack_;
}

void Tracee::set_call(long number) {
  choose_call(thread_, changed_, number);
  is_changed_ = true;
}

void Tracee::answer(long result) {
  changed_ = given_;
  set_call(-1);
  result_in(changed_) = static_cast<Word>(result);
  is_answered_ = true;
}

bool Tracee::apply() {
  if (is_changed_) move_registers(PTRACE_SETREGSET, thread_, changed_);
  return is_changed_ && !is_answered_;
}

bool Tracee::restore(long number) {
  Registers now{};
  move_registers(PTRACE_GETREGSET, thread_, now);
  const Word result = result_in(now);
  if (result == static_cast<Word>(-ENOSYS) && !std::exchange(has_stopped_again_, true))
    return false;
  constexpr int arguments = 6;
  for (int index = 0; index < arguments; ++index) argument_in(now, index) = argument(index);
  result_in(now) = result;
  choose_call(thread_, now, number);
  move_registers(PTRACE_SETREGSET, thread_, now);
  return true;
}

}  // namespace samebrot::view
