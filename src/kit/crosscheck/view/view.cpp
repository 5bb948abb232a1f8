#include "view/view.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace samebrot::view {
namespace {

namespace fs = std::filesystem;

// Lets us change a folder in the shadow, and leaves no sign of that in its status.
class Unlocked {
 public:
  explicit Unlocked(std::string folder) : folder_(std::move(folder)) {
    check(stat(folder_.c_str(), &status_), folder_);
    if (is_locked()) chmod(folder_.c_str(), S_IRWXU);
  }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() {
    const std::array times{status_.st_atim, status_.st_mtim};
    utimensat(AT_FDCWD, folder_.c_str(), times.data(), 0);
    if (is_locked()) chmod(folder_.c_str(), status_.st_mode & ALLPERMS);
  }

 private:
  [[nodiscard]] bool is_locked() const { return (status_.st_mode & S_IRWXU) != S_IRWXU; }

  std::string folder_;
  Status status_{};
};

std::string parent_of(const std::string& path) { return fs::path(path).parent_path(); }

// A listing shows its name and its type.
void make_stand_in(const std::string& path, fs::file_type type) {
  int result = 0;
  if (type == fs::file_type::directory) {
    result = mkdir(path.c_str(), S_IRWXU);
  } else if (type == fs::file_type::symlink) {
    result = symlink("/dev/null/stand-in", path.c_str());
  } else if (type == fs::file_type::regular) {
    result = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (result >= 0) close(result);
  } else {
    result = mkfifo(path.c_str(), 0);
  }
  if (result < 0 && errno != EEXIST) check(result, path);
}

}  // namespace

std::optional<std::string> below(std::string_view folder, const std::string& path) {
  if (!path.starts_with(folder) || (path.size() > folder.size() && path[folder.size()] != '/'))
    return std::nullopt;
  return path.substr(folder.size());
}

Setting::Setting(const fs::path& scratch_folder)
    : working(fs::current_path()),
      scratch(scratch_folder),
      shadow(scratch_folder / "view"),
      exempt{"/proc", "/sys", "/dev/char", "/tmp/nvidia-mps", scratch},
      spares(scratch_folder) {
  std::error_code ignored;
  if (const char* folder = std::getenv("CUDA_MPS_PIPE_DIRECTORY"))
    exempt.insert(fs::weakly_canonical(folder, ignored));
  if (const char* home = std::getenv("HOME"))
    exempt.insert(fs::weakly_canonical(fs::path(home) / ".nv", ignored));
  const fs::path memory = shared_memory;
  if (!fs::is_symlink(memory, ignored) && access(memory.c_str(), W_OK) == 0)
    memory_scratch = memory / (scratch_folder.filename().string() + "-memory");
}

bool Setting::is_exempt(const std::string& path) const {
  // The driver makes its own devices, and shares memory with its MPS server.
  return exempt.contains(path) || path.starts_with("/dev/nvidia") ||
         path.starts_with("/dev/shm/cuda.shm.");
}

void View::History::note(Writing writing) {
  if (writing == Writing::anywhere || writing == Writing::afresh) only_adds = false;
  if (writing == Writing::afresh) is_written = true;
}

View::View(Setting& setting) : setting_(setting), root_(std::make_unique<Node>()) {
  root_->original = "/";
  shadow_folder(*root_, "");
}

View::~View() {
  for (const auto& [identity, shared] : shared_copies_) unlink(shared.link.c_str());
  remove_scratch(setting_.shadow);
  if (has_memory_scratch_) remove_scratch(setting_.memory_scratch);
}

std::string View::in_shadow(const std::string& path) const {
  const auto inner = setting_.memory_scratch.empty() ? std::nullopt : below(shared_memory, path);
  return inner ? setting_.memory_scratch + "/view" + *inner : setting_.shadow + path;
}

std::optional<std::string> View::unshadowed(const std::string& path) const {
  if (const auto inner = below(setting_.shadow, path)) return inner->empty() ? "/" : *inner;
  const std::string top(shared_memory);
  if (const auto inner = below(in_shadow(top), path)) return top + *inner;
  return std::nullopt;
}

std::string View::working_folder() {
  shadow_folder(node_at(setting_.working), setting_.working);
  return in_shadow(setting_.working);
}

View::Node* View::known(const std::string& path) const {
  Node* node = root_.get();
  for (const fs::path& name : fs::path(path).relative_path()) {
    const auto child = node->children.find(name);
    if (child == node->children.end()) return nullptr;
    node = child->second.get();
  }
  return node;
}

View::Node& View::node_at(const std::string& path) {
  Node* node = root_.get();
  std::string reached;
  for (const fs::path& name : fs::path(path).relative_path()) {
    shadow_folder(*node, reached);
    std::unique_ptr<Node>& child = node->children[name];
    if (!child) {
      child = std::make_unique<Node>();
      if (!node->original.empty()) child->original = node->original / name;
    }
    node = child.get();
    reached += "/" + name.native();
  }
  return *node;
}

void View::shadow_folder(Node& node, const std::string& path) {
  if (node.original.empty() || node.shadowed) return;
  Status status{};
  check(lstat(node.original.c_str(), &status), node.original);
  if (path == shared_memory && !setting_.memory_scratch.empty()) {
    check(mkdir(setting_.memory_scratch.c_str(), S_IRWXU), setting_.memory_scratch);
    has_memory_scratch_ = true;
  }
  const Unlocked parent(parent_of(in_shadow(path)));
  make_stand_in(in_shadow(path), fs::file_type::directory);
  copy_status(node.original, status, in_shadow(path));
  node.shadowed = status;
}

void View::fill(const Place& folder) {
  if (folder.original.empty() || folder.is_exempt || !folder.is(S_IFDIR)) return;
  Node& node = node_at(folder.path);
  shadow_folder(node, folder.path);
  if (std::exchange(node.is_filled, true)) return;
  const fs::path shadow = in_shadow(folder.path);
  const Unlocked unlocked(shadow);
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(node.original, unreadable)) {
    const auto child = node.children.find(entry.path().filename());
    const bool shows = child == node.children.end() || child->second->original == entry.path();
    if (shows && entry.path() != setting_.scratch && entry.path() != setting_.memory_scratch)
      make_stand_in(shadow / entry.path().filename(), entry.symlink_status(unreadable).type());
  }
}

void View::stand_in(const Place& place) {
  Node& node = node_at(place.path);
  if (place.original.empty() || !place.status) return;
  if (place.is(S_IFDIR)) return shadow_folder(node, place.path);
  const Unlocked parent(in_shadow(parent_of(place.path)));
  make_stand_in(in_shadow(place.path), fs::symlink_status(place.original).type());
}

View::Node& View::take(const std::string& path) {
  Node& node = node_at(path);
  node = {};
  node.history.order = ++changes_;
  known(parent_of(path))->has_changes = true;
  return node;
}

std::string View::to_read(const Place& place) {
  if (place.original.empty()) return in_shadow(place.path);
  if (!place.is(S_IFDIR) || place.is_exempt) return place.original;
  const Node* const node = known(place.path);
  // A stand-in cannot be a device.
  const bool holds_devices = below("/dev", place.path) && !below(shared_memory, place.path);
  if (holds_devices && (node == nullptr || !node->has_changes)) return place.original;
  shadow_folder(node_at(place.path), place.path);
  return in_shadow(place.path);
}

std::string View::to_hold(const Place& place) {
  if (place.original.empty() || place.is_exempt || !place.status) return to_read(place);
  held_[{place.status->st_dev, place.status->st_ino}].insert(place.original);
  return place.original;
}

std::string View::to_drain(const Place& place) {
  const bool is_users = !place.original.empty() && !place.is_exempt;
  return is_users && place.is(S_IFIFO) ? setting_.repeat_pipe(place.original) : to_read(place);
}

bool View::is_stream(const Place& place) const {
  const std::string top = setting_.scratch + "/";
  return place.path.starts_with(top) && !place.given.starts_with(top);
}

std::string View::to_write(const Place& place, Writing writing) {
  const bool is_special = place.status && !place.is(S_IFREG) && !place.is(S_IFLNK);
  if (place.is_exempt || is_special) return to_read(place);
  ++writes_;
  const std::string copy = in_shadow(place.path);
  // Another process may be making the program's own file just now, so that is left alone.
  const bool is_own = place.original.empty();
  Node& node = is_own && place.status ? node_at(place.path) : take(place.path);
  node.history.note(writing);
  if (is_own) return copy;
  const Unlocked parent(parent_of(copy));
  std::remove(copy.c_str());
  if (!place.status) return copy;
  if (place.is(S_IFLNK)) {
    fs::copy_symlink(place.original, copy);
  } else if (writing == Writing::afresh) {
    make_stand_in(copy, fs::file_type::regular);
  } else {
    setting_.spares.copy(place.original, *place.status, copy);
    node.copied = place.original;
    node.of_copied = *place.status;
  }
  copy_status(place.original, *place.status, copy);
  check(lstat(copy.c_str(), &node.history.before.emplace()), copy);
  if (place.is(S_IFREG)) share_copy(place, node.history);
  return copy;
}

void View::share_copy(const Place& place, const History& history) {
  const Status original = place.status.value_or(Status{});
  const Identity identity{original.st_dev, original.st_ino};
  for (const std::string& name : held_[identity]) {
    if (setting_.copied_for_readers.insert(name).second) is_void_ = true;
  }
  if (original.st_nlink < 2) return;
  const std::string copy = in_shadow(place.path);
  const std::string& top =
      below(setting_.shadow, copy) ? setting_.scratch : setting_.memory_scratch;
  const std::string link = top + "/link-" + std::to_string(history.order);
  check(::link(copy.c_str(), link.c_str()), "cannot link to the copy of " + place.original);
  shared_copies_[identity] = {link, place.path, history};
}

bool View::turn_to_copy(const Place& place) {
  if (place.error != 0 || place.original.empty() || place.is_exempt || !place.status ||
      !place.is(S_IFREG))
    return false;
  const auto shared = shared_copies_.find({place.status->st_dev, place.status->st_ino});
  if (shared == shared_copies_.end()) {
    // Not only when it is opened, since programs compare that file's inode with the name's.
    const bool is_for_readers = setting_.copied_for_readers.contains(place.original) &&
                                access(place.original.c_str(), R_OK) == 0;
    if (is_for_readers) to_write(place, Writing::status_only);
    return is_for_readers;
  }
  const std::string copy = in_shadow(place.path);
  Node& node = take(place.path);
  node.history.before = shared->second.history.before;
  node.history.only_adds = false;
  node.copied = place.original;
  node.of_copied = *place.status;
  const Unlocked parent(parent_of(copy));
  std::remove(copy.c_str());
  check(link(shared->second.link.c_str(), copy.c_str()), copy);
  return true;
}

std::string View::shortened(const std::string& path) {
  Descriptor folder(open(parent_of(path).c_str(), O_PATH | O_CLOEXEC), path);
  Status status{};
  check(fstat(folder.number(), &status), path);
  const auto kept = socket_folders_.try_emplace({status.st_dev, status.st_ino}, std::move(folder));
  return fs::path("/proc") / std::to_string(getpid()) / "fd" /
         std::to_string(kept.first->second.number()) / fs::path(path).filename();
}

void View::distrust(const Place& place) {
  Node* const node = known(place.path);
  if (node == nullptr) return;
  node->history.is_distrusted = true;
  node->history.only_adds = false;
}

std::optional<int> View::remove(const Place& place, int flags) {
  if (place.is_exempt) return std::nullopt;
  if (!place.status) return ENOENT;
  stand_in(place);
  if ((flags & AT_REMOVEDIR) != 0) fill(place);
  if (unlinkat(AT_FDCWD, in_shadow(place.path).c_str(), flags) != 0) return errno;
  take(place.path);
  return 0;
}

std::optional<int> View::rename(const Place& from, const Place& to, unsigned flags) {
  if (from.is_exempt && to.is_exempt) return std::nullopt;
  if (from.is_exempt || to.is_exempt) return EXDEV;
  if (!from.status) return ENOENT;
  stand_in(from);
  stand_in(to);
  if (flags != RENAME_EXCHANGE) fill(to);
  if (renameat2(AT_FDCWD, in_shadow(from.path).c_str(), AT_FDCWD, in_shadow(to.path).c_str(),
                flags) != 0) {
    return errno;
  }
  if (from.path == to.path) return 0;
  Node moved = std::move(node_at(from.path)), replaced = std::move(node_at(to.path));
  const auto put = [&](const std::string& path, Node& node) {
    Node& target = take(path);
    node.history.order = target.history.order;
    target = std::move(node);
  };
  if (flags == RENAME_EXCHANGE) {
    put(from.path, replaced);
  } else {
    take(from.path);
  }
  put(to.path, moved);
  return 0;
}

}  // namespace samebrot::view
