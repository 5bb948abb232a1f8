// A thread that is stopped at a system call.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "view/processor.hpp"

namespace samebrot::view {

/// Thrown to make the call fail with this errno.
struct Refusal {
  int error;
};

class Tracee {
 public:
  explicit Tracee(pid_t id);

  [[nodiscard]] pid_t thread() const { return thread_; }
  /// As the program gave it.
  Word argument(int index) { return argument_in(given_, index); }
  /// What /proc says that a descriptor, or AT_FDCWD, stands for.
  [[nodiscard]] std::optional<std::string> path_of(int descriptor) const;

  // These refuse the call if the memory is not there.
  [[nodiscard]] Word peek(Word address) const;
  [[nodiscard]] std::string read(Word address, std::size_t size) const;
  [[nodiscard]] std::string read_path(Word address) const;
  void write(Word address, std::string_view bytes) const;

  void set_argument(int index, Word value);
  /// Points the argument at a copy of the text, below the thread's stack.
  void set_argument(int index, const std::string& text);
  /// Puts it below the thread's stack, and returns its address.
  Word push(const std::string& text);
  void set_call(long number);
  /// Takes the call's place.
  void answer(long result);

  /// Gives the thread its changes. True if it must stop again after the call, for restore().
  bool apply();
  /// Programs rely on the kernel to leave their registers alone. False if the call has not been
  /// made yet: gVisor stops once more before it.
  bool restore(long number);

 private:
  pid_t thread_;
  Registers given_{}, changed_{};
  Word free_stack_;
  bool is_changed_ = false, is_answered_ = false, has_stopped_again_ = false;
};

}  // namespace samebrot::view
