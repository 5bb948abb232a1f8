// Finds what one launch reads and writes, and saves as much of that as the plan asks for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "machine/observer.hpp"
#include "tracer/buffers.hpp"

namespace samebrot::tracer {

/// A launch's parameters, laid out as the kernel takes them.
struct Arguments {
  Arguments(std::span<const trace::Parameter> of, void** values);

  /// The buffers that they point into, with the name of the first parameter that does.
  [[nodiscard]] std::map<Buffer*, std::string> targets(Buffers& buffers) const;

  std::span<const trace::Parameter> layout;
  std::vector<std::byte> bytes;
};

class Survey final : public machine::Observer {
 public:
  /// Just before the launch, whose arguments it may change.
  Survey(Buffers& buffers, std::uint64_t launch, Arguments& arguments);
  /// Just after it.
  void finish();

 private:
  bool touched(std::uint64_t address, std::uint32_t size, bool writes) override;
  void accessed(machine::Site site, machine::ThreadNumber thread) override;
  bool follows(std::uint64_t block) override;
  void computed(const machine::Computation& computation) override;
  void name_site(machine::Site site, const char* opcode, const char* file,
                 std::uint64_t line) override;

  trace::Key key_of(Buffer& buffer) const;
  /// Overwrites all but the pointers with what the other build had, if it had as many bytes.
  bool transplant(trace::Key key, std::span<std::byte> bytes);
  void prepare_last(Arguments& arguments);
  void save(Buffer& buffer, const char* ending) const;

  Buffers& buffers_;
  bool is_last_;
  std::map<Buffer*, std::string> targets_;
  /// Those that it may write, on a GPU; those that it has touched, in the emulator.
  std::set<Buffer*> in_reach_;
  Buffer* recent_ = nullptr;

  Buffer* watched_ = nullptr;
  trace::ByteSet watched_bytes_;
  /// The offset of the first of those, and of the store that is being reported.
  std::uint64_t first_watched_ = 0, stored_at_ = 0;
  std::set<machine::Site> storing_sites_;
  std::uint64_t stores_ = 0;
  std::vector<machine::Computation> computations_;
  std::uint64_t computed_by_others_ = 0;
};

}  // namespace samebrot::tracer
