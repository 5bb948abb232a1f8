// The table of instructions, and what it makes of an opcode.
#include "ptx/opcode.hpp"

#include <doctest/doctest.h>

#include <map>
#include <sstream>

namespace samebrot::ptx {
namespace {

// As in "d:u32=1 a:u32", where the number is a result's length.
std::vector<std::string> signatures_of(const std::string& text) {
  std::vector<std::string> all;
  for (const Signature& signature : opcode_of(text).signatures) {
    std::string& line = all.emplace_back();
    for (const Parameter& each : signature) {
      line.append(line.empty() ? "" : " ").append(each.name).append(":");
      line.append(each.shape == Parameter::Shape::address ? "[]" : facts(each.type).name);
      if (each.is_result) line.append("=").append(std::to_string(each.length));
    }
  }
  return all;
}

TEST_CASE("a row gives the operands their roles, types and lengths") {
  using Lines = std::vector<std::string>;
  CHECK(signatures_of("mad.wide.s16") == Lines{"d:s32=1 a:s16 b:s16 c:s32"});
  CHECK(signatures_of("cvt.rzi.u8.f64") == Lines{"d:u8=1 a:f64"});
  CHECK(signatures_of("ldu.v4.f32") == Lines{"d:f32=4 a:[]"});
  CHECK(signatures_of("ldu.b128") == Lines{"d:b64=2 a:[]"});
  CHECK(signatures_of("setp.lt.f16") == Lines{"p:pred=1 a:f16 b:f16"});
  CHECK(signatures_of("setp.lt.or.u16") ==
        Lines{"p:pred=1 q:pred=1 a:u16 b:u16 c:pred", "p:pred=1 a:u16 b:u16 c:pred"});
}

TEST_CASE("an opcode has the space, ordering and scope that it names or implies") {
  struct Expected {
    std::string text;
    std::optional<Space> space;
    Ordering ordering;
    ThreadScope scope;
  };
  using enum Ordering;
  using enum ThreadScope;
  for (const Expected& each :
       std::vector<Expected>{{"ld.const.u32", Space::constant, weak, none},
                             {"ld.volatile.u32", {}, volatile_, sys},
                             {"st.shared::cluster.release.cta.b8", Space::shared, release, cta},
                             {"atom.global.add.u32", Space::global, relaxed, gpu},
                             {"atom.add.acquire.sys.u32", {}, acquire, sys},
                             {"membar.gl", {}, sc, gpu},
                             {"fence.cluster", {}, acq_rel, cluster},
                             {"fence.proxy.async", {}, weak, none},
                             {"bar.arrive", {}, release, cta},
                             {"mbarrier.try_wait.relaxed.cluster.b64", {}, relaxed, cluster}}) {
    INFO(each.text);
    const Opcode& opcode = opcode_of(each.text);
    CHECK((!opcode.signatures.empty() && opcode.space == each.space));
    CHECK((opcode.ordering == each.ordering && opcode.scope == each.scope));
  }
}

TEST_CASE("a word that is left over, missing or out of order leaves no signature") {
  for (const char* text : {"add.novel.f32", "add.rn.rn.f32", "add.INT", "ld.global.shared.u32",
                           "ld.release.gpu.u32", "ld.acquire.u32", "cvt.rn.s32.f32", "fence.sc",
                           "cp.async.ca.global.shared", "atom.u32", "exit.", "novel"}) {
    CHECK_MESSAGE(opcode_of(text).signatures.empty(), std::string(text));
  }
  const Mnemonic known{Op::add, {Type::f32}, {Modifier::ftz}};
  CHECK((opcode_of("add.novel.ftz.f32") == known));
  CHECK(&opcode_of(known) == &opcode_of("add.ftz.f32"));
}

TEST_CASE("each row's shortest opcode leads to that row's instruction") {
  const std::map<std::string, std::string> sets{
#define SAMEBROT_WORDS(name, words) {#name, words},
#define SAMEBROT_INSTRUCTION(op, rows)
#include "src/kit/ptx/instructions.ipp"
  };
  const std::map<Op, std::string> table{
#define SAMEBROT_WORDS(name, words)
#define SAMEBROT_INSTRUCTION(op, rows) {Op::op, rows},
#include "src/kit/ptx/instructions.ipp"
  };
  for (const auto& [op, rows] : table) {
    std::istringstream stream(rows);
    for (std::string row; std::getline(stream >> std::ws, row, ';');) {
      for (std::size_t at = 0; (at = row.find("{.")) != std::string::npos;) {
        const std::size_t end = row.find('}', at) + 1;
        row.erase(at, end - at + (row[end] == '*' ? 1 : 0));
      }
      std::istringstream slots(row.substr(0, std::min(row.find_first_of(" \n"), row.find("..."))));
      std::string text;
      for (std::string word; std::getline(slots, word, '.');) {
        const auto first = [](const std::string& words) {
          return words.substr(0, words.find('|'));
        };
        for (word = first(word); sets.contains(word);) word = first(sets.at(word));
        text.append(text.empty() ? "" : ".").append(word);
      }
      INFO(text);
      const Opcode& opcode = opcode_of(text);
      CHECK((opcode.op == op && !opcode.signatures.empty()));
      for (const Signature& signature : opcode.signatures) {
        CHECK(std::ranges::count(signature, Type::none, &Parameter::type) == 0);
      }
    }
  }
}

}  // namespace
}  // namespace samebrot::ptx
