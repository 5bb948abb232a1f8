#include "tracer/history.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

constexpr unsigned ranges_in_a_launch = 128, threads = 256, most_blocks = 256;

// Row y of the grid mixes each word of range y with its offset and the turn, and adds it to `sum`.
// PTX, so that the tracer builds with no CUDA compiler.
constexpr const char* source = R"(
.version 7.0
.target sm_60
.address_size 64
.visible .entry digest(.param .align 8 .b8 ranges[2048], .param .u64 turn, .param .u64 sum) {
  .reg .pred %done;
  .reg .u32 %row, %block, %blocks, %thread;
  .reg .u64 %at, %first, %last, %step, %seed, %word, %part, %total;
  mov.u32 %row, %ctaid.y;
  mov.u64 %at, ranges;
  mad.wide.u32 %at, %row, 16, %at;
  ld.param.u64 %first, [%at];
  ld.param.u64 %last, [%at+8];
  and.b64 %first, %first, -8;
  ld.param.u64 %seed, [turn];
  mad.wide.u32 %seed, %row, 1, %seed;
  shl.b64 %seed, %seed, 38;
  sub.u64 %seed, %seed, %first;
  mov.u32 %block, %ctaid.x;
  mov.u32 %blocks, %nctaid.x;
  mov.u32 %thread, %tid.x;
  mad.lo.u32 %thread, %block, 256, %thread;
  mad.wide.u32 %at, %thread, 8, %first;
  mul.wide.u32 %step, %blocks, 2048;
  mov.u64 %total, 0;
next:
  setp.gt.u64 %done, %at, %last;
  @%done bra end;
  ld.global.u64 %word, [%at];
  add.u64 %part, %at, %seed;
  mad.lo.u64 %word, %part, 0x9E3779B97F4A7C15, %word;
  shr.u64 %part, %word, 32;
  xor.b64 %word, %word, %part;
  mul.lo.u64 %word, %word, 0xBF58476D1CE4E5B9;
  shr.u64 %part, %word, 29;
  xor.b64 %word, %word, %part;
  mad.lo.u64 %total, %word, 0x94D049BB133111EB, %total;
  add.u64 %at, %at, %step;
  bra next;
end:
  ld.param.u64 %at, [sum];
  setp.eq.u64 %done, %total, 0;
  @!%done red.sys.global.add.u64 [%at], %total;
}
)";

std::uint64_t value_of(const std::uint64_t* on_device) {
  std::vector<std::byte> room;
  std::uint64_t value = 0;
  std::memcpy(&value, fetch(address_of(on_device), sizeof value, room).data(), sizeof value);
  return value;
}

}  // namespace

void History::load() {
  if (std::exchange(is_loaded_, true) || is_stand_in()) return;
  sums_ = static_cast<std::uint64_t*>(allocate_managed(2 * sizeof *sums_));
  if (sums_ != nullptr) kernel_ = load_kernel(source, "digest");
}

bool History::queue(std::span<const trace::AddressRange> ranges, std::uint64_t turn,
                    const std::uint64_t* sum, Handle stream) {
  std::array<trace::AddressRange, ranges_in_a_launch> table{};
  std::ranges::copy(ranges, table.begin());
  std::uint64_t widest = 0;
  for (const auto [first, last] : ranges) widest = std::max(widest, last - first);
  const auto blocks = static_cast<unsigned>(std::min<std::uint64_t>(widest >> 14, most_blocks));
  const api::dim3 grid{blocks + 1, static_cast<unsigned>(ranges.size()), 1};
  std::array<void*, 3> arguments{table.data(), &turn, static_cast<void*>(&sum)};
  return kernel_ != nullptr && launch_kernel(kernel_, grid, threads, arguments.data(), stream);
}

bool History::add(std::span<const trace::AddressRange> ranges, Handle stream) {
  while (!ranges.empty()) {
    const std::size_t count = std::min<std::size_t>(ranges.size(), ranges_in_a_launch);
    if (!queue(ranges.first(count), turns_, sums_, stream)) return false;
    turns_ += count;
    ranges = ranges.subspan(count);
  }
  return true;
}

void History::record() {
  if (turns_ == 0) return;
  if (event_ == nullptr) event_ = &tracer::record({Event::Kind::read_back, name("managed memory")});
  event_->sight = Event::Sight::racing;
  event_->values[0] = value_of(sums_);
}

std::optional<std::uint64_t> History::digest_now(trace::AddressRange range) {
  if (kernel_ == nullptr) return std::nullopt;
  const std::uint64_t before = value_of(sums_ + 1);
  if (!queue({&range, 1}, 0, sums_ + 1, Handle::none)) return std::nullopt;
  return value_of(sums_ + 1) - before;
}

}  // namespace samebrot::tracer
