// The descriptors that crosscheck has inherited, given to one run after another as if to each
// alone.
#pragma once

#include <sys/types.h>

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "view/descriptor.hpp"
#include "view/view.hpp"

namespace samebrot::crosscheck {

/// The file in a run's folder that takes what is written to a descriptor.
std::string stream_file(int descriptor);

class Streams {
 public:
  /// A terminal gives the runs no input.
  Streams();

  /// Standard output and error, and each other descriptor that the program can write to.
  [[nodiscard]] const std::vector<int>& outputs() const { return outputs_; }

  /// Starts every input afresh. Returns the program's descriptors that are to be replaced.
  std::map<int, view::Descriptor> connect(const std::filesystem::path& run_folder,
                                          view::View& view);
  /// The path of a pipe that gives this run all that comes through a named one. For any thread.
  std::string repeat(const std::string& named_pipe);
  /// Moves some input towards the program. False, at once, if there is none left to move.
  bool feed(int milliseconds);

 private:
  /// It is read only as fast as a program takes it, since it may never end.
  struct PipedInput {
    /// Returns the program's end.
    view::Descriptor restart();
    [[nodiscard]] bool waits_for_program() const;
    void fetch();
    void deliver();

    int source;
    bool has_ended = false;
    std::string bytes{};
    /// The first piece stays in the source until a program takes it: it may be meant for another.
    std::size_t peeked = 0;
    view::Descriptor to_program{};
    std::size_t fed = 0;
  };

  struct NamedPipe {
    view::Descriptor source, programs_end;
    PipedInput* input = nullptr;
  };

  std::vector<int> outputs_;
  /// Where each file starts.
  std::map<int, off_t> files_;
  std::deque<PipedInput> pipes_;
  std::map<std::string, NamedPipe> named_;
  std::mutex mutex_;
};

}  // namespace samebrot::crosscheck
