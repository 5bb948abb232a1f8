// Modules, functions, scopes, labels and line directives.
#include "ptx/parser.hpp"

#include <iterator>
#include <optional>
#include <utility>

#include "ptx/declaration.hpp"
#include "ptx/expression.hpp"
#include "ptx/lexer.hpp"
#include "ptx/operands.hpp"
#include "samebrot/error.hpp"

namespace samebrot::ptx {
namespace {

// Targets that "name<N>" may stand for in one input; they cost memory but no text.
constexpr std::uint64_t max_numbered_targets = std::uint64_t{1} << 20;
constexpr std::size_t max_numbered_target_bytes = 100;

class Parser {
 public:
  using FunctionSink = std::function<void(Function&, Module&)>;
  using ModuleSink = std::function<void(Module&)>;

  Parser(Lexer& lexer, bool is_scan, FunctionSink on_function, ModuleSink on_module)
      : lexer_(lexer),
        declarations_(lexer),
        is_scan_(is_scan),
        on_function_(std::move(on_function)),
        on_module_(std::move(on_module)) {}

  void parse() {
    is_dump_ = lexer_.at("Fatbin") || lexer_.at("member");
    if (is_dump_) skip_banner();
    if (!lexer_.at(".version")) {
      throw InputError(lexer_.origin() +
                       ": not PTX, which begins with .version; make it with nvcc -ptx, or "
                       "clang++ -S --cuda-device-only");
    }
    while (lexer_.accept(".version")) parse_module();
  }

 private:
  [[nodiscard]] bool at_directive() const { return lexer_.kind() == Lexer::Kind::directive; }

  // cuobjdump puts lines of its own between modules.
  void skip_banner() {
    while (!lexer_.at_end() && !lexer_.at(".version")) lexer_.advance();
  }

  void parse_module() {
    module_ = {};
    module_.origin = lexer_.origin();
    frame_ = LineTable::no_frame;
    module_.version = lexer_.take();
    if (!lexer_.at(".target")) lexer_.fail("not PTX: .target must follow .version");
    while (!lexer_.at_end() && !lexer_.at(".version")) {
      if (lexer_.accept(';')) continue;
      if (at_directive()) {
        parse_module_directive();
      } else if (is_dump_) {
        skip_banner();
      } else if (is_scan_) {  // A statement outside any function is still looked at.
        Function nameless;
        nameless.scopes.resize(1);
        parse_statements(nameless, 0);
        on_function_(nameless, module_);
      } else {
        lexer_.fail_expecting("a directive");
      }
    }
    on_module_(module_);
  }

  void parse_module_directive() {
    if (parse_common_directive()) return;
    if (lexer_.accept(".address_size")) {
      module_.address_bits = static_cast<std::uint32_t>(parse_count(lexer_, 64));
    } else if (lexer_.accept(".alias")) {
      Alias& alias = module_.aliases.emplace_back();
      alias.name = lexer_.take_name();
      lexer_.expect(',');
      alias.target = lexer_.take_name();
      lexer_.expect(';');
    } else {
      const Linkage linkage = parse_linkage();
      if (lexer_.at(".entry") || lexer_.at(".func")) {
        parse_function(linkage);
      } else {
        parse_variables(linkage, module_.variables);
      }
    }
  }

  // Those that may stand inside a function or outside.
  bool parse_common_directive() {
    if (lexer_.accept(".loc")) {
      parse_location();
    } else if (lexer_.accept(".file")) {
      parse_file();
    } else if (lexer_.accept(".pragma")) {
      lexer_.skip_past(';');
    } else if (lexer_.accept(".target")) {
      for (bool more = true; more; more = lexer_.accept(',')) {
        std::string word = lexer_.take_name();
        if (word.starts_with("sm_") || word.starts_with("compute_")) {
          module_.target = std::move(word);
        } else if (!is_scan_ && word != "debug" && !word.starts_with("texmode_")) {
          lexer_.fail("the option " + word + " of .target is not known");
        }
      }
    } else if (lexer_.accept(".section")) {
      while (!lexer_.at('{')) lexer_.advance();
      lexer_.skip_group('{', '}');
    } else {
      return false;
    }
    return true;
  }

  Linkage parse_linkage() {
    if (lexer_.accept(".visible")) return Linkage::visible;
    if (lexer_.accept(".extern")) return Linkage::external;
    if (lexer_.accept(".weak") || lexer_.accept(".common")) return Linkage::weak;
    return Linkage::internal;
  }

  void parse_variables(Linkage linkage, std::vector<Variable>& variables) {
    if (is_scan_) {
      lexer_.skip_past(';');
    } else {
      declarations_.parse_variables(linkage, variables);
    }
  }

  std::vector<Variable> parse_parameters() {
    if (!is_scan_) return declarations_.parse_parameters();
    lexer_.skip_group('(', ')');
    return {};
  }

  void parse_function(Linkage linkage) {
    Function function;
    function.linkage = linkage;
    function.ptx_line = lexer_.line();
    function.is_kernel = lexer_.take() == ".entry";
    while (at_directive()) {
      if (!is_scan_) function.tuning.push_back({std::string(lexer_.text().substr(1)), {}});
      lexer_.advance();
      lexer_.skip_group('(', ')');
    }
    function.results = parse_parameters();
    function.name = lexer_.take_name();
    function.parameters = parse_parameters();
    while (!lexer_.at('{') && !lexer_.at(';')) parse_tuning(function);
    frame_ = LineTable::no_frame;
    if (lexer_.accept('{')) {
      function.scopes.resize(1);
      parse_statements(function, 1);
    }
    on_function_(function, module_);
  }

  void parse_tuning(Function& function) {
    if (lexer_.accept(".pragma")) {
      lexer_.skip_past(';');
    } else if (is_scan_) {
      lexer_.advance();
    } else {
      if (!at_directive()) lexer_.fail_expecting("{ or ;");
      Tuning& tuning = function.tuning.emplace_back();
      tuning.name = lexer_.take().substr(1);
      for (bool more = lexer_.at_number(); more; more = lexer_.accept(',')) {
        tuning.values.push_back(parse_count(lexer_));
      }
    }
  }

  // Reads one statement, and goes on while a brace is open.
  void parse_statements(Function& function, std::uint64_t depth) {
    std::size_t scope = 0;
    instructions_.clear();
    for (bool more = true; more; more = depth > 0) {
      if (lexer_.at_end() || lexer_.at(".version")) {
        lexer_.fail("damaged PTX: it ends in the middle of a function");
      }
      if (lexer_.accept('{')) {
        function.scopes.emplace_back().parent = scope;
        scope = function.scopes.size() - 1;
        ++depth;
      } else if (depth > 0 && lexer_.accept('}')) {
        scope = function.scopes[scope].parent;
        --depth;
      } else if (at_directive()) {
        if (parse_common_directive()) continue;
        const Linkage linkage = parse_linkage();
        parse_variables(linkage, function.scopes[scope].variables);
      } else if (!lexer_.accept(';')) {
        parse_instruction_or_label(function, scope);
      }
    }
    function.instructions.assign(std::make_move_iterator(instructions_.begin()),
                                 std::make_move_iterator(instructions_.end()));
  }

  void parse_instruction_or_label(Function& function, std::size_t scope) {
    Instruction& instruction = instructions_.emplace_back();
    if (lexer_.accept('@')) {
      Operand& guard = instruction.guard.emplace();
      guard.kind = Operand::Kind::name;
      guard.negated = lexer_.accept('!');
      guard.name = lexer_.take_name();
    }
    if (!lexer_.at_name()) lexer_.fail_expecting("a statement");
    instruction.ptx_line = lexer_.line();
    word_ = lexer_.text();
    lexer_.advance();
    if (!instruction.guard && lexer_.accept(':')) {
      Label& label = function.scopes[scope].labels.emplace_back();
      label.name = word_;
      instructions_.pop_back();
      label.instruction = instructions_.size();
      if (!is_scan_) parse_targets(label);
      return;
    }
    while (at_directive()) word_ += lexer_.take();  // Spaces may part its modifiers.
    instruction.opcode = &opcode_of(word_);
    instruction.scope = scope;
    instruction.frame = frame_;
    read_operands(instruction);
  }

  void read_operands(Instruction& instruction) {
    operands_.clear();
    try {
      parse_operands(lexer_, instruction.opcode->is(Op::call), operands_);
    } catch (const SyntaxError&) {
      if (!is_scan_) throw;
      operands_.clear();
    }
    lexer_.skip_past(';');
    instruction.operands.assign(std::make_move_iterator(operands_.begin()),
                                std::make_move_iterator(operands_.end()));
  }

  void parse_targets(Label& label) {
    if (lexer_.accept(".callprototype")) {
      lexer_.skip_past(';');
    } else if (lexer_.accept(".branchtargets") || lexer_.accept(".calltargets")) {
      for (bool more = true; more; more = lexer_.accept(',')) parse_target(label.targets);
      lexer_.expect(';');
    }
  }

  void parse_target(std::vector<std::string>& targets) {
    std::string name = lexer_.take_name();
    if (name.size() > max_numbered_target_bytes || !lexer_.accept('<')) {
      targets.push_back(std::move(name));
      return;
    }
    const std::uint64_t count = parse_count(lexer_, max_numbered_targets - numbered_targets_);
    numbered_targets_ += count;
    for (std::uint64_t i = 0; i < count; ++i) targets.push_back(name + std::to_string(i));
    lexer_.expect('>');
  }

  void parse_file() {
    const std::string number = lexer_.take();
    std::string path = lexer_.take();
    if (lexer_.kind() == Lexer::Kind::string) path.append("/").append(lexer_.take());
    while (lexer_.accept(',')) lexer_.advance();  // Time stamp and size.
    module_.lines.name_file(number, std::move(path));
  }

  std::uint64_t parse_coordinate() {
    const auto number = parse_number(lexer_.text());
    if (!number) lexer_.fail("damaged PTX: .loc needs a file, a line and a column");
    lexer_.advance();
    return *number;
  }

  SourcePosition parse_position() {
    return {std::to_string(parse_coordinate()), parse_coordinate(), parse_coordinate()};
  }

  void parse_location() {
    const SourcePosition position = parse_position();
    LineTable::Frame caller = LineTable::no_frame;
    while (lexer_.accept(',')) {
      if (lexer_.accept("inlined_at")) {
        const SourcePosition call = parse_position();
        caller = module_.lines.latest(call);
        if (caller == LineTable::no_frame) caller = module_.lines.add(call, caller);
      } else {  // function_name label [+ offset]
        lexer_.advance();
        lexer_.advance();
        if (lexer_.accept('+')) lexer_.advance();
      }
    }
    if (caller == LineTable::no_frame)
      caller = module_.lines.add_callers(lexer_.trailing_comment());
    frame_ = module_.lines.add(position, caller);
  }

  Lexer& lexer_;
  DeclarationParser declarations_;
  bool is_scan_, is_dump_ = false;
  FunctionSink on_function_;
  ModuleSink on_module_;
  Module module_;
  LineTable::Frame frame_ = LineTable::no_frame;
  std::uint64_t numbered_targets_ = 0;
  // These grow once, so that each result is allocated once and at its exact size.
  std::string word_;
  std::vector<Instruction> instructions_;
  std::vector<Operand> operands_;
};

}  // namespace

std::vector<Module> parse(std::string_view text, const std::string& origin) {
  std::vector<Module> modules;
  Lexer lexer(text, origin);
  Parser(
      lexer, false,
      [](Function& function, Module& module) { module.functions.push_back(std::move(function)); },
      [&](Module& module) { modules.push_back(std::move(module)); })
      .parse();
  return modules;
}

void scan(std::istream& input, const std::string& origin,
          const std::function<void(const Function&, const Module&)>& on_function,
          const std::function<void(const Module&)>& on_module) {
  Lexer lexer(input, origin);
  Parser(lexer, true, on_function, on_module).parse();
}

}  // namespace samebrot::ptx
