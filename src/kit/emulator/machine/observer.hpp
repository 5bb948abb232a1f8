// How crosscheck watches a launch. Its tracer is another library, with a C++ runtime of its own,
// so only plain values pass through here.
#pragma once

#include <array>
#include <cstdint>

namespace samebrot::machine {

/// Names an instruction; its text comes through Observer::name_site before its first use.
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

/// An observed launch runs on the calling thread alone.
class Observer {
 public:
  /// After each thread's access to global memory. If it returns true, accessed() follows.
  virtual bool touched(std::uint64_t address, std::uint32_t size, bool writes) = 0;
  virtual void accessed(Site site, ThreadNumber thread) = 0;
  /// Whether computed() is wanted for this block.
  virtual bool follows(std::uint64_t block) = 0;
  virtual void computed(const Computation& computation) = 0;
  /// `line` is 0 where the PTX gives the instruction none.
  virtual void name_site(Site site, const char* opcode, const char* file, std::uint64_t line) = 0;

 protected:
  ~Observer() = default;
};

/// Hears less than an Observer, and leaves a launch all its host threads.
class Witness {
 public:
  /// Before a launch with atomics whose order may show. Returns the number of an Order.
  virtual std::uint32_t choose_order(const char* place, bool may_round) = 0;
  /// Before a warp stores `size` bytes at each of these. Any host thread may call it.
  virtual void stores(const std::uint64_t* addresses, unsigned count, std::uint32_t size) = 0;
  /// After a launch, with what its printf wrote.
  virtual void printed(const char* text) = 0;

  bool hears_of_stores = false;

 protected:
  ~Witness() = default;
};

/// What the stand-in runtime's __cudaSamebrotEmulator() returns.
class Emulator {
 public:
  /// For the launches that follow, or null.
  virtual void observe(Observer* observer) = 0;
  virtual void call_as_witness(Witness* witness) = 0;
  /// The error with which a kernel has failed, even if the program has not asked; or 0.
  virtual int failure() = 0;
  /// The lowest address that it has handed out, and one past the highest.
  virtual std::array<std::uint64_t, 2> addresses() = 0;

 protected:
  ~Emulator() = default;
};

}  // namespace samebrot::machine
