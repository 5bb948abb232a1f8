// Matches an opcode's words with the table's rows. Each distinct opcode is read once.
#include "ptx/opcode.hpp"

#include <charconv>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace samebrot::ptx {
namespace {

using Text = std::string_view;

struct TableEntry {
  Op op;
  Text rows;
};

constexpr TableEntry table_entries[] = {
#define SAMEBROT_WORDS(name, words)
#define SAMEBROT_INSTRUCTION(op, rows) {Op::op, rows},
#include "instructions.ipp"
};

constexpr std::pair<Text, Text> word_sets[] = {
#define SAMEBROT_WORDS(name, words) {#name, words},
#define SAMEBROT_INSTRUCTION(op, rows)
#include "instructions.ipp"
};

#define SAMEBROT_QUOTE(...) #__VA_ARGS__
#define SAMEBROT_QUOTE_EXPANDED(...) SAMEBROT_QUOTE(__VA_ARGS__)
constexpr Text modifier_list = SAMEBROT_QUOTE_EXPANDED(SAMEBROT_MODIFIERS);

/// Takes what precedes `separator` off the text, and the separator too.
Text take_until(Text& text, char separator) {
  const Text part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

bool take_prefix(Text& text, Text prefix) {
  while (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Takes letters, digits, underscores and the characters in `more`.
Text take_word(Text& text, Text more = "") {
  take_prefix(text, "");
  const auto belongs = [&](char each) {
    return (each >= 'a' && each <= 'z') || (each >= '0' && each <= '9') ||
           (each >= 'A' && each <= 'Z') || each == '_' || std::ranges::count(more, each) != 0;
  };
  const Text word(text.begin(), std::ranges::find_if_not(text, belongs));
  text.remove_prefix(word.size());
  return word;
}

template <class Value>
std::optional<Value> value_named(Text word, std::initializer_list<Text> names) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) return std::nullopt;
  return static_cast<Value>(found - names.begin());
}

std::optional<Space> space_of_word(Text word) {
  return value_named<Space>(take_until(word, ':'),
                            {"reg", "param", "local", "shared", "global", "const"});
}

/// One of an opcode's words, after its name.
struct OpcodeWord {
  enum class Kind : std::uint8_t { other, type, space };

  Text text;
  Kind kind = Kind::other;
  /// The sets that hold it.
  std::vector<Text> sets{};
  bool is_taken = false;

  [[nodiscard]] bool is_among(Text choices) const {
    while (!choices.empty()) {
      const Text choice = take_until(choices, '|');
      if (choice == text || std::ranges::count(sets, choice) != 0) return true;
    }
    return false;
  }
};

using OpcodeWords = std::vector<OpcodeWord>;

bool take_one_of(OpcodeWords& words, Text choices) {
  std::array<bool, 3> is_passed{};
  for (OpcodeWord& word : words) {
    bool& is_out_of_order = is_passed[static_cast<std::size_t>(word.kind)];
    if (word.is_taken || is_out_of_order) continue;
    if (word.is_among(choices)) return word.is_taken = true;
    is_out_of_order = word.kind != OpcodeWord::Kind::other;
  }
  return false;
}

/// Takes the opcode off a row. True if it allows these words, and no others.
bool take_opcode(Text& row, OpcodeWords& words) {
  for (OpcodeWord& word : words) word.is_taken = false;
  while (!take_prefix(row, "...")) {
    if (take_prefix(row, ".")) {
      if (!take_one_of(words, take_word(row, "|:"))) return false;
    } else if (take_prefix(row, "{.")) {
      const Text choices = take_until(row, '}');
      const bool repeats = take_prefix(row, "*");
      while (take_one_of(words, choices) && repeats) continue;
    } else {
      return std::ranges::all_of(words, &OpcodeWord::is_taken);
    }
  }
  return true;
}

Type take_type(Text& row, const Opcode& opcode, Type otherwise) {
  if (!take_prefix(row, ":")) return otherwise;
  const Text word = take_word(row);
  if (word == "twice") return type_of(facts(opcode.type()).kind, 2 * width(opcode.type()));
  return word.size() == 1 ? opcode.types.at(word.front() - '1') : type_named(word);
}

Parameter take_parameter(Text& row, const Opcode& opcode) {
  Parameter parameter;
  if (take_prefix(row, "|")) parameter.shape = Parameter::Shape::second_of_pair;
  if (take_prefix(row, "[")) parameter.shape = Parameter::Shape::address;
  if (take_prefix(row, "(")) parameter.shape = Parameter::Shape::list;
  parameter.name = take_word(row);
  if (!take_prefix(row, "]")) take_prefix(row, ")");
  const bool is_predicate = is_one_of(parameter.name, "p", "q");
  parameter.is_result =
      parameter.shape != Parameter::Shape::address && (is_predicate || parameter.name == "d");
  const Type usual = opcode.type() == Type::none ? Type::b32 : opcode.type();
  parameter.type = take_type(row, opcode, is_predicate ? Type::pred : usual);
  if (take_prefix(row, "*")) {
    const Text length = take_word(row);
    parameter.length =
        length.empty() ? opcode.vector : static_cast<std::uint8_t>(std::stoi(std::string(length)));
  }
  if (parameter.type == Type::b128 && parameter.shape == Parameter::Shape::value) {
    parameter.type = Type::b64;
    parameter.length *= 2;
  }
  return parameter;
}

/// One signature for each choice of the operands that may be left out.
std::vector<Signature> read_signatures(Text row, const Opcode& opcode, const OpcodeWords& words) {
  std::vector<Signature> signatures(1);
  while (take_prefix(row, "") && !row.empty()) {
    const bool is_optional = take_prefix(row, "{");
    take_prefix(row, ",");
    const Parameter parameter = take_parameter(row, opcode);
    const std::size_t count = signatures.size();
    if (take_prefix(row, "if .")) {
      const Text choices = take_until(row, '}');
      const auto is_named = [&](const OpcodeWord& word) { return word.is_among(choices); };
      if (std::ranges::none_of(words, is_named)) continue;
    } else if (is_optional) {
      take_until(row, '}');
      for (std::size_t index = 0; index < count; ++index) signatures.push_back(signatures[index]);
    } else if (parameter.name.empty()) {
      return {};  // A mistake in the row, which must not loop.
    }
    for (std::size_t index = 0; index < count; ++index) signatures[index].push_back(parameter);
  }
  return signatures;
}

/// Takes in what a word says of memory.
void read_memory_word(Text word, Opcode& opcode) {
  if (!opcode.space) opcode.space = space_of_word(word);
  if (is_one_of(word, "v2", "v4", "v8")) opcode.vector = static_cast<std::uint8_t>(word[1] - '0');
  opcode.ordering = value_named<Ordering>(word, {"weak", "volatile", "relaxed", "acquire",
                                                 "release", "acq_rel", "sc"})
                        .value_or(opcode.ordering);
  opcode.scope =
      value_named<ThreadScope>(word, {"", "cta", "cluster", "gpu", "sys"}).value_or(opcode.scope);
}

/// False unless the word is as in "m16n8k16".
bool read_shape(Text word, Shape& shape) {
  Shape read = shape;
  for (const auto& [letter, size] : {std::pair("m", &read.m), {"n", &read.n}, {"k", &read.k}}) {
    if (!take_prefix(word, letter)) return false;
    const char* const end = std::from_chars(word.data(), word.data() + word.size(), *size).ptr;
    word.remove_prefix(static_cast<std::size_t>(end - word.data()));
  }
  if (word.empty()) shape = read;
  return word.empty();
}

class InstructionTable {
 public:
  /// It is never destroyed, since a program may launch a kernel as it exits.
  static InstructionTable& get() {
    static InstructionTable& table = *new InstructionTable;
    return table;
  }

  const Opcode& find(Text text) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = opcodes_.find(text); known != opcodes_.end()) return *known->second;
    auto opcode = std::make_unique<Opcode>(read(text));
    const Text key = opcode->text;
    return *opcodes_.emplace(key, std::move(opcode)).first->second;
  }

  [[nodiscard]] std::string spell(const Mnemonic& mnemonic) const {
    Text rows = table_entries[static_cast<std::size_t>(mnemonic.op) - 1].rows;
    std::string text(take_word(rows));
    for (std::size_t index = 0; index < modifiers_.size(); ++index) {
      if (mnemonic.has(static_cast<Modifier>(index))) text.append(".").append(modifiers_[index]);
    }
    for (const Type type : mnemonic.types) {
      if (type != Type::none) text.append(".").append(facts(type).name);
    }
    return text;
  }

  [[nodiscard]] std::vector<Text> names() const {
    std::vector<Text> all;
    all.reserve(rows_.size());
    for (const auto& [name, rows] : rows_) all.push_back(name);
    return all;
  }

 private:
  InstructionTable() {
    for (auto [op, rows] : table_entries) {
      while (!rows.empty()) {
        Text row = take_until(rows, ';');
        for (Text names = take_word(row, "|"); !names.empty();) {
          rows_[take_until(names, '|')].push_back({op, row});
        }
      }
    }
    for (Text list = modifier_list; !list.empty(); take_prefix(list, ",")) {
      Text word = take_word(list);
      take_prefix(word, "_");
      modifiers_.push_back(word.substr(0, word.find_last_not_of('_') + 1));
    }
    for (auto [name, members] : word_sets) {
      while (!members.empty()) sets_[take_until(members, '|')].push_back(name);
    }
  }

  void add_sets(Text member, std::vector<Text>& sets) const {
    const auto found = sets_.find(member);
    if (found == sets_.end()) return;
    for (const Text set : found->second) add_sets(sets.emplace_back(set), sets);
  }

  void read_modifier(Text word, Opcode& opcode) const {
    std::string name(word);
    if (const std::size_t colons = name.find("::"); colons != Text::npos) {
      name.replace(colons, 2, 1, '_');
    }
    const auto found = std::ranges::find(modifiers_, name);
    if (found == modifiers_.end()) return;
    opcode.modifiers.set(static_cast<Modifier>(found - modifiers_.begin()));
  }

  OpcodeWords read_words(Text text, Opcode& opcode) const {
    OpcodeWords words;
    unsigned layouts = 0;
    while (take_prefix(text, ".")) {
      OpcodeWord& word = words.emplace_back(OpcodeWord{text.substr(0, text.find('.'))});
      text.remove_prefix(word.text.size());
      add_sets(word.text, word.sets);
      // The name of a set is no word of PTX.
      if (std::ranges::count(word_sets, word.text, &std::pair<Text, Text>::first) != 0) word = {};
      if (const Type type = type_named(word.text); type != Type::none) {
        word.kind = OpcodeWord::Kind::type;
        const auto free = std::ranges::find(opcode.types, Type::none);
        if (free != opcode.types.end()) *free = type;
        continue;
      }
      if (space_of_word(word.text)) word.kind = OpcodeWord::Kind::space;
      if (read_shape(word.text, opcode.shape)) word.sets.emplace_back("SHAPE");
      if (is_one_of(word.text, "row", "col"))
        opcode.shape.is_by_columns[layouts++ % 2] = word.text == "col";
      read_modifier(word.text, opcode);
      read_memory_word(word.text, opcode);
    }
    return words;
  }

  [[nodiscard]] Opcode read(Text text) const {
    Opcode opcode;
    opcode.text = text;
    const Text name = text.substr(0, text.find('.'));
    OpcodeWords words = read_words(text.substr(name.size()), opcode);
    const auto named = rows_.find(name);
    if (named == rows_.end()) return opcode;
    opcode.op = named->second.front().op;
    if (opcode.is(Op::video, Op::video2, Op::video4, Op::bar)) read_modifier(name, opcode);
    for (auto [op, row] : named->second) {
      const Text whole = row;
      if ((!opcode.signatures.empty() && op != opcode.op) || !take_opcode(row, words)) continue;
      opcode.is_sketch = whole.find("...") != Text::npos;
      opcode.op = op;
      for (Signature& signature : read_signatures(take_until(row, '='), opcode, words)) {
        opcode.signatures.push_back(std::move(signature));
      }
      Opcode usual;
      while (take_prefix(row, ".")) read_memory_word(take_word(row), usual);
      if (opcode.ordering == Ordering::weak) opcode.ordering = usual.ordering;
      if (opcode.scope == ThreadScope::none) opcode.scope = usual.scope;
    }
    return opcode;
  }

  /// By each name, the rest of its rows.
  std::unordered_map<Text, std::vector<TableEntry>> rows_;
  /// By each word or set, the sets that list it.
  std::unordered_map<Text, std::vector<Text>> sets_;
  std::vector<Text> modifiers_;
  std::mutex mutex_;
  std::unordered_map<Text, std::unique_ptr<Opcode>> opcodes_;
};

}  // namespace

const Opcode& opcode_of(std::string_view text) { return InstructionTable::get().find(text); }

const Opcode& opcode_of(const Mnemonic& mnemonic) {
  return opcode_of(InstructionTable::get().spell(mnemonic));
}

std::vector<std::string_view> declared_names() { return InstructionTable::get().names(); }

}  // namespace samebrot::ptx
