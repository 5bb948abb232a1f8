// The deflater's parts. zlib inflates whatever they write.
#include <doctest/doctest.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "image/huffman_code.hpp"
#include "image/pixel_matcher.hpp"

namespace samebrot {
namespace {

Bytes inflated(std::span<const Token> tokens, std::size_t room) {
  Bytes block = deflate_block(tokens);
  constexpr std::array<std::uint8_t, 2> empty_final_block{0x03, 0x00};
  append_to(block)(empty_final_block);
  Bytes bytes(room + 1);
  z_stream stream{};
  REQUIRE(inflateInit2(&stream, -MAX_WBITS) == Z_OK);
  stream.next_in = block.data();
  stream.avail_in = static_cast<uInt>(block.size());
  stream.next_out = bytes.data();
  stream.avail_out = static_cast<uInt>(bytes.size());
  CHECK(inflate(&stream, Z_FINISH) == Z_STREAM_END);
  CHECK(stream.avail_in == 0);
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  return bytes;
}

/// `pixel(x, y)` gives the three bytes in its low bits.
template <class Pixel>
FilteredRows rows_of(RowFilter filter, std::size_t width, std::size_t height, Pixel pixel) {
  FilteredRows rows{filter, 1 + 3 * width, {}};
  for (std::size_t y = 0; y < height; ++y) {
    rows.bytes.push_back(static_cast<std::uint8_t>(filter));
    for (std::size_t x = 0; x < width; ++x) {
      const std::uint64_t color = pixel(x, y);
      for (const int shift : {0, 8, 16}) rows.bytes.push_back((color >> shift) & 0xFF);
    }
  }
  rows.bytes.resize(rows.bytes.size() + FilteredRows::padding);
  return rows;
}

std::uint64_t scrambled(std::uint64_t number) {
  const std::uint64_t once = (number + 1) * 0x9E3779B97F4A7C15;
  return (once ^ once >> 31) * 0xBF58476D1CE4E5B9 >> 32;
}

TEST_CASE("a code is complete, and no word is too long or the start of another") {
  // Each count is the sum of the two before, which makes the deepest tree.
  std::vector<std::uint32_t> steep{1, 1};
  while (steep.size() < 40) steep.push_back(steep.back() + steep[steep.size() - 2]);
  for (const std::vector<std::uint32_t>& counts : {steep, {0, 0, 0}, {0, 9, 0}, {5, 0, 5, 5}}) {
    for (const std::uint32_t longest : {7U, 15U}) {
      const std::vector<CodeWord> words = huffman_code(counts, longest);
      std::vector<int> readings(std::size_t{1} << longest);
      for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
        const auto [bits, length] = words[symbol];
        REQUIRE(length <= longest);
        CHECK((length != 0 || counts[symbol] == 0));
        for (std::size_t at = bits; length != 0 && at < readings.size(); at += 1U << length) {
          ++readings[at];
        }
      }
      CHECK(std::ranges::all_of(readings, [](int count) { return count == 1; }));
    }
  }
}

TEST_CASE("a code within the limit is the shortest") {
  std::vector<std::uint32_t> lengths;
  for (const CodeWord word : huffman_code(std::array{4U, 1U, 0U, 16U, 1U, 2U}, 15)) {
    lengths.push_back(word.length);
  }
  CHECK((lengths == std::vector{2U, 4U, 0U, 1U, 4U, 3U}));
}

TEST_CASE("copies of every length and distance inflate") {
  std::mt19937 random(1);
  std::vector<Token> tokens;
  Bytes expected;
  for (std::uint32_t distance = 1; distance <= Token::farthest_copy; ++distance) {
    expected.push_back(static_cast<std::uint8_t>(random()));
    tokens.push_back(Token::byte(expected.back()));
    const std::uint32_t length = Token::shortest_copy + (distance - 1) % 256;
    tokens.push_back(Token::copy(length, distance));
    for (std::uint32_t i = 0; i < length; ++i)
      expected.push_back(expected[expected.size() - distance]);
  }
  CHECK((inflated(tokens, expected.size()) == expected));
}

TEST_CASE("rows of any shape inflate, whatever was matched before") {
  std::mt19937 random(2);
  PixelMatcher reused;
  // From 10,923 pixels, the row above is out of a copy's reach.
  for (const std::size_t width : {1U, 2U, 3U, 86U, 87U, 512U, 513U, 10'922U, 10'923U}) {
    for (const RowFilter filter : {RowFilter::none, RowFilter::paeth}) {
      for (const std::uint32_t colors : {1U, 3U, 700U, 1U << 24}) {
        CAPTURE(width);
        CAPTURE(colors);
        std::vector<std::uint64_t> above(width);
        const FilteredRows rows =
            rows_of(filter, width, 1 + 25'000 / width, [&](std::size_t x, std::size_t) {
              if (random() % 4 == 0) above[x] = random() % colors * 0x9E3779;
              return above[x];
            });
        const std::span<const Token> tokens = reused.match(rows);
        CHECK(std::ranges::equal(inflated(tokens, rows.size()),
                                 std::span(rows.bytes).first(rows.size())));
        CHECK((deflate_block(PixelMatcher().match(rows)) == deflate_block(tokens)));
      }
    }
  }
}

TEST_CASE("runs, repeated rows and recurring colours are found") {
  const auto bits_per_pixel = [](RowFilter filter, auto pixel) {
    const FilteredRows rows = rows_of(filter, 1000, 40, pixel);
    return static_cast<double>(deflated_bits(PixelMatcher().match(rows))) / 40'000;
  };
  const auto runs = [](std::size_t x, std::size_t y) { return scrambled(x / 200 + 5 * y); };
  const auto columns = [](std::size_t x, std::size_t) { return scrambled(x); };
  const auto speckles = [](std::size_t x, std::size_t y) {
    return scrambled(scrambled(x + 1000 * y) % 64);
  };
  for (const RowFilter filter : {RowFilter::none, RowFilter::paeth}) {
    CHECK(bits_per_pixel(filter, runs) < 0.5);
    CHECK(bits_per_pixel(filter, columns) < 1);
  }
  // Their bytes alone would take 21 bits.
  CHECK(bits_per_pixel(RowFilter::none, speckles) < 10);
}

}  // namespace
}  // namespace samebrot
