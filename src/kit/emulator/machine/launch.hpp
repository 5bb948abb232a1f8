// Runs a kernel, with the same result on any number of host threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "machine/events.hpp"
#include "machine/heap.hpp"
#include "machine/memory.hpp"
#include "machine/program.hpp"
#include "machine/texture.hpp"
#include "ptx/line_table.hpp"

namespace samebrot::machine {

class Compiler;

/// The caller has checked these against the device's limits.
struct Launch {
  Extent grid{1, 1, 1}, block{1, 1, 1};
  std::uint32_t dynamic_shared_bytes = 0;
  /// Laid out as Kernel::parameters says.
  std::span<const std::byte> parameters;
  /// For a kernel that uses one.
  Heap* heap = nullptr;
  bool cooperative = false;
  std::span<KernelListener* const> listeners{};
  /// The number of the Order in which threads reach their atomics, if that can show.
  std::uint32_t order = 0;
  /// Gives other values to the clocks, %smid and %warpid, as another run on a GPU would.
  bool has_other_schedule = false;
  /// In blocks. Nothing unless the launch or the kernel asks for clusters.
  std::optional<Extent> cluster{};
  /// What a call of each of Kernel::functions takes of a thread's `stack_bytes`. If it is empty,
  /// the stack is the largest that a card has.
  std::span<const std::uint32_t> frame_bytes{};
  std::uint32_t stack_bytes = 0;
  /// How many of these blocks a multiprocessor holds at once. It is asked only if that matters.
  std::function<int()> blocks_per_multiprocessor = [] { return 32; };
  /// Its place among the launches of its context, from 1.
  std::uint64_t number = 1;
  const Textures* textures = nullptr;
  /// As Reach says.
  unsigned gpu = 0;
  std::uint32_t peers = 0;
  /// Without one, every step is interpreted.
  Compiler* compiler = nullptr;
};

struct Outcome {
  enum class Kind : std::uint8_t {
    done,
    /// A GPU would report these three to the program.
    assertion_failed,
    trapped,
    stack_overflow,
    /// A bad access, or a wait that can never end.
    fault,
    /// An instruction or a call that the emulator does not have.
    unsupported,
  };

  Kind kind = Kind::done;
  /// What printf wrote, for standard output.
  std::string printed;
  /// For a failed assertion, the lines that a GPU prints. Otherwise what went wrong, with the
  /// kernel, the thread and the source line.
  std::string message;
  ptx::SourcePosition position{};
};

/// Why a launch has given the processor back.
enum class Pause : std::uint8_t {
  ended,
  /// Its blocks have long been polling, and may or may not get on by themselves.
  polling,
  /// They have come to wait for a write that none of them will make.
  waiting,
  /// The same, and they have got nowhere since it was last resumed.
  stuck,
};

/// A launch that is under way.
class Run {
 public:
  /// The kernel, and what `launch` points to, must outlive it.
  Run(Memory& memory, const Kernel& kernel, Launch launch);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  /// Once it has ended. One that is stuck ends now, as a fault.
  Outcome finish();

 private:
  friend class Processor;
  struct State;

  std::unique_ptr<State> state_;
};

/// Owns the host threads. It works on one launch at a time.
class Processor {
 public:
  /// 0 threads means one for each core.
  explicit Processor(unsigned threads);
  Processor(const Processor&) = delete;
  Processor& operator=(const Processor&) = delete;
  ~Processor();

  Pause resume(Run& run);
  /// For a launch that has nothing to wait for but itself.
  Outcome complete(Memory& memory, const Kernel& kernel, const Launch& launch);
  /// Those that it has started so far.
  [[nodiscard]] std::size_t own_threads() const;

 private:
  class Workers;

  std::unique_ptr<Workers> workers_;
};

}  // namespace samebrot::machine
