// What the device tells its listeners. One may be in another library, with a C++ runtime of its
// own, so only plain values pass through here, and no exception.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/errors.hpp"
#include "machine/events.hpp"
#include "machine/memory.hpp"

namespace samebrot::device {

using machine::Address;

struct Launch;

/// Commands are numbered from 1, as they are queued. 0 stands for none.
using TaskId = std::uint64_t;

/// Rows of bytes, in slices.
struct Box {
  Address start = 0;
  std::size_t pitch = 0, slice_pitch = 0;
};

/// The width is in bytes.
struct Size {
  std::size_t width = 0, height = 1, depth = 1;
};

/// From the first byte to the last.
constexpr std::uint64_t span_of(const Box& box, const Size& size) {
  return (size.depth - 1) * box.slice_pitch + (size.height - 1) * box.pitch + size.width;
}

/// What has brought an event about.
struct Occasion {
  /// 0 for a call that does its work by itself.
  TaskId task = 0;
  /// Whether the program may be running meanwhile, with none of its threads in a call that waits.
  bool is_beside_host = false;
  /// Whether the call frees memory, and CUDA leaves it to the program to wait for the last use.
  bool skips_wait = false;
};

struct QueueEvent {
  TaskId task = 0;
  /// It will run after these, which may have ended already, or be 0.
  const TaskId* after = nullptr;
  std::size_t count = 0;
  /// The conditional node whose body it is of, or 0. That node is queued again after each run of
  /// it.
  TaskId within = 0;
};

struct MemoryEvent : Occasion {
  Address address = 0;
  std::uint64_t size = 0;
  machine::Allocation::Kind kind{};
};

struct CopyEvent : Occasion {
  /// A memset is from address 0, and so is what a routine writes. What that reads goes to 0.
  Box to, from;
  Size size;
  bool is_from_variable = false;
  /// Null unless it is a part of a library's routine.
  const char* routine = nullptr;
};

struct KernelEvent : Occasion {
  /// What the program registered the kernel by.
  const void* host_function = nullptr;
  std::array<std::uint32_t, 3> grid{}, block{};
  /// Listeners may change them before it starts.
  std::byte* parameters = nullptr;
  std::size_t parameter_bytes = 0;
  const char* symbol = "";
  const machine::Parameter* layout = nullptr;
  std::size_t parameter_count = 0;
  /// Null unless it has atomics whose order may show. These two are as machine::OrderedAtomic says.
  const char* atomic_place = nullptr;
  bool may_round = false;
  /// As machine::Kernel says.
  bool may_signal_host = false;
  const char* schedule_place = "";
  /// Whether it overtakes another command, or has been overtaken. Timing may decide that.
  bool is_out_of_turn = false;
  /// Once it has ended: what its printf wrote, and the error with which it failed.
  const char* printed = "";
  int error = 0;
  /// For listeners in the emulator's own library.
  const Launch* launch = nullptr;
};

struct StopEvent {
  /// Null unless the cause is an error of the program's.
  const char* error = nullptr;
  const char* file = "";
  /// 0 if there is none.
  std::uint64_t line = 0;
};

/// All but queued() are called with nothing locked, so they may make calls that wait for nothing.
/// Those of commands come from one thread at a time.
class Listener {
 public:
  /// On the thread that queues it.
  virtual void queued(const QueueEvent& /*event*/) {}
  /// The calling thread now knows that this command has ended, or that all up to it have.
  virtual void waited(TaskId /*task*/) {}
  virtual void waited_for_all(TaskId /*last*/) {}
  virtual void allocated(const MemoryEvent& /*event*/) {}
  /// From now on another process may touch it, unheard.
  virtual void sharing(const MemoryEvent& /*event*/) {}
  virtual void freeing(const MemoryEvent& /*event*/) {}
  virtual void copying(const CopyEvent& /*event*/) {}
  virtual void copied(const CopyEvent& /*event*/) {}
  /// `manner` names a library's routine, and all the settings that change its bits on a GPU.
  virtual void calling_library(const Occasion& /*occasion*/, const char* /*manner*/) {}
  /// On the thread that then calls the program's function.
  virtual void calling_host(TaskId /*task*/) {}
  /// A call that has queued commands is about to return.
  virtual void returning() {}
  /// Kernels are about to be unloaded, as they are at a reset and at the program's end.
  virtual void unloading() {}

  /// Returns who is to hear of its warps, if anyone.
  virtual machine::KernelListener* kernel_starts(const KernelEvent& /*event*/) { return nullptr; }
  /// It seems to wait for the host or for another command, and those go on meanwhile.
  virtual void kernel_pauses(const KernelEvent& /*event*/) {}
  virtual void kernel_resumes(const KernelEvent& /*event*/) {}
  virtual void kernel_ends(const KernelEvent& /*event*/) {}
  /// In place of a command's end, if the emulator is about to stop the program.
  virtual void stopping(const StopEvent& /*event*/) {}

 protected:
  ~Listener() = default;
};

/// What the stand-in runtime's __cudaSamebrotEmulator() returns.
class Emulator {
 public:
  /// For good, and before any command is queued.
  virtual void subscribe(Listener& listener) = 0;
  /// For later launches, as machine::Launch says.
  virtual void set_order(std::uint32_t order, bool has_other_schedule) = 0;
  /// How long a command that may be waiting holds up other streams, the first time.
  virtual void set_patience(std::uint32_t seconds) = 0;
  /// Whether commands are still to end, though the calls that queued them have returned.
  virtual bool is_behind() = 0;
  /// Unlike cudaDeviceSynchronize, it leaves no trace that the program could see.
  virtual void wait_until_idle() = 0;
  /// The error with which a kernel has failed, even if the program has not asked; or 0.
  virtual int failure() = 0;
  /// Whether the variable that starts there is lost if that context is reset or destroyed.
  virtual bool ends_with(Address variable, Handle context) = 0;
  /// These are machine::Memory's spans() and bytes_at().
  virtual std::array<std::array<Address, 2>, 2> addresses() = 0;
  virtual std::byte* bytes_at(Address address) = 0;

 protected:
  ~Emulator() = default;
};

}  // namespace samebrot::device
