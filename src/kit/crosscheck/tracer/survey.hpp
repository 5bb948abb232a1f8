// Finds what one launch reads and writes, and saves as much of that as the plan asks for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "device/events.hpp"
#include "tracer/buffers.hpp"

namespace samebrot::tracer {

/// A launch's parameters, laid out as the kernel takes them.
struct Arguments {
  Arguments(std::span<const trace::Parameter> of, void** values);
  Arguments(std::span<const trace::Parameter> of, std::span<const std::byte> packed);

  [[nodiscard]] Targets targets(Buffers& buffers) const;
  /// Of those that are numbers. A struct is left out, since it may have padding.
  [[nodiscard]] std::uint64_t digest_of_numbers(Buffers& buffers) const;

  std::span<const trace::Parameter> layout;
  std::vector<std::byte> bytes;
};

class Survey final : public machine::KernelListener {
 public:
  /// Just before the launch, whose arguments it may change.
  Survey(Buffers& buffers, bool is_last, Arguments& arguments);
  /// Just after it.
  void finish();
  /// Managed or pinned, in the emulator.
  [[nodiscard]] bool has_written_shared_memory() const;

 private:
  void accessed(const machine::AccessEvent& event) override;
  bool follows(std::uint64_t first_block, unsigned count) override;
  void computed(const machine::ComputeEvent& event) override;

  void note_watched_store(const machine::WarpEvent& event, unsigned lane, std::uint64_t offset);
  /// Also gives it its text in the sites file.
  trace::Site site_of(const machine::WarpEvent& event);
  trace::Key key_of(Buffer& buffer) const;
  /// Overwrites all but the pointers with what the other build had, if it had as many bytes.
  bool transplant(trace::Key key, std::span<std::byte> bytes);
  void prepare_last(Arguments& arguments);
  void save(Buffer& buffer, const char* ending) const;

  Buffers& buffers_;
  bool is_last_;
  Targets targets_;
  std::uint64_t numbers_;
  /// Those that it may write, on a GPU; those that it has touched, in the emulator.
  std::set<Buffer*, ByName> in_reach_;
  Buffer* recent_ = nullptr;

  Buffer* watched_ = nullptr;
  trace::ByteSet watched_bytes_;
  /// The offset of the first of those.
  std::uint64_t first_watched_ = 0;
  std::set<trace::Site> named_sites_, storing_sites_;
  std::uint64_t stores_ = 0;
  std::vector<trace::Computation> computations_;
  std::uint64_t computed_by_others_ = 0;
};

}  // namespace samebrot::tracer
