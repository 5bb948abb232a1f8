// A general compressor searches from every byte. Here only whole pixels are tried, against a few
// likely places each: a neighbour, and wherever the same colours last stood.
#include "image/pixel_matcher.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace samebrot {
namespace {

constexpr std::uint32_t rgb_bytes = 3;
constexpr int hash_bits = 14;
/// The places of so many pixels are looked up ahead of matching them, in a loop with no branch.
constexpr std::size_t bytes_ahead = std::size_t{512} * rgb_bytes;

std::uint64_t word_at(const std::uint8_t* bytes) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

std::size_t hash(std::uint64_t key) { return key * 0x9E3779B97F4A7C15 >> (64 - hash_bits); }

/// The longer copy is the greater, and of equals the nearer. Of length 0, it is none.
class Copy {
 public:
  Copy(std::uint32_t length, std::uint32_t distance) : rank_(((length + 1) << 16) - distance) {}
  [[nodiscard]] std::uint32_t length() const { return rank_ >> 16; }
  [[nodiscard]] std::uint32_t distance() const { return 0x10000 - (rank_ & 0xFFFF); }
  bool operator<(Copy other) const { return rank_ < other.rank_; }

 private:
  std::uint32_t rank_;
};

/// A pixel to be matched.
struct Site {
  /// What a glance finds where the copy may be longer still.
  static constexpr std::uint32_t perhaps_more = 3 * rgb_bytes;

  const std::uint8_t* bytes;
  /// The longest copy that its row allows.
  std::uint32_t most;

  /// Compares one word, without a branch.
  [[nodiscard]] Copy glance(std::uint32_t distance) const {
    static constexpr auto lengths = [] {
      std::array<std::uint8_t, 64> by_equal_bits{};
      std::fill(by_equal_bits.begin() + 24, by_equal_bits.end(), std::uint8_t{rgb_bytes});
      std::fill(by_equal_bits.begin() + 48, by_equal_bits.end(), std::uint8_t{2 * rgb_bytes});
      by_equal_bits.back() = perhaps_more;
      return by_equal_bits;
    }();
    const int equal_bits = std::countr_zero(difference(0, distance) | std::uint64_t{1} << 63);
    return {lengths[static_cast<std::size_t>(equal_bits)], distance};
  }

  /// Whether the glance's length is exact, and the row has room for it.
  [[nodiscard]] bool is_settled(Copy glanced) const {
    return glanced.length() < std::min(perhaps_more, most);
  }

  [[nodiscard]] Copy measure(std::uint32_t distance) const {
    std::uint32_t equal = 0;
    while (equal + 8 < most && difference(equal, distance) == 0) equal += 8;
    equal += static_cast<std::uint32_t>(std::countr_zero(difference(equal, distance))) / 8;
    return {std::min(equal, most) / rgb_bytes * rgb_bytes, distance};
  }

 private:
  [[nodiscard]] std::uint64_t difference(std::uint32_t offset, std::uint32_t distance) const {
    return word_at(bytes + offset) ^ word_at(bytes + offset - distance);
  }
};

/// For unfiltered rows, where even one pixel is worth copying.
struct ColorRule {
  /// The next eight pixels, the next two, and the next one.
  static constexpr std::size_t keys = 3;

  static Copy choose(const Site& site, const std::uint16_t* seen, std::uint32_t above) {
    const Copy best = std::max({site.glance(above), site.glance(seen[1]), site.glance(seen[2])});
    if (site.is_settled(best)) return best;
    return std::max({site.measure(best.distance()), site.measure(above), site.measure(seen[0])});
  }
};

/// For residuals, which are so cheap that only a run or a long copy beats them.
struct ResidualRule {
  static constexpr std::size_t keys = 1;

  static Copy choose(const Site& site, const std::uint16_t* seen, std::uint32_t /*above*/) {
    constexpr std::uint32_t shortest_run = 2 * rgb_bytes;
    constexpr std::uint32_t cost_of_distance = 6 * rgb_bytes;
    Copy run = site.glance(rgb_bytes);
    if (!site.is_settled(std::max(run, site.glance(seen[0])))) {
      run = site.measure(rgb_bytes);
      const Copy copy = site.measure(seen[0]);
      if (copy.length() >= run.length() + cost_of_distance) return copy;
    }
    return {run.length() < shortest_run ? 0 : run.length(), rgb_bytes};
  }
};

/// Gives each pixel from `first` to `end` the distances back to where its keys last were. One that
/// is out of reach wraps round to any other, which the comparison finds out.
template <class Rule>
void look_up(const std::uint8_t* bytes, std::size_t first, std::size_t end,
             std::uint16_t* last_seen, std::uint16_t* distances) {
  static_assert(Rule::keys <= rgb_bytes);
  for (std::size_t at = first; at < end; at += rgb_bytes) {
    const std::uint64_t word = word_at(bytes + at);
    const std::uint64_t three_words =
        word + std::rotl(word_at(bytes + at + 8), 29) + std::rotl(word_at(bytes + at + 16), 13);
    const std::array keys{three_words, word << 16, word << 40};
    for (std::size_t key = 0; key < Rule::keys; ++key) {
      const std::size_t place = std::exchange(last_seen[(key << hash_bits) + hash(keys[key])],
                                              static_cast<std::uint16_t>(at));
      distances[at - first + key] =
          static_cast<std::uint16_t>((at - place - 1) % Token::farthest_copy + 1);
    }
  }
}

/// Returns the end of the tokens.
template <class Rule>
Token* match_rows(const FilteredRows& rows, std::vector<std::uint16_t>& last_seen, Token* out) {
  last_seen.assign(Rule::keys << hash_bits, 0);
  std::array<std::uint16_t, bytes_ahead> distances{};
  const std::uint8_t* const bytes = rows.bytes.data();
  for (std::size_t row = 0; row < rows.size(); row += rows.row_bytes) {
    const std::size_t row_end = row + rows.row_bytes;
    const bool reaches_above = row != 0 && rows.row_bytes <= Token::farthest_copy;
    const auto above = static_cast<std::uint32_t>(reaches_above ? rows.row_bytes : rgb_bytes);
    std::size_t at = row;
    *out++ = Token::byte(bytes[at++]);
    if (row == 0) {
      *out++ = Token::pixel(bytes + at);
      at += rgb_bytes;
    }
    for (std::size_t first = at; first < row_end; first += bytes_ahead) {
      const std::size_t end = std::min(first + bytes_ahead, row_end);
      look_up<Rule>(bytes, first, end, last_seen.data(), distances.data());
      while (at < end) {
        const Site site{bytes + at, static_cast<std::uint32_t>(
                                        std::min<std::size_t>(row_end - at, Token::longest_copy))};
        const Copy copy = Rule::choose(site, &distances[at - first], above);
        // By a mask, since no predictor could follow a branch.
        const std::uint64_t if_none = std::uint64_t{0} - (copy.length() == 0 ? 1 : 0);
        *out++ = {(Token::pixel(site.bytes).fields & if_none) |
                  (Token::copy(copy.length(), copy.distance()).fields & ~if_none)};
        at += std::max(copy.length(), rgb_bytes);
      }
    }
  }
  return out;
}

}  // namespace

std::span<const Token> PixelMatcher::match(const FilteredRows& rows) {
  const std::size_t most_tokens = rows.size() / rows.row_bytes + rows.size() / rgb_bytes;
  if (tokens_.size() < most_tokens) tokens_.resize(most_tokens);
  const auto match =
      rows.filter == RowFilter::none ? match_rows<ColorRule> : match_rows<ResidualRule>;
  return {tokens_.data(), match(rows, last_seen_, tokens_.data())};
}

}  // namespace samebrot
