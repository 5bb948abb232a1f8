#include "crosscheck/divergence.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>
#include <unordered_set>
#include <vector>

namespace samebrot::crosscheck {
namespace {

using ptx::Modifier, ptx::Op, ptx::Opcode;
using trace::Computation;
using Suspects = std::vector<const Computation*>;

// Every value that each thread of a build had.
class Values {
 public:
  explicit Values(const History& history) {
    for (const Computation& computation : history.computations) {
      keys_.insert(key_of(computation, computation.result));
      for (const std::uint64_t source : computation.sources)
        keys_.insert(key_of(computation, source));
    }
  }

  [[nodiscard]] bool has(const Computation& in_thread_of, std::uint64_t value) const {
    return keys_.contains(key_of(in_thread_of, value));
  }
  [[nodiscard]] bool has_sources_of(const Computation& computation) const {
    return std::ranges::all_of(computation.sources, [&](std::uint64_t source) {
      return source == 0 || has(computation, source);
    });
  }

 private:
  static std::uint64_t key_of(const Computation& computation, std::uint64_t value) {
    return value + computation.thread_in_block * 0x9E3779B97F4A7C15;
  }

  std::unordered_set<std::uint64_t> keys_;
};

// The part of the stored bytes that a value of this size would be.
std::uint64_t stored_part(const History& history, unsigned size) {
  return history.stored >> (history.first_byte / size * size * 8) &
         ~std::uint64_t{0} >> (64 - 8 * size);
}

// A store of one or two bytes takes the low end of a wider register. Nothing if there is no such
// value that the other build lacks.
std::optional<std::uint64_t> narrowed_to_store(const History& history, const Values& others) {
  const unsigned size = history.store_bytes;
  for (const Computation& computation : std::views::reverse(history.computations)) {
    if (computation.thread_in_block == history.thread_in_block && computation.result >> 32 == 0 &&
        computation.result % (1U << 8 * size) == stored_part(history, size) &&
        computation.float_bits <= 16 && !others.has(computation, computation.result)) {
      return computation.result;
    }
  }
  return std::nullopt;
}

Suspects leading_to(std::unordered_set<std::uint64_t> wanted, const History& history,
                    const Values& others) {
  Suspects suspects;
  for (std::size_t index = history.computations.size(); index-- > 0;) {
    const Computation& computation = history.computations[index];
    // The chain starts in the thread that stored. A small integer may be in both builds by chance.
    const bool is_own = computation.thread_in_block == history.thread_in_block;
    if (!wanted.contains(computation.result) || (suspects.empty() && !is_own)) continue;
    if (others.has(computation, computation.result) &&
        (!suspects.empty() || computation.float_bits != 0))
      continue;
    wanted.erase(computation.result);
    wanted.insert(computation.sources.begin(), computation.sources.end());
    suspects.push_back(&computation);
  }
  std::ranges::reverse(suspects);
  return suspects;
}

Suspects leading_to_store(const History& history, const Values& others) {
  const auto narrow = history.store_bytes < 4 ? narrowed_to_store(history, others) : std::nullopt;
  if (narrow) return leading_to({*narrow}, history, others);
  return leading_to({history.stored, stored_part(history, 4)}, history, others);
}

// For a value that differs by way of a comparison, which leaves no chain to follow.
Suspects unshared_floats(const History& history, const Values& others, bool whole_block) {
  Suspects suspects;
  for (const Computation& computation : history.computations) {
    if (computation.float_bits != 0 && !others.has(computation, computation.result) &&
        (whole_block || computation.thread_in_block == history.thread_in_block)) {
      suspects.push_back(&computation);
    }
  }
  return suspects;
}

// A product that the other build fuses away is a suspect too, but has no partner. Partners have
// nearly equal results, or else start from one operand and nothing that differs.
std::optional<Divergence> first_partners(const Suspects& of_a, const Suspects& of_b,
                                         const Values& in_a, const Values& in_b) {
  using Key = std::tuple<std::uint16_t, std::uint16_t, std::uint64_t>;
  std::map<Key, trace::Site> by_result, by_source;
  for (const Computation* b : of_b) {
    if (b->float_bits != 0)
      by_result.emplace(Key{b->thread_in_block, b->float_bits, b->result}, b->site);
    if (!in_a.has_sources_of(*b)) continue;
    for (const std::uint64_t source : b->sources) {
      if (source != 0) by_source.emplace(Key{b->thread_in_block, b->float_bits, source}, b->site);
    }
  }
  for (const Computation* a : of_a) {
    constexpr std::uint64_t near = 16;
    const Key lowest{a->thread_in_block, a->float_bits, a->result - std::min(a->result, near)};
    const auto close = by_result.lower_bound(lowest);
    if (close != by_result.end() &&
        close->first <= Key{a->thread_in_block, a->float_bits, a->result + near}) {
      return Divergence{a->site, close->second};
    }
    if (!in_b.has_sources_of(*a)) continue;
    for (const std::uint64_t source : a->sources) {
      const auto kin = by_source.find({a->thread_in_block, a->float_bits, source});
      if (kin != by_source.end()) return Divergence{a->site, kin->second};
    }
  }
  return std::nullopt;
}

bool share_a_source(const Computation& a, const Computation& b) {
  return std::ranges::any_of(a.sources, [&](std::uint64_t source) {
    return source != 0 && std::ranges::count(b.sources, source) != 0;
  });
}

}  // namespace

std::optional<Divergence> find_divergence(const History& a, const History& b) {
  const Values in_a(a), in_b(b);
  const Suspects to_a = leading_to_store(a, in_b), to_b = leading_to_store(b, in_a);
  const auto has_floats = [](const Suspects& suspects) {
    return std::ranges::any_of(suspects,
                               [](const Computation* each) { return each->float_bits != 0; });
  };
  const auto direct = first_partners(to_a, to_b, in_a, in_b);
  if (direct && has_floats(to_a)) return direct;
  for (const bool whole_block : {false, true}) {
    const auto found = first_partners(unshared_floats(a, in_b, whole_block),
                                      unshared_floats(b, in_a, whole_block), in_a, in_b);
    if (found) return found;
  }
  if (direct) return direct;
  // The last steps may be alike but for an operand, which one build alone works out.
  const bool end_alike =
      !to_a.empty() && !to_b.empty() && share_a_source(*to_a.back(), *to_b.back());
  const std::size_t common = end_alike ? 1 : 0;
  if ((to_a.size() == common) == (to_b.size() == common)) return std::nullopt;
  return to_a.size() == common ? Divergence{std::nullopt, to_b.front()->site}
                               : Divergence{to_a.front()->site, std::nullopt};
}

std::string fix_with_kit(const std::string& target) {
  return (target.empty() ? "" : "link " + target + ", or ") +
         "configure with -DSAMEBROT_PORTABLE=ON; without CMake, compile with $(samebrot flags)";
}

Reason explain_divergence(const Opcode& opcode_a, const Opcode& opcode_b) {
  const std::string everything = fix_with_kit(), flags = fix_with_kit("samebrot::portable"),
                    functions = fix_with_kit("samebrot::cmath");
  const auto is_approximate = [](const Opcode& opcode) { return opcode.is_approximate(); };
  const auto is_fused = [](const Opcode& opcode) { return opcode.is(Op::fma); };
  const auto is_open = [](const Opcode& opcode) {
    return opcode.has(Modifier::rni, Modifier::rzi, Modifier::rmi, Modifier::rpi) ||
           opcode.is(Op::shl, Op::shr, Op::shf);
  };
  const auto one = [&](const auto& test) -> std::optional<bool> {
    return test(opcode_a) == test(opcode_b) ? std::nullopt : std::optional(test(opcode_b));
  };
  const auto letter = [](bool is_b) { return std::string(is_b ? "B" : "A"); };

  if (const auto is_b = one(is_approximate)) {
    const std::map<Op, std::string> words{
        {Op::sqrt, "square root"}, {Op::rsqrt, "reciprocal square root"},
        {Op::div, "quotient"},     {Op::rcp, "reciprocal"},
        {Op::ex2, "exponential"},  {Op::lg2, "logarithm"},
        {Op::sin, "sine"},         {Op::cos, "cosine"},
        {Op::tanh, "tanh"}};
    const Op op = (*is_b ? opcode_b : opcode_a).op;
    const bool is_exact_in_ieee = is_one_of(op, Op::sqrt, Op::div, Op::rcp);
    return {letter(*is_b) + " takes an approximate " + words.at(op),
            is_exact_in_ieee ? flags : functions, *is_b};
  }
  if (const auto is_b = one(is_fused))
    return {letter(*is_b) + " fuses a multiply with an add", flags, *is_b};
  if (is_fused(opcode_a)) return {"each fuses a multiply with an add, but not the same", flags};
  if (const auto is_b = one([](const Opcode& opcode) { return opcode.has(Modifier::ftz); })) {
    return {letter(*is_b) + " flushes subnormals to zero", flags, *is_b};
  }
  if (const auto is_b = one([](const Opcode& opcode) { return !opcode.text.empty(); })) {
    return {"only " + letter(*is_b) + " has " + opcode_a.text + opcode_b.text, everything, *is_b};
  }
  const std::string both = opcode_a.text == opcode_b.text
                               ? "both have " + opcode_a.text + ", with other operands"
                               : "A has " + opcode_a.text + " and B has " + opcode_b.text;
  if (is_open(opcode_a) || is_open(opcode_b)) {
    return {both, "no flag helps: C++ leaves a conversion or a shift open when it is out of range"};
  }
  return {both, everything};
}

}  // namespace samebrot::crosscheck
