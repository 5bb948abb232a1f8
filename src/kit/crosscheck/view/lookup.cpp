// Follows a path through the view, part by part, as the kernel would through the real files.
#include <cerrno>

#include "view/view.hpp"

namespace samebrot::view {

class View::Lookup {
 public:
  Lookup(const View& view, pid_t thread) : view_(view), setting_(view.setting_), thread_(thread) {}

  Place find(const std::string& path, bool follows_link) {
    place_.begins_in_shadow = view_.unshadowed(path).has_value();
    place_.given = view_.unshadowed(path).value_or(path);
    if (restart(path)) walk(follows_link);
    if (!steps_.empty()) {
      const Step& last = steps_.back();
      place_.path = last.path.empty() ? "/" : last.path;
      place_.original = last.original;
      place_.status = last.status;
      place_.is_exempt = last.is_exempt;
    }
    return place_;
  }

 private:
  struct Step {
    std::string path, original;
    const Node* node = nullptr;
    std::optional<Status> status{};
    bool is_exempt = false;
  };

  // False for the tracer's files, which no change to the view may hide.
  bool restart(const std::string& path) {
    const std::optional<std::string> inner = view_.unshadowed(path);
    if (!inner && path.starts_with(setting_.scratch + "/")) {
      steps_ = {{.path = path, .original = path, .is_exempt = true}};
      return false;
    }
    steps_ = {{"", "/", view_.root_.get(), view_.root_->shadowed}};
    rest_ = inner.value_or(path) + rest_;
    return true;
  }

  void walk(bool follows_link) {
    while (place_.error == 0) {
      const std::size_t start = rest_.find_first_not_of('/');
      if (start == std::string::npos) return;
      const std::string name = rest_.substr(start, rest_.find('/', start) - start);
      rest_.erase(0, start + name.size());
      const std::optional<Status>& folder = steps_.back().status;
      if (!folder || !S_ISDIR(folder->st_mode)) {
        place_.error = folder ? ENOTDIR : ENOENT;
      } else if (name == "..") {
        if (steps_.size() > 1) steps_.pop_back();
      } else if (name != ".") {
        enter(name);
        const std::optional<Status>& status = steps_.back().status;
        const bool is_last = rest_.find_first_not_of('/') == std::string::npos;
        if (status && S_ISLNK(status->st_mode) && (follows_link || !is_last) && !follow()) return;
      }
    }
  }

  [[nodiscard]] std::string real_path(const Step& step) const {
    return step.original.empty() ? view_.in_shadow(step.path) : step.original;
  }

  void enter(const std::string& name) {
    const Step& folder = steps_.back();
    Step step{.path = folder.path + "/" + name, .original = "", .is_exempt = folder.is_exempt};
    if (folder.node != nullptr) {
      const auto child = folder.node->children.find(name);
      if (child != folder.node->children.end()) step.node = child->second.get();
    }
    if (step.node != nullptr) {
      step.original = step.node->original;
      step.status = step.node->shadowed;
    } else if (!folder.original.empty()) {
      step.original = std::filesystem::path(folder.original) / name;
    }
    if (step.original != step.path) place_.passes_change = true;
    if (setting_.is_exempt(step.path)) step.is_exempt = true;
    if (step.path == setting_.working) step.is_exempt = false;
    if (!step.status && lstat(real_path(step).c_str(), &step.status.emplace()) != 0) {
      if (errno != ENOENT) place_.error = errno;
      step.status.reset();
    }
    steps_.push_back(std::move(step));
  }

  // False if only the kernel can go on from here.
  bool follow() {
    constexpr int most_links = 40;
    Step& link = steps_.back();
    std::error_code error;
    std::string target = std::filesystem::read_symlink(real_path(link), error);
    if (link.path == "/proc/self" || link.path == "/proc/thread-self") {
      target = std::to_string(thread_);
    } else if (link.path.starts_with("/proc/") && link.path.find('/', 6) != std::string::npos) {
      // An open file: perhaps a pipe, or one that has no name any more.
      if (!target.starts_with('/') || target.ends_with(" (deleted)")) {
        link.original += rest_;
        return false;
      }
    }
    if (error || ++links_ > most_links) place_.error = error ? error.value() : ELOOP;
    if (target.starts_with('/')) return restart(target);
    steps_.pop_back();
    rest_.insert(0, target);
    return true;
  }

  const View& view_;
  const Setting& setting_;
  pid_t thread_;
  std::vector<Step> steps_;
  std::string rest_;
  int links_ = 0;
  Place place_;
};

Place View::find(const std::string& path, bool follows_link, pid_t thread) {
  Place place = Lookup(*this, thread).find(path, follows_link);
  if (turn_to_copy(place)) place = Lookup(*this, thread).find(path, follows_link);
  return place;
}

}  // namespace samebrot::view
