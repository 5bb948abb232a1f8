#include "cases.hpp"

#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

#include "samples.hpp"

namespace samebrot::machine::test {
namespace {

constexpr auto prologue = R"(
  .reg .b16 %x16, %y16, %d16, %e16;
  .reg .b32 %x32, %y32, %d32, %e32, %lane, %n;
  .reg .b64 %x64, %y64, %d64, %e64, %global, %shared, %local, %total;
  .shared .align 16 .b8 shared_cells[8192];
  .local .align 16 .b8 local_cell[32];
  mov.u32 %r0, %ctaid.z; mov.u32 %r1, %nctaid.y; mov.u32 %r2, %ctaid.y; mov.u32 %r3, %nctaid.x;
  mad.lo.u32 %r0, %r0, %r1, %r2; mad.lo.u32 %b, %r0, %r3, %b;
  mov.u32 %r0, %tid.z; mov.u32 %r1, %ntid.y; mov.u32 %r2, %tid.y; mov.u32 %r3, %ntid.x;
  mad.lo.u32 %r0, %r0, %r1, %r2; mad.lo.u32 %t, %r0, %r3, %t;
  mov.u32 %n, %ntid.z; mul.lo.u32 %n, %n, %r1; mul.lo.u32 %n, %n, %r3; mad.lo.u32 %i, %b, %n, %t;
  and.b32 %lane, %t, 31;
  mov.u64 %total, %array; mad.wide.u32 %global, %i, 64, %array; add.u64 %global, %global, 64;
  mov.u64 %shared, shared_cells; mad.wide.u32 %shared, %t, 32, %shared;
  mov.u64 %local, local_cell;
  ld.global.v2.b64 {%x64, %y64}, [%global]; ld.global.v2.b64 {%rd0, %rd1}, [%global + 16];
  st.shared.v2.b64 [%shared], {%x64, %y64}; st.shared.v2.b64 [%shared + 16], {%rd0, %rd1};
  st.local.v2.b64 [%local], {%x64, %y64}; st.local.v2.b64 [%local + 16], {%rd0, %rd1};
  cvt.u32.u64 %x32, %x64; cvt.u32.u64 %y32, %y64; cvt.u16.u64 %x16, %x64; cvt.u16.u64 %y16, %y64;
  mov.b64 %d64, 0; mov.b64 %e64, 0; mov.b32 %d32, 0; mov.b32 %e32, 0; mov.b16 %d16, 0;
  mov.b16 %e16, 0; mov.pred %p0, 0; mov.pred %p1, 0;
  bar.sync 0;
)";

constexpr auto epilogue = R"(
  st.global.v2.b64 [%global + 32], {%d64, %e64}; st.global.v2.b32 [%global + 48], {%d32, %e32};
  st.global.v2.b16 [%global + 56], {%d16, %e16};
  selp.b32 %r0, 1, 0, %p0; selp.b32 %r1, 1, 0, %p1; st.global.v2.b16 [%global + 60], {%r0, %r1};
)";

using Variables = std::map<std::string, std::string>;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text + separator);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Extent extent_of(const std::string& text) {
  const std::vector<std::string> sizes = split(text + "x1x1", 'x');
  const auto size = [&](unsigned axis) { return static_cast<unsigned>(std::stoul(sizes[axis])); };
  return {size(0), size(1), size(2)};
}

// The samples of the recorded arithmetic: all pairs of edge cases, and then random values.
Words inputs_for(const std::string& type, std::size_t threads) {
  std::string opcode = "add." + type;
  if (ptx::opcode_of(opcode).signatures.empty())
    opcode = width(ptx::type_named(type)) == 32 ? "add.u32" : "add.u64";
  const isa::test::Columns columns = isa::test::make_sources(
      opcode, isa::find_operation(ptx::opcode_of(opcode), 1, 2).value(), threads);
  Words words((threads + 1) * words_of_a_thread);
  for (std::size_t thread = 0; thread < threads; ++thread) {
    const std::uint64_t x = columns[0][thread], y = columns[1][thread];
    const std::uint64_t cell[] = {x, y, x, (x ^ thread) * 0x9e37'79b9'7f4a'7c15};
    std::memcpy(&words[(thread + 1) * words_of_a_thread], cell, sizeof cell);
  }
  return words;
}

Case make_case(const std::string& name, std::string text, Variables variables) {
  variables.insert({{"grid", "8"}, {"block", "256"}, {"dynamic", "0"}, {"type", "u64"}});
  variables["bits"] = std::to_string(width(ptx::type_named(variables["type"])));
  for (const auto& [variable, value] : variables) {
    for (std::size_t at = 0; (at = text.find('$' + variable, at)) != std::string::npos;) {
      text.replace(at, variable.size() + 1, value);
    }
  }
  Setup setup{.grid = extent_of(variables["grid"]), .block = extent_of(variables["block"])};
  setup.dynamic_shared_bytes = static_cast<std::uint32_t>(std::stoul(variables["dynamic"]));
  if (variables.contains("cluster")) setup.cluster = extent_of(variables["cluster"]);
  if (const std::size_t rule = text.find("---\n"); rule != std::string::npos) {
    setup.declarations = text.substr(0, rule);
    text.erase(0, rule + 4);
  }
  std::size_t threads = 1;
  for (unsigned axis = 0; axis < 3; ++axis)
    threads *= std::size_t{setup.grid[axis]} * setup.block[axis];
  setup.initial = inputs_for(variables["type"], threads);
  return {name, prologue + text + epilogue, setup};
}

// `choices` are as in "space=global,shared" or "rule/type=add/u32,and/b32".
void expand(const std::string& name, std::span<const std::string> choices, const std::string& text,
            Variables variables, std::vector<Case>& cases) {
  if (choices.empty()) return cases.push_back(make_case(name, text, variables));
  const std::vector<std::string> sides = split(choices.front(), '=');
  const std::vector<std::string> names = split(sides.at(0), '/');
  for (const std::string& choice : split(sides.at(1), ',')) {
    const std::vector<std::string> values = split(choice, '/');
    for (std::size_t index = 0; index < names.size(); ++index)
      variables[names[index]] = values.at(index);
    expand((name + '/').append(choice), choices.subspan(1), text, variables, cases);
  }
}

}  // namespace

std::vector<Case> read_cases(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::vector<std::pair<std::vector<std::string>, std::string>> written;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("case ")) {
      written.emplace_back(split(line.substr(5), ' '), "");
    } else if (!written.empty()) {
      written.back().second.append(line).append("\n");
    }
  }
  std::vector<Case> cases;
  for (const auto& [words, text] : written) {
    expand(words.front(), std::span(words).subspan(1), text, {}, cases);
  }
  for (Case& each : matrix_cases()) cases.push_back(std::move(each));
  return cases;
}

std::string digest_of(const Words& words) {
  return isa::test::digest_of({{words.begin(), words.end()}});
}

}  // namespace samebrot::machine::test
