#include "image/huffman_code.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace samebrot {
namespace {

/// A count and its symbol.
using Leaf = std::pair<std::uint32_t, std::size_t>;

/// The depths of Huffman's tree, whose leaves come by growing count. No count weighs under `floor`.
std::vector<std::uint32_t> leaf_depths(const std::vector<Leaf>& leaves, std::uint32_t floor) {
  const std::size_t nodes = 2 * leaves.size() - 1;
  std::vector<std::uint64_t> weights(nodes);
  std::vector<std::size_t> parents(nodes);
  std::ranges::transform(leaves, weights.begin(),
                         [&](const Leaf& leaf) { return std::max(leaf.first, floor); });
  // Branches are made by growing weight too, so the lightest node heads one of two queues.
  std::size_t leaf = 0;
  std::size_t branch = leaves.size();
  for (std::size_t made = leaves.size(); made < nodes; ++made) {
    for (int side = 0; side < 2; ++side) {
      const bool take_leaf =
          leaf < leaves.size() && (branch == made || weights[leaf] <= weights[branch]);
      const std::size_t child = take_leaf ? leaf++ : branch++;
      weights[made] += weights[child];
      parents[child] = made;
    }
  }
  std::vector<std::uint32_t> depths(nodes);
  for (std::size_t node = nodes - 1; node-- != 0;) depths[node] = depths[parents[node]] + 1;
  depths.resize(leaves.size());
  return depths;
}

/// Shorter words come first, and those of one length in their symbols' order.
void assign_bits(std::vector<CodeWord>& words) {
  std::array<std::uint32_t, 17> next{};
  for (const CodeWord& word : words) next[word.length + 1] += word.length != 0 ? 2 : 0;
  for (std::size_t length = 1; length < next.size(); ++length) next[length] += 2 * next[length - 1];
  for (CodeWord& word : words) {
    const std::uint32_t number = next[word.length]++;
    for (std::uint32_t bit = 0; bit < word.length; ++bit) {
      word.bits = word.bits << 1 | (number >> bit & 1);
    }
  }
}

}  // namespace

std::vector<CodeWord> huffman_code(std::span<const std::uint32_t> counts, std::uint32_t longest) {
  std::vector<Leaf> leaves;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] != 0) leaves.emplace_back(counts[symbol], symbol);
  }
  for (std::size_t symbol = 0; leaves.size() < 2; ++symbol) {
    if (counts[symbol] == 0) leaves.emplace_back(0, symbol);
  }
  std::ranges::sort(leaves);

  // Making the rarest symbols heavier flattens the tree, and costs the common ones little.
  std::vector<std::uint32_t> depths = leaf_depths(leaves, 1);
  for (std::uint32_t floor = 2; std::ranges::max(depths) > longest; floor *= 2) {
    depths = leaf_depths(leaves, floor);
  }
  std::vector<CodeWord> words(counts.size());
  for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    words[leaves[leaf].second].length = depths[leaf];
  }
  assign_bits(words);
  return words;
}

}  // namespace samebrot
