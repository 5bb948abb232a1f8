#include "view/redirect.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::view {
namespace {

class Redirection {
 public:
  Redirection(const Call& call, Tracee& tracee, View& view)
      : call_(call),
        tracee_(tracee),
        view_(view),
        flags_(call.flags == none ? call.fixed_flags : number(call.flags)) {}

  void carry_out() {
    switch (call_.action) {
      case Action::read:
      case Action::enter:
        return read();
      case Action::read_link:
        return read_link();
      case Action::execute:
        return execute();
      case Action::open:
        return open(flags_, tracee_.argument(std::max(call_.path.text, call_.flags) + 1));
      case Action::open_how:
        return open_how();
      case Action::truncate:
        return truncate();
      case Action::alter:
        return alter();
      case Action::make:
        return make(call_.path, find(call_.path, false));
      case Action::make_folder:
        return make_folder();
      case Action::link:
        return link();
      case Action::remove:
        return remove();
      case Action::rename:
        return rename();
      case Action::bind:
      case Action::connect:
        return name_socket(1);
      case Action::send_to:
        return name_socket(4);
      case Action::send_message:
        return send_message();
      case Action::list:
      case Action::distrust:
        return use_open_file();
      case Action::name_working_folder:
        return name_working_folder();
      case Action::set_timer:
        return;
      case Action::escape:
        throw InputError(
            "the program enters a container or mounts a folder, where its files cannot be kept "
            "private: run crosscheck inside the container");
    }
  }

 private:
  int number(int index) { return static_cast<int>(tracee_.argument(index)); }
  int folder_of(PathArguments path) { return path.folder == none ? AT_FDCWD : number(path.folder); }
  [[nodiscard]] bool follows() const {
    return call_.follows && (flags_ & AT_SYMLINK_NOFOLLOW) == 0;
  }

  bool has_no_text(PathArguments path) {
    return path.text == none || tracee_.argument(path.text) == 0 ||
           tracee_.read(tracee_.argument(path.text), 1)[0] == '\0';
  }

  Place find(int folder, std::string text, bool follows_link) {
    if (text.empty()) throw Refusal{ENOENT};
    if (!text.starts_with('/')) {
      const std::optional<std::string> start = tracee_.path_of(folder);
      if (!start) throw Refusal{EBADF};
      if (text.starts_with("./") && text != "./") text.erase(0, 2);
      text.insert(0, *start == "/" ? "/" : *start + "/");
    }
    Place place = view_.find(text, follows_link, tracee_.thread());
    if (place.error != 0) throw Refusal{place.error};
    return place;
  }

  Place find(PathArguments path, bool follows_link) {
    return find(folder_of(path), tracee_.read_path(tracee_.argument(path.text)), follows_link);
  }

  // A slash at the end has the kernel follow a link, which it must never do by itself.
  Place find_to_use(bool follows_link) {
    const std::string text = tracee_.read_path(tracee_.argument(call_.path.text));
    return find(folder_of(call_.path), text, follows_link || text.ends_with('/'));
  }

  // Nothing for a pipe, or a file that no longer has a name.
  std::optional<Place> find_open_file() {
    const std::optional<std::string> path = tracee_.path_of(folder_of(call_.path));
    if (!path || path->ends_with(" (deleted)")) return std::nullopt;
    Place place = view_.find(*path, false, tracee_.thread());
    if (place.error != 0) place.status.reset();
    return place;
  }

  static bool leads_there_anyway(const Place& place, const std::string& real) {
    return !place.passes_change && !place.begins_in_shadow && real == place.original;
  }

  void send(PathArguments path, const Place& place, const std::string& real) {
    if (!leads_there_anyway(place, real))
      tracee_.set_argument(path.text, place.given.ends_with('/') ? real + "/" : real);
  }

  void read() {
    if (has_no_text(call_.path)) return;
    const Place place = find_to_use(follows());
    if (call_.action == Action::enter && place.is(S_IFDIR) && !place.passes_change)
      view_.trail().folders.insert(place.path);
    send(call_.path, place, view_.to_read(place));
  }

  void read_link() {
    if (has_no_text(call_.path)) return;
    const Place place = find_to_use(false);
    const std::string real = view_.to_read(place);
    std::error_code error;
    const auto target = view_.unshadowed(std::filesystem::read_symlink(real, error));
    if (!target) return send(call_.path, place, real);
    const std::string cut = target->substr(0, tracee_.argument(call_.path.text + 2));
    tracee_.write(tracee_.argument(call_.path.text + 1), cut);
    tracee_.answer(static_cast<long>(cut.size()));
  }

  // A script learns its name from this path, so the links in it stay if they can.
  void execute() {
    if (has_no_text(call_.path)) return;
    const Place place = find_to_use(follows());
    if (place.is(S_IFREG) && !place.passes_change) view_.trail().programs.insert(place.path);
    if (place.is(S_IFREG) && start_interpreter(view_.to_read(place))) return;
    if (place.passes_change) return send(call_.path, place, view_.to_read(place));
    if (place.begins_in_shadow) tracee_.set_argument(call_.path.text, place.given);
  }

  // The kernel would look for a script's interpreter among the real files. False if that will do.
  bool start_interpreter(const std::string& script) {
    std::array<char, 256> start{};
    std::ifstream(script).read(start.data(), start.size() - 1);
    std::string_view line = start.data();
    if (!line.starts_with("#!") || access(script.c_str(), X_OK) != 0) return false;
    line = trim(take_until(line, '\n').substr(2));
    const std::string name(line.substr(0, line.find_first_of(" \t")));
    if (name.empty()) return false;
    const Place interpreter = find(AT_FDCWD, name, true);
    if (!interpreter.passes_change && !interpreter.begins_in_shadow) return false;

    std::string words;
    const auto add = [&](Word word) { words.append(reinterpret_cast<char*>(&word), sizeof word); };
    add(tracee_.push(name));
    if (name != line) add(tracee_.push(std::string(trim(line.substr(name.size())))));
    add(tracee_.argument(call_.path.text));
    const Word given = tracee_.argument(call_.path.text + 1);
    for (Word at = given; given != 0 && tracee_.peek(at) != 0; at += sizeof at) {
      if (at != given) add(tracee_.peek(at));
    }
    // It gets a word of zeros at its end.
    tracee_.set_argument(call_.path.text + 1, words);
    tracee_.set_argument(call_.path.text, view_.to_read(interpreter));
    return true;
  }

  // The kernel's own check would come after the copy.
  static void demand(const Place& place, int use) {
    if (place.status && !place.original.empty() && access(place.original.c_str(), use) != 0 &&
        errno == EACCES) {
      throw Refusal{EACCES};
    }
  }

  std::string to_open(const Place& place, int flags) {
    const bool writes = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0;
    const bool changes = place.status ? writes && place.is(S_IFREG) : (flags & O_CREAT) != 0;
    if (!changes && place.is(S_IFREG)) return view_.to_hold(place);
    if (!changes && (flags & (O_ACCMODE | O_NONBLOCK | O_PATH)) == O_RDONLY)
      return view_.to_drain(place);
    if (!changes || (flags & O_PATH) != 0) return view_.to_read(place);
    if ((flags & O_DIRECTORY) != 0 || place.given.ends_with('/'))
      throw Refusal{place.status ? ENOTDIR : EISDIR};
    demand(place, W_OK);
    return view_.to_write(place, (flags & O_TRUNC) != 0    ? Writing::afresh
                                 : (flags & O_APPEND) != 0 ? Writing::at_end
                                                           : Writing::anywhere);
  }

  void note_temporary(const Place& place) {
    view_.trail().temporary_names.insert(std::filesystem::path(place.path).filename());
  }

  void open(int flags, Word mode) {
    const bool must_be_new = (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0;
    const Place place = find_to_use((flags & O_NOFOLLOW) == 0 && !must_be_new);
    if (place.status && must_be_new) throw Refusal{EEXIST};
    if (must_be_new && (mode & ALLPERMS) == (S_IRUSR | S_IWUSR)) note_temporary(place);
    const std::string real = to_open(place, flags);
    // A terminal would keep what was written before.
    const bool is_stream = view_.is_stream(place);
    if (is_stream) flags = (flags & ~O_TRUNC) | O_APPEND;
    if (!is_stream && leads_there_anyway(place, real)) return;
    // creat has no flags, and openat2's limits would forbid the way to the shadow.
    tracee_.set_call(SYS_openat);
    tracee_.set_argument(0, static_cast<Word>(AT_FDCWD));
    tracee_.set_argument(1, place.given.ends_with('/') ? real + "/" : real);
    tracee_.set_argument(2, static_cast<Word>(flags));
    tracee_.set_argument(3, mode);
  }

  void open_how() {
    std::array<Word, 2> flags_and_mode{};
    const std::string how = tracee_.read(tracee_.argument(2), sizeof flags_and_mode);
    std::memcpy(flags_and_mode.data(), how.data(), how.size());
    open(static_cast<int>(flags_and_mode[0]), flags_and_mode[1]);
  }

  void truncate() {
    const Place place = find_to_use(true);
    demand(place, W_OK);
    const Writing writing = tracee_.argument(1) == 0 ? Writing::afresh : Writing::anywhere;
    send(call_.path, place, place.status ? view_.to_write(place, writing) : view_.to_read(place));
  }

  // Nothing if the call has been answered: a pipe or a device has no private copy.
  std::optional<std::string> to_alter(const Place& place) {
    if (!place.status) return view_.to_read(place);
    std::string real = view_.to_write(place, Writing::status_only);
    if (place.is_exempt || real != place.original) return real;
    tracee_.answer(0);
    return std::nullopt;
  }

  void alter() {
    if (!has_no_text(call_.path)) {
      const Place place = find_to_use(follows());
      if (const auto real = to_alter(place)) send(call_.path, place, *real);
      return;
    }
    const bool is_empty = call_.path.text != none && tracee_.argument(call_.path.text) != 0;
    if (is_empty && (flags_ & AT_EMPTY_PATH) == 0) return;
    const std::optional<Place> place = find_open_file();
    if (!place || place->begins_in_shadow || place->is_exempt) return;
    // It is open for reading, and so is the original itself.
    if (!place->status || place->is(S_IFLNK)) return tracee_.answer(0);
    const auto real = to_alter(*place);
    if (!real) return;
    if (call_.by_path == none) return tracee_.set_argument(call_.path.text, *real);
    tracee_.set_call(call_.by_path);
    if (call_.by_path != SYS_fchmodat && call_.by_path != SYS_fchownat)
      return tracee_.set_argument(0, *real);
    tracee_.set_argument(1, *real);
    tracee_.set_argument(2, tracee_.argument(1));
    tracee_.set_argument(3, tracee_.argument(2));
    tracee_.set_argument(4, Word{0});
  }

  void make(PathArguments path, const Place& place) {
    if (place.status) throw Refusal{EEXIST};
    send(path, place, view_.to_write(place, Writing::anywhere));
  }

  void make_folder() {
    const Place place = find(call_.path, false);
    make(call_.path, place);
    if ((tracee_.argument(call_.path.text + 1) & ALLPERMS) == S_IRWXU) note_temporary(place);
  }

  // A second name for an original would let a write reach it, so the link is to a copy.
  void link() {
    const Place to = find(call_.target, false);
    if (to.status) throw Refusal{EEXIST};
    const bool is_open_file = has_no_text(call_.path);
    const std::optional<Place> from =
        is_open_file ? find_open_file() : find_to_use((flags_ & AT_SYMLINK_FOLLOW) != 0);
    if (from && !from->is_exempt) {
      if (to.is_exempt) throw Refusal{EXDEV};
      if (!from->status) throw Refusal{ENOENT};
      const std::string real = view_.to_write(*from, Writing::anywhere);
      if (real == from->original) throw Refusal{EXDEV};
      tracee_.set_argument(call_.path.text, real);
    } else if (from && !is_open_file) {
      send(call_.path, *from, view_.to_read(*from));
    }
    make(call_.target, to);
  }

  // The last part must be a name, and a folder's if a slash follows it.
  Place find_name(PathArguments path) {
    Place place = find(path, false);
    const std::string_view given = place.given;
    const std::string_view name = given.substr(0, given.find_last_not_of('/') + 1);
    if (name.empty() || name.ends_with("/.") || name.ends_with("/..")) throw Refusal{EINVAL};
    if (name != given && place.status && !place.is(S_IFDIR)) throw Refusal{ENOTDIR};
    return place;
  }

  void remove() {
    const Place place = find_name(call_.path);
    if (const auto error = view_.remove(place, flags_)) return tracee_.answer(-*error);
    send(call_.path, place, place.original);
  }

  void rename() {
    const Place from = find_name(call_.path), to = find_name(call_.target);
    if (const auto error = view_.rename(from, to, static_cast<unsigned>(flags_)))
      return tracee_.answer(-*error);
    send(call_.path, from, from.original);
    send(call_.target, to, to.original);
  }

  // Nothing if the address serves as it is.
  std::optional<std::string> socket_address(Word given, std::size_t size) {
    constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
    if (given == 0 || size <= start || size > sizeof(sockaddr_un)) return std::nullopt;
    const std::string address = tracee_.read(given, size);
    sa_family_t family = 0;
    std::memcpy(&family, address.data(), sizeof family);
    if (family != AF_UNIX || address[start] == '\0') return std::nullopt;
    const bool binds = call_.action == Action::bind;
    const Place place = find(AT_FDCWD, &address[start], !binds);
    if (!binds && !place.status) throw Refusal{ENOENT};
    if (binds && place.status) throw Refusal{EADDRINUSE};
    std::string real = binds ? view_.to_write(place, Writing::anywhere) : view_.to_read(place);
    if (leads_there_anyway(place, real)) return std::nullopt;
    if (start + real.size() >= sizeof(sockaddr_un)) real = view_.shortened(real);
    if (start + real.size() >= sizeof(sockaddr_un))
      throw InputError("the name of the socket " + place.path + " is too long for crosscheck");
    return address.substr(0, start) + real + '\0';
  }

  void name_socket(int index) {
    const auto address =
        socket_address(tracee_.argument(index), static_cast<std::size_t>(number(index + 1)));
    if (!address) return;
    tracee_.set_argument(index, *address);
    tracee_.set_argument(index + 1, Word{address->size()});
  }

  void send_message() {
    std::string header = tracee_.read(tracee_.argument(1), sizeof(msghdr));
    struct {
      Word text;
      socklen_t size;
    } name{};
    static_assert(offsetof(msghdr, msg_iov) == sizeof name);
    std::memcpy(&name, header.data(), sizeof name);
    const auto address = socket_address(name.text, name.size);
    if (!address) return;
    name = {tracee_.push(*address), static_cast<socklen_t>(address->size())};
    std::memcpy(header.data(), &name, sizeof name);
    tracee_.set_argument(1, header);
  }

  void use_open_file() {
    const std::optional<Place> place = find_open_file();
    if (!place || !place->status) return;
    if (call_.action == Action::distrust) return view_.distrust(*place);
    if (place->begins_in_shadow) view_.fill(*place);
  }

  void name_working_folder() {
    const auto path = view_.unshadowed(tracee_.path_of(AT_FDCWD).value_or(""));
    if (!path || path->ends_with(" (deleted)")) return;
    if (path->size() >= tracee_.argument(1)) throw Refusal{ERANGE};
    tracee_.write(tracee_.argument(0), {path->c_str(), path->size() + 1});
    tracee_.answer(static_cast<long>(path->size() + 1));
  }

  const Call& call_;
  Tracee& tracee_;
  View& view_;
  int flags_;
};

}  // namespace

void redirect(const Call& call, Tracee& tracee, View& view) {
  try {
    Redirection(call, tracee, view).carry_out();
  } catch (const Refusal& refusal) {
    tracee.answer(-refusal.error);
  }
}

}  // namespace samebrot::view
