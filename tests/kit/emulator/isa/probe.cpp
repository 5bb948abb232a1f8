#include "probe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace samebrot::isa::test {
namespace {

constexpr auto module_text = R"(.version 8.1
.target sm_90
.address_size 64
.visible .entry probe(.param .u64 columns, .param .u64 column_bytes) {{
.reg .b32 block, size, thread, flag;
.reg .b64 place, step;
ld.param.u64 place, [columns];
ld.param.u64 step, [column_bytes];
mov.u32 block, %ctaid.x;
mov.u32 size, %ntid.x;
mov.u32 thread, %tid.x;
mad.lo.u32 thread, block, size, thread;
mad.wide.u32 place, thread, 8, place;
{}ret;
}}
)";

std::string instruction(const RecordedForm& form, const Operation& operation) {
  std::vector<std::string> results, sources;
  for (unsigned index = 0; index < form.results; ++index)
    results.push_back(fmt::format("d{}", index));
  for (unsigned index = 0; index < form.sources; ++index)
    sources.push_back(fmt::format("a{}", index));
  if (form.opcode.starts_with("lop3")) sources.back() = std::to_string(lop3_table);

  const bool is_move = form.opcode.starts_with("mov");
  const auto list = [&](const std::vector<std::string>& names, const char* separator) {
    return is_move && names.size() > 1 ? fmt::format("{{{}}}", fmt::join(names, ", "))
                                       : fmt::format("{}", fmt::join(names, separator));
  };
  std::string text =
      fmt::format("{} {}, {};\n", form.opcode, list(results, "|"), list(sources, ", "));
  if (operation.reads_carry) {
    text = fmt::format("selp.u32 flag, 1, 0, a{};\nadd.cc.u32 flag, flag, -1;\n{}", form.sources,
                       text);
  }
  if (operation.writes_carry) text += "addc.u32 flag, 0, 0;\nsetp.ne.u32 d1, flag, 0;\n";
  return text;
}

std::string declaration(ptx::Type type, char letter, std::size_t index) {
  return fmt::format(".reg .{} {}{};\n",
                     width(type) == 1 ? "pred" : fmt::format("b{}", width(type)), letter, index);
}

}  // namespace

std::string probe_ptx(const RecordedForm& form, const Operation& operation) {
  const std::vector<ptx::Type> results = all_results(operation);
  const std::vector<ptx::Type> sources = all_sources(operation);
  std::string before = ".reg .b64 column;\n";
  std::string after;
  const auto seek = [](std::size_t column) {
    return fmt::format("mad.lo.u64 column, step, {}, place;\n", column);
  };
  for (std::size_t index = 0; index < sources.size(); ++index) {
    before += declaration(sources[index], 'a', index) + seek(results.size() + index);
    before += width(sources[index]) == 1
                  ? fmt::format("ld.b32 flag, [column];\nsetp.ne.u32 a{}, flag, 0;\n", index)
                  : fmt::format("ld.b{} a{}, [column];\n", width(sources[index]), index);
  }
  for (std::size_t index = 0; index < results.size(); ++index) {
    before += declaration(results[index], 'd', index);
    after += seek(index);
    after += width(results[index]) == 1
                 ? fmt::format("selp.u32 flag, 1, 0, d{};\nst.b32 [column], flag;\n", index)
                 : fmt::format("st.b{} [column], d{};\n", width(results[index]), index);
  }
  return fmt::format(module_text, before + instruction(form, operation) + after);
}

}  // namespace samebrot::isa::test
