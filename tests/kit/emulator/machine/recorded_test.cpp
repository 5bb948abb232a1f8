// The machine against the answers that a GPU gave to cases.ptx.
#include <doctest/doctest.h>

#include <fstream>
#include <map>
#include <set>

#include "cases.hpp"
#include "isa/operation.hpp"
#include "ptx/parser.hpp"

namespace samebrot::machine::test {
namespace {

const std::vector<Case>& cases() {
  static const std::vector<Case> all = read_cases(SAMEBROT_MACHINE_TESTS "/cases.ptx");
  return all;
}

TEST_CASE("every case gives the GPU's bits, on one host thread and on several") {
  std::map<std::string, std::string> digests;
  std::ifstream file(SAMEBROT_MACHINE_TESTS "/gpu_digests.txt");
  for (std::string name, rest; file >> name >> std::ws && std::getline(file, rest);) {
    if (name != "#") digests[name] = rest;
  }
  CHECK(digests.size() == cases().size());
  for (Case each : cases()) {
    INFO(each.name);
    REQUIRE_MESSAGE(digests.contains(each.name), "record it with record_machine");
    for (const unsigned threads : {1, 3}) {
      each.setup.threads = threads;
      CHECK(digest_of(words_after(each.body, each.setup)) == digests[each.name]);
    }
  }
}

TEST_CASE("every instruction that the machine runs is in a case") {
  using enum ptx::Op;
  // These end a launch, or have no result.
  std::set covered{trap, brkpt, setmaxnreg};
  // These need objects that only the device makes, so the runtime's answers hold them to the GPU.
  covered.insert({map_replace, map_copy, tex, tld4, txq, suq, suld, sust, sured});
  // The emulator does not run these.
  covered.insert({tcgen05_mma, tcgen05_support, remote_reduction, remote_copy});
  for (const Case& each : cases()) {
    const auto modules =
        ptx::parse(module_of(each.setup.declarations + kernel_of(each.body)), each.name);
    for (const ptx::Function& function : modules.front().functions) {
      for (const ptx::Instruction& instruction : function.instructions)
        covered.insert(instruction.opcode->op);
    }
  }
#define SAMEBROT_WORDS(name, words)
#define SAMEBROT_INSTRUCTION(op, rows) {ptx::Op::op, #op},
  const std::map<ptx::Op, std::string> declared{
#include "src/kit/ptx/instructions.ipp"
  };
  for (const auto& each : declared) {
    CHECK_MESSAGE((isa::computes(each.first) || covered.contains(each.first)), each.second);
  }
}

}  // namespace
}  // namespace samebrot::machine::test
