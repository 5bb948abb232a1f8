#include "image/deflate_block.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "image/huffman_code.hpp"

namespace samebrot {
namespace {

constexpr std::uint32_t token_symbols = Token::nothing + 1;
constexpr std::uint32_t end_of_block = 256;
/// The sizes of deflate's two alphabets. The first has the bytes, the end and the lengths.
constexpr std::uint32_t main_symbols = 286;
constexpr std::uint32_t distance_symbols = 30;
constexpr std::uint32_t longest_word = 15;

CodeWord operator+(CodeWord first, CodeWord second) {
  return {first.bits | second.bits << first.length, first.length + second.length};
}

/// A symbol of one of deflate's alphabets, and the plain bits that follow it.
struct Spelling {
  std::uint32_t symbol = 0;
  CodeWord extra;
};

/// In the main alphabet, for a token's byte or length.
Spelling spelling_of(std::uint32_t token_symbol) {
  if (token_symbol < Token::first_length) return {token_symbol, {}};
  const std::uint32_t excess = token_symbol - Token::first_length;
  if (excess + Token::shortest_copy == Token::longest_copy) return {main_symbols - 1, {}};
  const auto extra = static_cast<std::uint32_t>(std::bit_width(excess | 4)) - 3;
  return {end_of_block + 1 + 4 * extra + (excess >> extra), {excess & ((1U << extra) - 1), extra}};
}

class BitWriter {
 public:
  /// There must be room for eight bytes more than are written.
  explicit BitWriter(std::uint8_t* out) : out_(out) {}

  /// At most 56 bits.
  void put(std::uint64_t bits, std::uint32_t length) {
    static_assert(std::endian::native == std::endian::little);
    pending_ |= bits << filled_;
    filled_ += length;
    std::memcpy(out_, &pending_, sizeof pending_);
    out_ += filled_ / 8;
    pending_ >>= filled_ & ~7U;
    filled_ %= 8;
  }
  void put(CodeWord word) { put(word.bits, word.length); }
  void pad_to_byte() { put(0, (8 - filled_) % 8); }
  [[nodiscard]] std::uint8_t* end() const { return out_; }

 private:
  std::uint8_t* out_;
  std::uint64_t pending_ = 0;
  std::uint32_t filled_ = 0;
};

/// The best codes for some tokens.
struct Codes {
  explicit Codes(std::span<const Token> tokens) {
    // One table a field, or equal symbols would wait for each other.
    std::array<std::array<std::uint32_t, token_symbols>, 3> seen{};
    for (const Token token : tokens) {
      ++seen[0][token.field(0)];
      ++seen[1][token.field(1)];
      ++seen[2][token.field(2)];
    }
    const auto count = [&](std::uint32_t symbol) {
      return seen[0][symbol] + seen[1][symbol] + seen[2][symbol];
    };
    std::array<std::uint32_t, main_symbols> main_counts{};
    main_counts[end_of_block] = 1;
    for (std::uint32_t symbol = 0; symbol < Token::first_distance; ++symbol) {
      main_counts[spelling_of(symbol).symbol] += count(symbol);
    }
    main = huffman_code(main_counts, longest_word);
    distances = huffman_code(std::span(seen[2]).subspan(Token::first_distance, distance_symbols),
                             longest_word);

    for (std::uint32_t symbol = 0; symbol < Token::first_distance; ++symbol) {
      const Spelling spelling = spelling_of(symbol);
      words[symbol] = main[spelling.symbol] + spelling.extra;
    }
    for (std::uint32_t symbol = 0; symbol < distance_symbols; ++symbol) {
      words[Token::first_distance + symbol] = distances[symbol];
      rest_lengths[Token::first_distance + symbol] = std::max(symbol / 2, 1U) - 1;
    }
    for (std::uint32_t symbol = 0; symbol < token_symbols; ++symbol) {
      token_bits += std::uint64_t{count(symbol)} * (words[symbol].length + rest_lengths[symbol]);
    }
  }

  std::vector<CodeWord> main, distances;
  /// For each of a token's symbols, and how many bits of the token's rest follow it.
  std::array<CodeWord, token_symbols> words;
  std::array<std::uint32_t, token_symbols> rest_lengths{};
  std::uint64_t token_bits = 0;
};

/// The words' lengths in the header's alphabet, which has a symbol for a long run of zeros.
void spell_lengths(const std::vector<CodeWord>& words, std::vector<Spelling>& spellings) {
  constexpr std::uint32_t zeros_symbol = 18;
  constexpr std::uint32_t fewest_zeros = 11;
  constexpr std::uint32_t most_zeros = 138;
  for (std::size_t at = 0; at < words.size();) {
    std::uint32_t zeros = 0;
    while (zeros < most_zeros && at + zeros < words.size() && words[at + zeros].length == 0)
      ++zeros;
    if (zeros < fewest_zeros) {
      spellings.push_back({words[at++].length, {}});
    } else {
      spellings.push_back({zeros_symbol, {zeros - fewest_zeros, 7}});
      at += zeros;
    }
  }
}

void put_header(const Codes& codes, BitWriter& writer) {
  constexpr std::array<std::uint8_t, 19> order{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                               11, 4,  12, 3, 13, 2, 14, 1, 15};
  std::vector<Spelling> spellings;
  spell_lengths(codes.main, spellings);
  spell_lengths(codes.distances, spellings);
  std::array<std::uint32_t, order.size()> counts{};
  for (const Spelling& spelling : spellings) ++counts[spelling.symbol];
  const std::vector<CodeWord> words = huffman_code(counts, 7);

  constexpr CodeWord not_final_with_own_codes{0b100, 3};
  writer.put(not_final_with_own_codes);
  writer.put(main_symbols - 257, 5);
  writer.put(distance_symbols - 1, 5);
  writer.put(order.size() - 4, 4);
  for (const std::uint8_t symbol : order) writer.put(words[symbol].length, 3);
  for (const Spelling& spelling : spellings) writer.put(words[spelling.symbol] + spelling.extra);
}

/// The writer goes by value, so that it can stay in registers.
BitWriter put_tokens(std::span<const Token> tokens, const Codes& codes, BitWriter writer) {
  for (const Token token : tokens) {
    const CodeWord head = codes.words[token.field(0)] + codes.words[token.field(1)];
    const CodeWord tail =
        codes.words[token.field(2)] + CodeWord{token.field(3), codes.rest_lengths[token.field(2)]};
    writer.put(head.bits | std::uint64_t{tail.bits} << head.length, head.length + tail.length);
  }
  return writer;
}

}  // namespace

std::uint64_t deflated_bits(std::span<const Token> tokens) { return Codes(tokens).token_bits; }

Bytes deflate_block(std::span<const Token> tokens) {
  constexpr std::size_t room_for_header_and_end = 512;
  const Codes codes(tokens);
  Bytes block(codes.token_bits / 8 + room_for_header_and_end);
  BitWriter writer(block.data());
  put_header(codes, writer);
  writer = put_tokens(tokens, codes, writer);
  writer.put(codes.main[end_of_block]);
  // Only a stored block can pad: this one has the length 0, followed by its complement.
  writer.put(0, 3);
  writer.pad_to_byte();
  writer.put(0xFFFF0000, 32);
  block.resize(static_cast<std::size_t>(writer.end() - block.data()));
  return block;
}

}  // namespace samebrot
