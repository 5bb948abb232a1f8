#include "random_program.hpp"

#include <fmt/format.h>

#include <map>
#include <random>
#include <string_view>

namespace samebrot::compiler::test {
namespace {

constexpr unsigned data_bytes = 16384, shared_bytes = 4096;

// A capital stands for a result, and a small letter for a source: of 32 bits (w), of 64 bits (d) or
// a truth (p). k is a literal, and n is one below 8.
// clang-format off
constexpr std::string_view in_step[] = {
    "mov.u32 $W, %tid.x", "mov.u32 $W, %tid.y", "mov.u32 $W, %tid.z", "mov.u32 $W, %ctaid.x",
    "mov.u32 $W, %laneid", "mov.u32 $W, %ntid.x", "mov.u32 $W, $k", "mov.u32 $W, $w",
    "add.s32 $W, $w, $w", "add.s32 $W, $w, $k", "sub.s32 $W, $w, $w", "neg.s32 $W, $w",
    "not.b32 $W, $w", "mul.lo.s32 $W, $w, $n", "mad.lo.s32 $W, $w, $k, $w", "mad.lo.s32 $W, $w, $w, $w",
    "shl.b32 $W, $w, $n", "shr.u32 $W, $w, $n", "shr.s32 $W, $w, $n", "shr.s32 $W, $w, $k",
    "and.b32 $W, $w, $k", "or.b32 $W, $w, $n", "xor.b32 $W, $w, $n", "div.u32 $W, $w, $k",
    "div.s32 $W, $w, $w", "rem.u32 $W, $w, $w", "rem.s32 $W, $w, $k", "min.s32 $W, $w, $k",
    "max.u32 $W, $w, $w", "selp.b32 $W, $w, $w, $p", "mul.wide.s32 $D, $w, $k",
    "mul.wide.u32 $D, $w, $k", "mad.wide.s32 $D, $w, $n, $d", "cvt.s64.s32 $D, $w",
    "cvt.u64.u32 $D, $w", "cvt.u32.u64 $W, $d", "add.s64 $D, $d, $d", "shl.b64 $D, $d, $k",
    "shr.s64 $D, $d, $k", "shr.u64 $D, $d, $n", "and.b64 $D, $d, $k", "and.b64 $D, $d, 0xFFFFFFFF",
    "setp.lt.s32 $P, $w, $k", "setp.lt.u32 $P, $w, $w", "setp.ne.s32 $P, $w, $n",
    "setp.ge.s64 $P, $d, $d", "and.pred $P, $p, $p", "xor.pred $P, $p, $p", "not.pred $P, $p"};
constexpr std::string_view others[] = {
    "cvt.rn.f32.s32 $W, $w", "fma.rn.f32 $W, $w, $w, $w", "add.rn.ftz.f32 $W, $w, $w",
    "min.f32 $W, $w, $w", "fma.rm.f32 $W, $w, $w, $w", "ex2.approx.f32 $W, $w",
    "cvt.rzi.s32.f32 $W, $w", "cvt.rn.f64.s32 $D, $w", "mul.rn.f64 $D, $d, $d",
    "fma.rn.f64 $D, $d, $d, $d", "sqrt.rn.f64 $D, $d", "max.f64 $D, $d, $d", "cvt.rn.f32.f64 $W, $d",
    "setp.gtu.f64 $P, $d, $d", "testp.finite.f32 $P, $w", "mul.hi.u64 $D, $d, $d", "brev.b32 $W, $w",
    "mov.b64 {$W, $W}, $d", "mov.b64 $D, {$w, $w}", "activemask.b32 $W",
    "shfl.sync.bfly.b32 $W, $w, $n, 31, -1", "vote.sync.any.pred $P, $p, -1",
    "atom.global.add.u32 $W, [%array+8], $w", "ld.volatile.global.u32 $W, [%array+8]",
    "st.local.u32 [room+4], $w", "ld.local.u32 $W, [room+4]"};
constexpr std::int64_t literals[] = {0, 1, 2, 3, 4, 5, 15, 16, 17, 31, 32, 33, 40, 63, 64, 100, 255,
    1020, 1023, -1, -2, -4, -16, -32, -64, 0x7fff'fff0, -0x7fff'fff0, 0x4000'0000};
constexpr machine::Extent blocks[] = {{64, 1, 1}, {128, 1, 1}, {45, 1, 1}, {32, 2, 2}, {16, 4, 1},
    {16, 3, 1}, {8, 3, 3}, {12, 5, 1}};
// clang-format on

class Author {
 public:
  explicit Author(std::mt19937& random) : random_(random) {}

  unsigned below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  const auto& one_of(const auto& all) { return all[below(std::size(all))]; }

  /// It leaves a hash of its values in %sum.
  std::string routine(unsigned statements, bool may_call) {
    may_call_ = may_call;
    text_ =
        ".reg .b32 %w<999>, %sum, %x; .reg .b64 %d<999>, %at; .reg .pred %q<999>, %go;\n"
        ".local .align 4 .b8 room[8]; mov.u32 %sum, 0;\n";
    for (const char* start : {"mov.u32 $W, %tid.x", "mov.u32 $W, %ctaid.x", "mov.u32 $W, %tid.y",
                              "cvt.u64.u32 $D, $w", "setp.lt.u32 $P, $w, 9"})
      add(start, true);
    if (may_call && below(4) != 0) {
      for (unsigned part = 0; part < shared_bytes; part += 128)
        add(
            fmt::format("mov.u32 %x, %laneid; shl.b32 %x, %x, 2; mov.u32 %w998, tile; add.u32 %x, "
                        "%x, %w998; st.shared.u32 [%x+{}], %x",
                        part));
      add("bar.sync 0");
    }
    scope(statements, 0);
    for (const std::string& label : open_labels_) text_ += label + ":\n";
    return text_;
  }

 private:
  static std::string name_of(char kind, unsigned number) {
    return fmt::format("%{}{}", kind == 'p' ? 'q' : kind, number);
  }

  void add(std::string_view pattern, bool is_fresh = false) {
    std::string line;
    std::vector<std::pair<char, std::string>> made;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const char letter = pattern[at] == '$' ? pattern[++at] : '\0';
      const auto kind = static_cast<char>(letter | ' ');
      if (letter == '\0') {
        line += pattern[at];
      } else if (kind == 'k' || kind == 'n') {
        line += std::to_string(kind == 'n' ? below(8) : one_of(literals));
      } else if (letter == kind || (!is_fresh && below(4) == 0)) {
        const std::vector<std::string>& known = known_[kind];
        line += below(2) == 0 ? known.back() : one_of(known);
      } else {
        line += made.emplace_back(kind, name_of(kind, names_++)).second;
      }
    }
    for (const auto& [kind, name] : made) known_[kind].push_back(name);
    text_ += fmt::format(".loc 1 {} 0\n{};\n", ++lines_, line);
  }

  std::string guard() { return below(8) != 0 ? "" : below(2) == 0 ? "@$p " : "@!$p "; }
  std::string new_label() { return fmt::format("L{}", names_++); }

  void access() {
    constexpr std::pair<std::string_view, unsigned> types[] = {
        {"u32", 4}, {"u32", 4},    {"s8", 1},      {"u16", 2},
        {"u64", 8}, {"v2.u32", 8}, {"v4.u32", 16}, {"v2.u64", 16}};
    const auto [type, size] = one_of(types);
    const bool is_shared = below(3) == 0, is_generic = below(5) == 0, loads = below(3) != 0;
    const unsigned stride = size * (below(6) == 0 ? 3 : 1),
                   last = (is_shared ? shared_bytes : data_bytes) / stride / 2 - 1;
    const unsigned how = below(80);
    add(how == 0 ? "mov.u32 %x, $w"
                 : fmt::format(how % 2 == 0 ? fmt::runtime("rem.u32 $W, $w, {}")
                                            : fmt::runtime("min.u32 $W, $w, {}"),
                               last),
        true);
    const std::string index = how == 0 ? "%x" : known_['w'].back();
    if (is_shared && !is_generic) {
      add("mov.u32 $W, tile", true);
      add(fmt::format("mad.lo.u32 $W, {}, {}, {}", index, stride, known_['w'].back()), true);
    } else {
      add(is_shared ? "cvta.shared.u64 $D, tile" : "mov.u64 $D, %array", true);
      add(fmt::format("mad.wide.u32 $D, {}, {}, {}", index, stride, known_['d'].back()), true);
    }
    std::vector<std::string>& addresses = known_[is_shared && !is_generic ? 'w' : 'd'];
    const std::string address = addresses.back(), space = is_generic  ? ""
                                                          : is_shared ? ".shared"
                                                                      : ".global";
    addresses.resize(addresses.size() - 2);
    const std::string one = type.ends_with("64") ? (loads ? "$D" : "$d") : (loads ? "$W" : "$w");
    const std::string values = type.starts_with("v2")   ? fmt::format("{{{0}, {0}}}", one)
                               : type.starts_with("v4") ? fmt::format("{{{0}, {0}, {0}, {0}}}", one)
                                                        : one;
    for (unsigned left = 1 + below(3); left != 0; --left) {
      const std::string place =
          fmt::format("[{}+{}]", address, size * below(40) + (below(300) == 0 ? 1 : 0));
      add(guard() + (loads ? fmt::format("ld{}.{} {}, {}", space, type, values, place)
                           : fmt::format("st{}.{} {}, {}", space, type, place, values)));
    }
  }

  void choice(unsigned depth) {
    const std::string other = new_label(), end = new_label();
    add("@$p bra " + other);
    scope(below(6), depth + 1);
    if (below(2) == 0) add("bra " + end);
    text_ += other + ":\n";
    scope(below(4), depth + 1);
    text_ += end + ":\n";
  }

  void loop(unsigned depth) {
    const std::string head = new_label();
    add("and.b32 $W, $w, 3", true);
    const std::string left = known_['w'].back();
    known_['w'].pop_back();
    text_ += head + ":\n";
    scope(1 + below(6), depth + 1);
    add(fmt::format("sub.s32 {0}, {0}, 1; setp.ge.s32 %go, {0}, 0; @%go bra {1}", left, head));
  }

  void call() {
    add("{ .param .b64 a; .param .b32 b; st.param.b64 [a], %array; call (b), helper, (a); "
        "ld.param.b32 $W, [b]; }\nmov.u32 %x, 0");
  }

  void statement(unsigned depth) {
    const unsigned kind = below(100);
    if (kind < 48) return add(guard() + std::string(one_of(in_step)));
    if (kind < 62) return add(guard() + std::string(one_of(others)));
    if (kind < 78) return access();
    if (kind < 85 && depth < 3) return choice(depth);
    if (kind < 90 && depth < 3) return loop(depth);
    if (kind < 93) return add("bar.sync 0");
    if (kind < 95 && may_call_) return call();
    if (kind == 95) return add("setp.eq.u32 %go, $w, $n; @%go exit");
    if (kind == 96 || open_labels_.empty())
      return add("@$p bra " + open_labels_.emplace_back(new_label()));
    text_ += open_labels_.back() + ":\n";
    open_labels_.pop_back();
  }

  void scope(unsigned statements, unsigned depth) {
    const auto outer = known_;
    for (; statements != 0; --statements) statement(depth);
    for (const auto& [kind, names] : known_) {
      for (std::size_t index = depth == 0 ? 0 : outer.at(kind).size(); index < names.size();
           ++index) {
        if (below(3) == 0) continue;
        const char* fold = kind == 'w' ? "mov.b32 %x, {}"
                           : kind == 'p'
                               ? "selp.b32 %x, 1, 2, {}"
                               : "shr.u64 %at, {0}, 29; add.u64 %at, %at, {0}; cvt.u32.u64 %x, %at";
        add(fmt::format(fmt::runtime(fold), names[index]) + "; mad.lo.u32 %sum, %sum, 31, %x");
      }
    }
    known_ = outer;
  }

  std::mt19937& random_;
  std::string text_;
  std::map<char, std::vector<std::string>> known_;
  std::vector<std::string> open_labels_;
  unsigned names_ = 0, lines_ = 0;
  bool may_call_ = false;
};

}  // namespace

RandomKernel random_kernel(std::uint32_t seed) {
  std::mt19937 random(seed);
  Author author(random);
  RandomKernel kernel{author.routine(8 + author.below(30), true),
                      {.grid{5, 1, 1}, .block = author.one_of(blocks)}};
  kernel.body += fmt::format(R"(
    mov.u32 %r0, %tid.z; mov.u32 %r1, %tid.y;
    mad.lo.u32 %r0, %b, 3, %r0; mad.lo.u32 %r0, %r0, 5, %r1; mad.lo.u32 %r0, %r0, 128, %t;
    mad.wide.u32 %own, %r0, 4, %array; st.global.u32 [%own+{}], %sum;)",
                             data_bytes);
  kernel.setup.declarations = fmt::format(R"(.file 1 "random.cu"
    .shared .align 16 .b8 tile[{}];
    .func (.param .b32 result) helper(.param .b64 given) {{
    .reg .b64 %array; ld.param.b64 %array, [given];
    {} st.param.b32 [result], %sum; ret; }})",
                                          shared_bytes, Author(random).routine(6, false));
  kernel.setup.initial.resize(data_bytes / 4 + 5 * 3 * 5 * 128);
  for (std::uint32_t& word : kernel.setup.initial)
    word = static_cast<std::uint32_t>(random()) >> author.below(32);
  return kernel;
}

}  // namespace samebrot::compiler::test
