// One run's private view of the files. The user's files show through it, and what the program
// changes goes to a *shadow*: a folder of ours that mirrors the paths from the root down.
//
// The shadow holds the program's own files, and each folder that it enters or opens. Before such a
// folder is listed, it gets an empty stand-in for each of the user's files. Nothing in the shadow
// links to an original.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "view/copies.hpp"
#include "view/descriptor.hpp"

namespace samebrot::view {

constexpr std::string_view shared_memory = "/dev/shm";

/// What follows `folder` in `path`, if that is the folder or lies in it.
std::optional<std::string> below(std::string_view folder, const std::string& path);

/// What a run has left at one path.
struct Change {
  enum class Kind : std::uint8_t { file, link, folder, removed };

  std::filesystem::path path;
  Kind kind = Kind::file;
  /// Holds a file's contents.
  std::filesystem::path kept{};
  /// A link's target.
  std::string target{};
  bool is_executable = false;
  /// If the run only added to the file, its size before.
  std::optional<std::uint64_t> added_from{};
};

/// The names that a run has used, and may well print.
struct Trail {
  /// The user's programs that it started, and the user's folders that it entered.
  std::set<std::string> programs, folders;
  /// Of the files and folders that it made as mkstemp and mkdtemp do.
  std::set<std::string> temporary_names;
};

/// What the views of one crosscheck share.
struct Setting {
  /// `scratch_folder` is an empty folder of ours, with no link in its path.
  explicit Setting(const std::filesystem::path& scratch_folder);

  /// Whether what lies there is the kernel's or the driver's, and neither private nor compared.
  [[nodiscard]] bool is_exempt(const std::string& path) const;

  std::string working, scratch, shadow;
  /// A GPU can pin shared memory only if it is in memory, so /dev/shm has its shadow in a folder of
  /// ours there, made when a run needs it. Empty if /dev/shm takes no files.
  std::string memory_scratch;
  std::set<std::string> exempt;
  SpareCopies spares;
  /// The user's files that a run has opened for reading and then changed. A reader must get the
  /// copy, or it would not see the change.
  std::set<std::string> copied_for_readers;
  /// Gives the path of a pipe that repeats what comes through one of the user's named pipes.
  std::function<std::string(const std::string&)> repeat_pipe;
};

/// Where a path leads.
struct Place {
  /// Not 0 if it leads nowhere, not even to a name that could be made.
  int error = 0;
  /// As the program sees it, with no link but perhaps the last part.
  std::string path;
  /// The user's file that shows here. Empty if the name is the program's own.
  std::string original;
  std::optional<Status> status;
  bool is_exempt = false;
  /// Whether the way here passes something that the run has changed, or begins in the shadow.
  bool passes_change = false, begins_in_shadow = false;
  /// The path as given, made absolute.
  std::string given;

  [[nodiscard]] bool is(mode_t type) const { return status && (status->st_mode & S_IFMT) == type; }
};

/// How a file is about to be changed.
enum class Writing : std::uint8_t { anywhere, at_end, afresh, status_only };

class View {
 public:
  explicit View(Setting& setting);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  /// `path` is absolute, and may lie in the shadow. `thread` is who /proc/self stands for.
  [[nodiscard]] Place find(const std::string& path, bool follows_link, pid_t thread);
  /// The program's name for a path in the shadow; nothing for any other.
  [[nodiscard]] std::optional<std::string> unshadowed(const std::string& path) const;
  /// Where the program starts.
  std::string working_folder();

  // Each of these returns the path that the kernel is to use.
  std::string to_read(const Place& place);
  /// For opening a regular file without the right to write.
  std::string to_hold(const Place& place);
  /// For opening it with no more than O_RDONLY, which waits for a pipe's writer.
  std::string to_drain(const Place& place);
  /// Also for a name that is about to be made.
  std::string to_write(const Place& place, Writing writing);
  /// A short name for a socket, since its address has little room.
  std::string shortened(const std::string& path);

  // Each of these does the work and returns 0 or an errno, or else leaves it to the kernel.
  std::optional<int> remove(const Place& place, int flags);
  std::optional<int> rename(const Place& from, const Place& to, unsigned flags);

  /// Before a folder is listed.
  void fill(const Place& folder);
  /// Before an open file is mapped or cut, which its status may not show.
  void distrust(const Place& place);

  /// Whether it is a name such as /dev/stdout for a file that takes the run's output.
  [[nodiscard]] bool is_stream(const Place& place) const;

  Trail& trail() { return trail_; }
  /// How often the run has asked to change a file. For any thread.
  [[nodiscard]] std::uint64_t writes() const { return writes_; }
  /// Whether a reader may have missed a change, so that the run must be made again. For any thread.
  [[nodiscard]] bool is_void() const { return is_void_; }
  [[nodiscard]] bool has_used_shared_memory() const { return has_memory_scratch_; }

  /// Ends the view, and moves what the run wrote into `folder`. In the order of first change.
  std::vector<Change> finish(const std::filesystem::path& folder);

 private:
  struct History {
    std::uint64_t order = 0;
    /// Of the file when the program first got it, if there was one.
    std::optional<Status> before;
    bool only_adds = true, is_distrusted = false, is_written = false;

    void note(Writing writing);
  };

  struct Node {
    /// As in Place.
    std::string original;
    /// For a folder of the user's: its status, once it is in the shadow.
    std::optional<Status> shadowed;
    bool is_filled = false, has_changes = false;
    History history;
    /// What an own file is a copy of.
    std::string copied;
    Status of_copied{};
    std::map<std::string, std::unique_ptr<Node>> children;
  };

  using Identity = std::pair<dev_t, ino_t>;

  /// The copy of a file that has several hard links.
  struct SharedCopy {
    /// A link to it outside the shadow, which the program cannot remove.
    std::string link;
    /// The name that it was copied for.
    std::string path;
    History history;
  };

  class Lookup;
  class Collector;

  [[nodiscard]] std::string in_shadow(const std::string& path) const;
  [[nodiscard]] Node* known(const std::string& path) const;
  /// Puts the folders above it into the shadow.
  Node& node_at(const std::string& path);
  void shadow_folder(Node& node, const std::string& path);
  /// Puts there what the kernel needs to see in order to remove or rename it.
  void stand_in(const Place& place);
  /// From now on the shadow alone says what is there.
  Node& take(const std::string& path);
  /// Lets the original's readers and its other names see the new copy.
  void share_copy(const Place& place, const History& history);
  /// True if it has put a copy there: that of another of the file's names, or one for its readers.
  bool turn_to_copy(const Place& place);

  Setting& setting_;
  std::unique_ptr<Node> root_;
  std::map<Identity, Descriptor> socket_folders_;
  /// The names by which each original has been opened for reading.
  std::map<Identity, std::set<std::string>> held_;
  std::map<Identity, SharedCopy> shared_copies_;
  std::atomic<bool> is_void_ = false;
  bool has_memory_scratch_ = false;
  Trail trail_;
  std::uint64_t changes_ = 0;
  std::atomic<std::uint64_t> writes_ = 0;
};

}  // namespace samebrot::view
