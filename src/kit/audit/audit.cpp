// Reads PTX a function at a time, keeping only what can become a finding.
#include "audit/audit.hpp"

#include <fstream>
#include <unordered_map>

#include "audit/module.hpp"
#include "ptx/parser.hpp"
#include "samebrot/error.hpp"

namespace samebrot::audit {

void audit_stream(std::istream& input, const std::string& origin, Report& report) {
  Module module;
  std::unordered_map<std::string, bool> verdicts;
  const auto on_function = [&](const ptx::Function& function) {
    FunctionBody& body = module.functions[function.name];
    if (function.is_kernel && !function.scopes.empty()) {
      body.is_kernel = true;
      ++report.kernels;
    }
    report.instructions += function.instructions.size();
    for (const ptx::Instruction& instruction : function.instructions) {
      const auto [verdict, is_new] = verdicts.try_emplace(instruction.opcode);
      if (is_new) verdict->second = !hazards_of(instruction.opcode).empty();
      if (instruction.opcode == "call" || instruction.opcode.starts_with("call.")) {
        for (const ptx::Operand& operand : instruction.operands) body.callees.insert(operand.name);
        body.callees.erase("");
      } else if (verdict->second) {
        auto& seen = body.hazardous[{instruction.frame, instruction.opcode}];
        if (seen.count++ == 0) seen.first_ptx_line = instruction.ptx_line;
      }
    }
  };
  ptx::scan(input, origin, on_function, [&](const ptx::Module& whole) {
    module.lines = whole.lines;
    add_findings(module, origin, report);
    module = {};
  });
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
