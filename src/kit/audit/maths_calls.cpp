// Gathers the marks at each source position, and matches them with the fingerprints.
#include "audit/maths_calls.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <unordered_map>

#include "audit/fingerprints.hpp"
#include "audit/words.hpp"

namespace samebrot::audit {
namespace {

using Mark = std::size_t;

struct Pattern {
  std::string_view names;
  /// Sorted.
  std::vector<Mark> marks;
  bool has_opcode = false;

  [[nodiscard]] bool extends(const Pattern& other) const {
    return marks.size() > other.marks.size() && std::ranges::includes(marks, other.marks);
  }
};

class Catalogue {
 public:
  Catalogue() {
    for (const Fingerprint& fingerprint : fingerprints()) {
      Pattern& pattern = patterns_.emplace_back();
      pattern.names = fingerprint.names;
      for (const std::string_view word : split(fingerprint.marks, ' ')) {
        pattern.marks.push_back(add(word));
        pattern.has_opcode |= word.front() >= 'a';
      }
      std::ranges::sort(pattern.marks);
    }
  }

  [[nodiscard]] const std::vector<Pattern>& patterns() const { return patterns_; }

  [[nodiscard]] std::optional<Mark> mark_of(const ptx::Operand& operand) const {
    using Kind = ptx::Operand::Kind;
    if (operand.kind == Kind::integer) return find(numbers_, operand.bits & UINT32_MAX);
    if (operand.kind == Kind::float32) return find(numbers_, operand.bits & INT32_MAX);
    if (operand.kind == Kind::float64) return find(numbers_, operand.bits & INT64_MAX);
    if (!operand.name.starts_with("__")) return std::nullopt;
    return find(words_, std::string_view(operand.name));
  }

  [[nodiscard]] std::optional<Mark> mark_of(const ptx::Opcode& opcode) const {
    if (opcode.is(ptx::Op::rcp) && opcode.states_rounding()) return std::nullopt;
    return find(instructions_, opcode.op);
  }

 private:
  template <class Key>
  static std::optional<Mark> find(const std::unordered_map<Key, Mark>& marks, Key key) {
    const auto entry = marks.find(key);
    return entry == marks.end() ? std::nullopt : std::optional(entry->second);
  }

  Mark add(std::string_view word) {
    const Mark next = numbers_.size() + words_.size() + instructions_.size();
    if (word.front() >= 'a')
      return instructions_.try_emplace(ptx::opcode_of(word).op, next).first->second;
    if (word.front() > 'F') return words_.try_emplace(word, next).first->second;
    std::uint64_t number = 0;
    std::from_chars(word.data(), word.data() + word.size(), number, 16);
    return numbers_.try_emplace(number, next).first->second;
  }

  std::vector<Pattern> patterns_;
  std::unordered_map<std::uint64_t, Mark> numbers_;
  std::unordered_map<std::string_view, Mark> words_;
  std::unordered_map<ptx::Op, Mark> instructions_;
};

/// The line of PTX where each mark is first used.
using Sightings = std::map<Mark, std::uint64_t>;

// A constant counts where it is used, since compilers share and hoist the mov that loads it.
std::map<ptx::LineTable::Frame, Sightings> sight_marks(const ptx::Function& function,
                                                       const ptx::LineTable& lines,
                                                       const Catalogue& catalogue) {
  std::map<ptx::LineTable::Frame, Sightings> places;
  std::unordered_map<std::string_view, Mark> registers;
  ptx::LineTable::Frame frame = ptx::LineTable::no_frame;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (lines.has_line(instruction.frame)) frame = instruction.frame;
    const auto sight = [&](Mark mark) { places[frame].try_emplace(mark, instruction.ptx_line); };
    if (const auto mark = catalogue.mark_of(*instruction.opcode)) sight(*mark);
    const bool is_move = instruction.opcode->is(ptx::Op::mov);
    for (const ptx::Operand& operand : instruction.operands) {
      std::optional<Mark> mark = catalogue.mark_of(operand);
      if (const auto held = registers.find(operand.name); held != registers.end()) {
        mark = held->second;
      }
      if (!mark) continue;
      if (!is_move) {
        sight(*mark);
      } else if (!instruction.operands.front().name.empty()) {
        registers[instruction.operands.front().name] = *mark;
      }
    }
  }
  return places;
}

// Leaves out a function that is only there as a part of another.
std::vector<const Pattern*> outermost_matches(const Sightings& seen, const Catalogue& catalogue) {
  std::vector<const Pattern*> matches, outermost;
  for (const Pattern& pattern : catalogue.patterns()) {
    if (std::ranges::all_of(pattern.marks, [&](Mark mark) { return seen.contains(mark); })) {
      matches.push_back(&pattern);
    }
  }
  for (const Pattern* match : matches) {
    if (std::ranges::none_of(matches,
                             [&](const Pattern* other) { return other->extends(*match); })) {
      outermost.push_back(match);
    }
  }
  return outermost;
}

}  // namespace

std::vector<MathsCall> find_maths_calls(const ptx::Function& function,
                                        const ptx::LineTable& lines) {
  static const Catalogue catalogue;
  if (is_libdevice_helper(function.name)) return {};
  std::vector<MathsCall> calls;
  std::map<Mark, MathsCall> unexplained;
  for (auto& [frame, seen] : sight_marks(function, lines, catalogue)) {
    const std::vector<const Pattern*> matches = outermost_matches(seen, catalogue);
    for (const Pattern* match : matches) {
      calls.push_back({match->names, frame, seen[match->marks.back()]});
    }
    for (const Pattern* match : matches) {
      for (const Mark mark : match->marks) seen.erase(mark);
    }
    for (const auto& [mark, line] : seen) unexplained.try_emplace(mark, MathsCall{{}, frame, line});
  }

  // The optimiser may have spread one call over several positions. One with an approximate
  // instruction is reported in any case, and has marks too common to be trusted that far apart.
  Sightings scattered;
  for (const auto& [mark, place] : unexplained) scattered[mark] = place.ptx_line;
  for (const Pattern* match : outermost_matches(scattered, catalogue)) {
    if (match->has_opcode) continue;
    calls.push_back(unexplained[match->marks.back()]);
    calls.back().names = match->names;
  }
  return calls;
}

bool is_libdevice_helper(std::string_view name) { return name.starts_with("__internal_"); }

}  // namespace samebrot::audit
