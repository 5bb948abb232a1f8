#include "checks/stream_flags.hpp"

#include <algorithm>
#include <bit>

namespace samebrot::checks {
namespace {

bool may_be_tested(const Site* site) { return site != nullptr && site->purpose != Purpose::data; }

// A counter that a copy or a memset should have set beforehand is no flag.
bool may_await_copy(const Claim& copy, const Claim& reader, std::span<const Claim> own) {
  if (reader.doer->has_paused) return true;
  if (!reader.site->is_atomic)
    return reader.doer->has_fence() || may_be_tested(reader.site) ||
           may_be_tested(reader.other_site);
  PageBits flag;
  for (std::size_t word = 0; word < flag.size(); ++word) {
    flag[word] = (copy.bytes ? (*copy.bytes)[word] : ~std::uint64_t{0}) &
                 (reader.bytes ? (*reader.bytes)[word] : ~std::uint64_t{0});
  }
  const auto in_page = std::ranges::equal_range(own, reader.page, {}, &Claim::page);
  return std::ranges::none_of(in_page, [&](const Claim& claim) {
    return claim.touch == Touch::writes_strongly && first_common(claim.bytes.get(), &flag);
  });
}

bool may_copy_flag(const Claim& writer, const Claim& copy) {
  constexpr int most_flag_bytes = 256;
  if (writer.doer->has_paused || writer.doer->has_fence()) return true;
  if (writer.site->is_atomic || !copy.bytes) return false;
  int bytes = 0;
  for (const std::uint64_t word : *copy.bytes) bytes += std::popcount(word);
  return bytes <= most_flag_bytes;
}

}  // namespace

bool may_signal(const Claim& writer, const Claim& reader, std::span<const Claim> own) {
  if (reader.touch == Touch::observes) {
    return writer.touch == Touch::writes_strongly ||
           (is_write(writer.touch) && writer.site == nullptr &&
            may_await_copy(writer, reader, own));
  }
  return reader.touch == Touch::reads && reader.site == nullptr &&
         writer.touch == Touch::writes_strongly && may_copy_flag(writer, reader);
}

}  // namespace samebrot::checks
