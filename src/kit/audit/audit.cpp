// Walks PTX statement by statement, so that only a word in an opcode's place counts as one.
#include "audit/audit.hpp"

#include <fstream>
#include <unordered_map>
#include <utility>

#include "audit/module.hpp"
#include "ptx/lexer.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {
namespace {

class Parser {
 public:
  Parser(std::istream& input, const std::string& origin, Report& report)
      : lexer_(input, origin), origin_(origin), report_(report) {}

  void parse() {
    is_dump_ = lexer_.at("Fatbin") || lexer_.at("member");
    if (is_dump_) skip_banner();
    if (!lexer_.at(".version")) {
      throw InputError(origin_ +
                       ": not PTX, which begins with .version; make it with nvcc -ptx, or "
                       "clang++ -S --cuda-device-only");
    }
    while (!at_end()) parse_statement();
    finish_module();
  }

 private:
  [[nodiscard]] bool at_end() const { return lexer_.kind() == ptx::Lexer::Kind::end; }
  [[nodiscard]] bool at_word() const { return lexer_.kind() == ptx::Lexer::Kind::word; }
  [[nodiscard]] bool at_directive() const { return at_word() && lexer_.text().front() == '.'; }

  void advance() {
    if (at_end()) lexer_.fail("damaged PTX: it ends in the middle of a statement");
    lexer_.advance();
  }

  bool accept(std::string_view text) {
    if (!lexer_.at(text)) return false;
    advance();
    return true;
  }

  std::string take() {
    std::string text = lexer_.text();
    advance();
    return text;
  }

  void skip_past(std::string_view text) {
    while (!accept(text)) advance();
  }

  void skip_group(std::string_view open, std::string_view close) {
    if (!accept(open)) return;
    for (std::uint64_t depth = 1; depth > 0; advance()) {
      if (lexer_.at(open)) ++depth;
      if (lexer_.at(close)) --depth;
    }
  }

  // cuobjdump puts lines of its own between modules.
  void skip_banner() {
    while (!at_end() && !lexer_.at(".version")) advance();
  }

  void parse_statement() {
    if (accept(";")) return;
    if (accept("{")) {
      ++depth_;
    } else if (depth_ > 0 && accept("}")) {
      --depth_;
    } else if (at_directive()) {
      parse_directive();
    } else if (is_dump_ && depth_ == 0) {
      skip_banner();
    } else if (accept("@")) {
      accept("!");
      advance();
    } else if (at_word()) {
      parse_instruction_or_label();
    } else {
      lexer_.fail("damaged PTX: no statement can begin here");
    }
  }

  // The directives that need no semicolon must each be read by their own grammar.
  void parse_directive() {
    if (lexer_.at(".version")) finish_module();
    const std::string name = take();
    if (name == ".loc") {
      parse_location();
    } else if (name == ".file") {
      parse_file();
    } else if (name == ".version") {
      advance();
      if (!lexer_.at(".target")) lexer_.fail("not PTX: .target must follow .version");
    } else if (name == ".target" || name == ".address_size") {
      advance();
      while (accept(",")) advance();
    } else if (name == ".section") {
      while (!lexer_.at("{")) advance();
      skip_group("{", "}");
    } else if (name.ends_with(".entry") || name.ends_with(".func")) {
      parse_function_header(name.ends_with(".entry"));
    } else if (name != ".visible" && name != ".extern" && name != ".weak") {
      skip_past(";");
    }
  }

  void parse_function_header(bool is_kernel) {
    while (at_directive() || lexer_.at("(")) {  // Attributes, and the return value.
      if (at_directive()) advance();
      skip_group("(", ")");
    }
    body_ = &module_.functions[take()];
    while (!lexer_.at("{") && !lexer_.at(";")) {
      if (accept(".pragma")) {
        skip_past(";");
      } else {
        advance();
      }
    }
    if (is_kernel && lexer_.at("{")) {
      body_->is_kernel = true;
      ++report_.kernels;
    }
    position_ = {};
    frame_ = ptx::LineTable::no_frame;
  }

  void parse_file() {
    const std::string number = take();
    std::string path = take();
    if (lexer_.kind() == ptx::Lexer::Kind::string) path.append("/").append(take());
    while (accept(",")) advance();  // Time stamp and size.
    module_.lines.name_file(number, std::move(path));
  }

  std::uint64_t parse_integer() {
    const auto number = ptx::parse_number(lexer_.text());
    if (!number) lexer_.fail("damaged PTX: .loc needs a file, a line and a column");
    advance();
    return *number;
  }

  ptx::SourcePosition parse_position() {
    return {std::to_string(parse_integer()), parse_integer(), parse_integer()};
  }

  void parse_location() {
    position_ = parse_position();
    ptx::LineTable::Frame caller = ptx::LineTable::no_frame;
    while (accept(",")) {
      if (accept("inlined_at")) {
        const ptx::SourcePosition call = parse_position();
        caller = module_.lines.latest(call);
        if (caller == ptx::LineTable::no_frame) caller = module_.lines.add(call, caller);
      } else {  // function_name label [+ offset]
        advance();
        advance();
        if (accept("+")) advance();
      }
    }
    frame_ = module_.lines.add(position_, caller);
    unread_callers_ = caller == ptx::LineTable::no_frame ? lexer_.trailing_comment() : "";
  }

  void parse_instruction_or_label() {
    const std::uint64_t line = lexer_.line();
    std::string instruction = take();
    if (accept(":")) return;
    while (at_directive()) instruction += take();  // Spaces may part an opcode's modifiers.
    ++report_.instructions;
    if (body_ == nullptr) body_ = &module_.functions[""];

    if (instruction == "call" || instruction.starts_with("call.")) {
      skip_group("(", ")");
      accept(",");
      body_->callees.insert(take());
    } else if (is_hazardous(instruction)) {
      auto& seen = body_->hazardous[{current_frame(), instruction}];
      if (seen.count++ == 0) seen.first_ptx_line = line;
    }
    skip_past(";");
  }

  bool is_hazardous(const std::string& instruction) {
    const auto [entry, is_new] = verdicts_.try_emplace(instruction);
    if (is_new) entry->second = !hazards_of(instruction).empty();
    return entry->second;
  }

  // Most instructions are harmless, so clang's long comments are read only when one is not.
  ptx::LineTable::Frame current_frame() {
    if (frame_ != ptx::LineTable::no_frame && !unread_callers_.empty()) {
      frame_ = module_.lines.add(position_, module_.lines.add_callers(unread_callers_));
      unread_callers_.clear();
    }
    return frame_;
  }

  void finish_module() {
    if (depth_ > 0) lexer_.fail("damaged PTX: it ends in the middle of a function");
    add_findings(module_, origin_, report_);
    module_ = {};
    body_ = nullptr;
    frame_ = ptx::LineTable::no_frame;
  }

  ptx::Lexer lexer_;
  const std::string& origin_;
  Report& report_;
  bool is_dump_ = false;
  std::uint64_t depth_ = 0;
  Module module_;
  FunctionBody* body_ = nullptr;
  ptx::SourcePosition position_;
  ptx::LineTable::Frame frame_ = ptx::LineTable::no_frame;
  std::string unread_callers_;
  std::unordered_map<std::string, bool> verdicts_;
};

}  // namespace

void audit_stream(std::istream& input, const std::string& origin, Report& report) {
  Parser(input, origin, report).parse();
  ++report.files;
}

void audit_file(const std::filesystem::path& file, Report& report) {
  const std::u8string utf8 = file.u8string();
  const std::string origin(utf8.begin(), utf8.end());
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (is_directory(status)) throw InputError(origin + ": is a folder; name the PTX files in it");
  std::ifstream input(file, std::ios::binary);
  if (!input) throw InputError(origin + (exists(status) ? ": cannot be read" : ": no such file"));
  audit_stream(input, origin, report);
}

}  // namespace samebrot::audit
