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

}  // namespace

void History::load() {
  if (std::exchange(is_loaded_, true) || is_stand_in()) return;
  sum_ = allocate_managed(sizeof(std::uint64_t));
  if (sum_ != nullptr) kernel_ = load_kernel(source, "digest");
}

bool History::add(std::span<const trace::AddressRange> ranges, Handle stream) {
  while (kernel_ != nullptr && !ranges.empty()) {
    std::array<trace::AddressRange, ranges_in_a_launch> part{};
    const auto count = static_cast<unsigned>(std::min(ranges.size(), part.size()));
    std::ranges::copy(ranges.first(count), part.begin());
    std::uint64_t widest = 0;
    for (const auto [first, last] : part) widest = std::max(widest, last - first);
    const auto blocks = static_cast<unsigned>(std::min<std::uint64_t>(widest >> 14, most_blocks));
    std::array<void*, 3> arguments{part.data(), &turns_, static_cast<void*>(&sum_)};
    if (!launch_kernel(kernel_, {blocks + 1, count, 1}, threads, arguments.data(), stream)) break;
    turns_ += count;
    ranges = ranges.subspan(count);
  }
  return ranges.empty();
}

void History::record() {
  if (turns_ == 0) return;
  if (event_ == nullptr) event_ = &tracer::record({Event::Kind::read_back, name("managed memory")});
  event_->sight = Event::Sight::racing;
  std::vector<std::byte> room;
  std::memcpy(event_->values.data(), fetch(address_of(sum_), sizeof(std::uint64_t), room).data(),
              sizeof(std::uint64_t));
}

}  // namespace samebrot::tracer
