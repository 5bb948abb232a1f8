// What crosscheck and the tracer inside a program leave for each other, in one folder for each run.
// Both come from one build, so the files are plain structs.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace samebrot::trace {

/// Holds the folder's path.
inline constexpr const char* folder_variable = "SAMEBROT_TRACE";

/// Names a buffer within a launch, alike in both builds: by the first parameter that points into
/// it, or else as a variable, or else by the order of allocation. The names file has its text.
using Key = std::uint32_t;

struct Plan {
  /// Whether to find what each launch writes. Without it, only what is read back gets a digest.
  bool survey = false;
  bool emulated = false;
  /// Makes addresses move, so that output which depends on them shows itself.
  bool unsettle = false;
  /// Whether the last launch gets the inputs that are in the subfolder `given`.
  bool transplant = false;
  /// Whether malloc gives other bytes than a survey's zeros, so that its garbage shows itself.
  bool refill = false;
  /// Whether the emulator rounds the other way what ptxas may or may not fuse.
  bool other_guess = false;
  /// Whether its kernels read other values from the clocks, %smid and %warpid.
  bool other_schedule = false;
  /// Whether the emulator looks for hazards.
  bool check = false;
  /// Whether to record what each launch costs. A GPU then runs one at a time.
  bool measure = false;
  /// In which threads reach their atomics, in the emulator; 0 is its own.
  std::uint32_t order = 0;
  /// The kernels that keep the emulator's own order all the same, by their bits in Kind::atomic.
  std::uint64_t kept_in_order = 0;
  /// A survey runs each launch or host function to its end. One that takes longer must be waiting.
  std::uint32_t patience_seconds = 0;
  /// The program ends at this launch of this host thread, if it is not 0.
  std::uint64_t last_launch = 0;
  Key host_thread = 0;
  /// Whether to save that launch's parameters and buffers.
  bool focus = false;
  /// Whether to report its stores to the bytes of `watched` that are in the file of that name.
  bool watch = false;
  Key watched = 0;
  /// Whether to report what the block of `thread` computes.
  bool follow = false;
  std::uint64_t thread = 0;
};

struct Event {
  enum class Kind : std::uint8_t {
    none,
    /// The program has device code, and the shared runtime.
    linked,
    /// `subject` is the kernel's name; `values` are its grid, its block, and the name of the error
    /// with which it was refused, or 0; `detail` is 1 if timing may have decided its number.
    launch,
    /// `subject` is a Key; `values` are Digests of what the last launch wrote there; `detail` is a
    /// digest of the numbers among its arguments.
    output,
    /// `subject` is a Key; `values` are Digests of what the host has read; `detail` is the offset.
    read_back,
    /// `subject` is the name of an error that ends all work on the device.
    failure,
    /// `subject` is a site; `values` are the thread, the offset, and the watched value after it.
    store,
    /// `subject` names the places of a kernel's atomics whose order may show, a line each, and
    /// `detail` the kernel; `values` are 1 if they may round, and a bit for those places.
    atomic,
    /// `subject` names a register that says when or where a kernel runs, and the place of its read.
    schedule,
    /// `values[0]` is a digest of the lines that a kernel printed, in any order.
    printed,
    /// `subject` says what the program does, as in "calls f", that may bring results to the host
    /// unseen.
    unfollowed,
    /// `subject` is a buffer that the host or a closed library has written.
    unknown_writer,
    /// `subject` is a buffer that changed during a launch, perhaps by another thread of the host's.
    contested,
    /// `subject` says why a survey gave up.
    stalled,
    /// `subject` is a kernel's name; `values[0]` is the nanoseconds of one launch, or in the
    /// emulator its instructions.
    cost,
    /// `subject` is the program or library that holds a kernel which is launched.
    origin,
    /// `subject` is a routine of the emulator's cuBLAS, with its settings.
    routine,
  };

  /// Of a read-back.
  enum class Sight : std::uint8_t {
    certain,
    /// Managed or pinned memory that the host did not touch after all.
    unread,
    /// The same, but a touch may have gone unnoticed.
    unsure,
    /// Its bytes may have been changing.
    racing,
  };

  Kind kind = Kind::none;
  std::uint32_t subject = 0;
  std::array<std::uint64_t, 3> values{};
  std::uint32_t detail = 0;
  /// The thread's name, or 0 for a main thread.
  Key host_thread = 0;
  std::int32_t process = 0;
  Sight sight = Sight::certain;
};

/// Of all the bytes; of those that kernels wrote; and of those with offsets in place of pointers. 0
/// if not taken.
using Digests = std::array<std::uint64_t, 3>;

/// The events file starts with this. All the processes of a run map it, and add events after it.
struct Header {
  Plan plan;
  /// Only the launches of the plan's host thread are counted.
  std::atomic<std::uint64_t> events, launches;
};
constexpr std::uint64_t most_events = std::uint64_t{1} << 26;
constexpr std::uint64_t events_file_bytes = sizeof(Header) + most_events * sizeof(Event);

namespace file {

inline constexpr const char* events = "events";
/// Records that end in NUL: a number, a space, and a name. A site's is "LINE OPCODE FILE".
inline constexpr const char *names = "names", *sites = "sites";
/// Of the focus: its parameters' offsets and sizes, the addresses that are pointers there, and
/// those of its buffers.
inline constexpr const char *parameters = "parameters", *pointers = "pointers",
                            *buffers = "buffers";
/// Of a buffer in the focus, by its Key: its bytes, and the ByteSets that the launch touched.
inline constexpr const char *before = ".before", *after = ".after", *read = ".read",
                            *written = ".written";
inline constexpr const char *given = "given", *watched = "watched", *computed = "computed";

inline std::string of(Key key, const char* ending) { return std::to_string(key) + ending; }

}  // namespace file

/// Numbers an instruction within a launch. The sites file has its text.
using Site = std::uint32_t;
/// The block's number times 1024, plus the thread's number in its block.
using ThreadNumber = std::uint64_t;
constexpr ThreadNumber threads_in_a_block = 1024;

/// One instruction, as one thread ran it.
struct Computation {
  Site site = 0;
  std::uint16_t thread_in_block = 0;
  /// 16, 32 or 64 if the result is a float, and otherwise 0.
  std::uint16_t float_bits = 0;
  std::uint64_t result = 0;
  std::array<std::uint64_t, 3> sources{};
};

/// The launch's parameters are saved as if they were this buffer.
constexpr Key parameters_key = 0;

struct Parameter {
  std::uint64_t offset = 0, size = 0;
};

}  // namespace samebrot::trace
