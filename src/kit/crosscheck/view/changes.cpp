// Reads from a view, once its run has ended, what the run has changed.
#include <algorithm>
#include <cstdio>
#include <tuple>
#include <utility>

#include "trace/files.hpp"
#include "view/view.hpp"

namespace samebrot::view {
namespace {

namespace fs = std::filesystem;

std::optional<Status> status_of(const std::string& path) {
  Status status{};
  return lstat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

bool has_same_stamp(const Status& a, const Status& b) {
  return a.st_ctim.tv_sec == b.st_ctim.tv_sec && a.st_ctim.tv_nsec == b.st_ctim.tv_nsec;
}

}  // namespace

class View::Collector {
 public:
  Collector(View& view, fs::path folder) : view_(view), folder_(std::move(folder)) {}

  std::vector<Change> collect() {
    for (const auto& [identity, shared] : view_.shared_copies_) visit_shared(shared);
    visit(*view_.root_, "");
    std::ranges::sort(found_, {},
                      [](const auto& entry) { return std::tie(entry.first, entry.second.path); });
    std::vector<Change> changes;
    changes.reserve(found_.size());
    for (auto& entry : found_) changes.push_back(std::move(entry.second));
    return changes;
  }

 private:
  // Pipes and sockets hold nothing to compare.
  Change* add(const History& history, const std::string& path, const std::string& real,
              const Status& status) {
    Change change{.path = path};
    if (S_ISDIR(status.st_mode)) {
      change.kind = Change::Kind::folder;
    } else if (S_ISLNK(status.st_mode)) {
      change.kind = Change::Kind::link;
      change.target = fs::read_symlink(real);
    } else if (S_ISREG(status.st_mode)) {
      change.kept = real;
      change.is_executable = (status.st_mode & S_IXUSR) != 0;
      const off_t start = history.before ? history.before->st_size : 0;
      if (history.only_adds && start <= status.st_size) change.added_from = start;
    } else {
      return nullptr;
    }
    return &found_.emplace_back(history.order, std::move(change)).second;
  }

  fs::path new_name() { return folder_ / ("file-" + std::to_string(found_.size())); }

  // What is written to a file lives on in its other links, even if the run removes its own.
  void visit_shared(const SharedCopy& shared) {
    const std::optional<Status> status = status_of(shared.link);
    if (status && status->st_nlink == 1 && !look_alike(*shared.history.before, *status)) {
      keep(add({.order = shared.history.order, .before = {}, .only_adds = false},
               shared.path + " under its other names", shared.link, *status));
    }
    std::remove(shared.link.c_str());
  }

  void visit(const Node& node, const std::string& path) {
    if (node.original.empty()) {
      visit_own(node, path);
    } else if (node.original != path && !path.empty()) {
      visit_moved(&node, {.order = node.history.order, .before = {}, .only_adds = false},
                  node.original, path);
    }
    if (!node.children.empty()) chmod(view_.in_shadow(path).c_str(), S_IRWXU);
    for (const auto& [name, child] : node.children) visit(*child, fs::path(path + "/") / name);
  }

  void visit_moved(const Node* node, const History& history, const fs::path& original,
                   const fs::path& path) {
    const std::optional<Status> status = status_of(original);
    if (!status) return;
    add(history, path, original, *status);
    if (!S_ISDIR(status->st_mode)) return;
    std::error_code unreadable;
    for (const fs::path& inner : fs::directory_iterator(original, unreadable)) {
      if (node == nullptr || !node->children.contains(inner.filename()))
        visit_moved(nullptr, history, inner, path / inner.filename());
    }
  }

  static bool is_unchanged(const Node& node, const std::string& copy, const Status& status) {
    const History& history = node.history;
    if (node.copied.empty() || history.is_written || !look_alike(*history.before, status))
      return false;
    if (!history.is_distrusted && has_same_stamp(*history.before, status)) return true;
    const std::optional<Status> original = status_of(node.copied);
    return original && S_ISREG(original->st_mode) &&
           trace::MappedFile(copy).text() == trace::MappedFile(node.copied).text();
  }

  void visit_own(const Node& node, const std::string& path) {
    const std::string copy = view_.in_shadow(path);
    const std::optional<Status> status = status_of(copy);
    if (!status) {
      if (status_of(path))
        found_.emplace_back(node.history.order, Change{path, Change::Kind::removed});
      return;
    }
    if (S_ISREG(status->st_mode) && (status->st_mode & S_IRUSR) == 0)
      chmod(copy.c_str(), (status->st_mode & ALLPERMS) | S_IRUSR);
    History history = node.history;
    if (node.copied == path && is_unchanged(node, copy, *status)) {
      if (status->st_nlink == 1) view_.setting_.spares.take_back(path, node.of_copied, copy);
      return;
    }
    // What was there before is the same in every run only if it was this very file.
    if (history.before ? node.copied != path : !history.only_adds || status_of(path))
      history.only_adds = false;
    keep(add(history, path, copy, *status));
  }

  void keep(Change* change) {
    if (change == nullptr || change->kind != Change::Kind::file) return;
    const fs::path copy = std::exchange(change->kept, new_name());
    // Shared memory is another file system.
    if (std::rename(copy.c_str(), change->kept.c_str()) != 0) copy_contents(copy, change->kept);
  }

  View& view_;
  fs::path folder_;
  std::vector<std::pair<std::uint64_t, Change>> found_;
};

std::vector<Change> View::finish(const fs::path& folder) {
  return Collector(*this, folder).collect();
}

}  // namespace samebrot::view
