// The cases of the tensor cores, which are too regular to be written out: every type and shape.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "cases.hpp"
#include "isa/float_format.hpp"

namespace samebrot::machine::test {
namespace {

using ptx::Type;

unsigned bits_of(const std::string& type) { return width(ptx::type_named(type)); }

/// Each block has one kind of input.
enum Kind : std::uint8_t {
  even,
  mixed,
  any,
  tiny,
  special,
  zeros,
  huge,
  cancelling,
  underflowing,
  absorbing,
  kinds
};

class Inputs {
 public:
  std::uint64_t element(Type type, unsigned kind, bool is_sum) {
    const std::uint64_t noise = random_();
    if (!is_float(type)) {
      if (!is_sum) return kind == huge ? noise | 0x66 : noise;
      return kind % 2 == 0 ? 0x8000'0000 + noise % 4000 - 2000 : noise;
    }
    const isa::FloatFormat format(type);
    const auto bias = static_cast<int>(format.one() / format.smallest_normal());
    const auto near = [&](int field, int reach) {
      return std::clamp(field + static_cast<int>(below(2 * reach + 1)) - reach, 0, 2 * bias);
    };
    const int field = kind == mixed  ? near(bias, 7)
                      : kind == any  ? near(bias, bias)
                      : kind == tiny ? near(below(4) == 0 && !is_sum ? bias : 1, 2)
                      : kind == absorbing
                          ? near(bias + (below(3) == 0 ? -6 : 7) * (is_sum ? 2 : 1), 0)
                      : kind == huge         ? near(is_sum ? 2 * bias : bias + bias / 2 - 1, 2)
                      : kind == underflowing ? near(is_sum ? 0 : bias / 2 - 4, 6)
                                             : near(bias, kind == cancelling ? 0 : 1);
    std::uint64_t bits =
        static_cast<std::uint64_t>(field) * format.smallest_normal() +
        (kind == cancelling || kind == absorbing ? 0 : noise % format.smallest_normal());
    if (kind == special && below(40) == 0)
      bits = format.infinity() | (below(2) * noise % format.sign());
    if ((kind == zeros && below(8) != 0) || (is_sum && below(4) == 0)) bits = 0;
    bits |= below(2) * format.sign();
    return type == Type::tf32 ? bits << 13U | noise >> 51U : bits;
  }

  void add(Words& words, const std::string& name, unsigned kind, bool is_sum, unsigned count) {
    const Type type = ptx::type_named(name);
    for (const std::size_t end = words.size() + count; words.size() < end;) {
      std::uint64_t packed = 0;
      for (unsigned shift = 0; shift < 32; shift += width(type))
        packed |= (element(type, kind, is_sum) & isa::low_bits(width(type))) << shift;
      words.push_back(static_cast<std::uint32_t>(packed));
      if (width(type) == 64) words.push_back(static_cast<std::uint32_t>(packed >> 32U));
    }
  }

  std::uint32_t metadata(bool of_tf32) {
    std::uint32_t word = 0;
    for (unsigned group = 0; group < 8; ++group)
      word = word << 4U | std::array{4U, 14U, 8U, 9U, 12U, 13U}.at(below(of_tf32 ? 2 : 6));
    return word;
  }

 private:
  std::uint64_t below(int count) { return random_() % static_cast<unsigned>(count); }

  std::mt19937_64 random_{1};
};

struct Types {
  std::string d, a, b, c;
};

/// A block has five parts of `part` bytes each, at %rd0 to %rd4: A, B, C, metadata and D.
Case case_of(const std::string& name, const Types& types, const std::string& body, unsigned part,
             unsigned threads = 32, unsigned blocks = 4 * kinds) {
  Case made{name,
            fmt::format("mad.wide.u32 %rd0, %b, {}, %array;", 5 * part),
            {.grid = {blocks, 1, 1}, .block = {threads, 1, 1}}};
  for (unsigned index = 1; index < 5; ++index)
    made.body += fmt::format("add.u64 %rd{}, %rd0, {};", index, index * part);
  made.body +=
      fmt::format(".reg .b{} %A<8>, %B<8>, %C<128>, %D<8>;", std::max(bits_of(types.d), 32U)) +
      "mad.wide.u32 %rd5, %t, 4, %rd3; ld.u32 %r15, [%rd5];" + body;
  Inputs inputs;
  Words& words = made.setup.initial;
  for (unsigned block = 0; block < blocks; ++block) {
    inputs.add(words, types.a, block % kinds, false, part / 4);
    inputs.add(words, types.b, block % kinds, false, part / 4);
    inputs.add(words, types.c, block % kinds, true, part / 4);
    for (unsigned word = 0; word < part / 4; ++word)
      words.push_back(inputs.metadata(types.a == "tf32"));
    words.resize(words.size() + part / 4);
  }
  return made;
}

struct Registers {
  [[nodiscard]] std::string list() const {
    std::vector<std::string> all;
    all.reserve(count);
    for (unsigned index = 0; index < count; ++index)
      all.push_back(fmt::format("%{}{}", name, index));
    return fmt::format("{{{}}}", fmt::join(all, ", "));
  }

  /// Loads or stores each thread's own run of a part.
  [[nodiscard]] std::string move(bool loads, unsigned part) const {
    std::string text = fmt::format("mad.wide.u32 %rd5, %t, {}, %rd{};", count * bits / 8, part);
    for (unsigned index = 0; index < count; ++index) {
      text += fmt::format(
          fmt::runtime(loads ? "ld.b{0} %{1}{2}, [%rd5+{3}];" : "st.b{0} [%rd5+{3}], %{1}{2};"),
          bits, name, index, index * bits / 8);
    }
    return text;
  }

  char name;
  unsigned count, bits;
};

Registers registers_for(char name, unsigned elements, const std::string& type) {
  const unsigned bits = std::max(bits_of(type), 32U);
  return {name, elements * bits_of(type) / bits / 32, bits};
}

struct Size {
  unsigned m, n, k;

  [[nodiscard]] std::string text() const { return fmt::format("m{}n{}k{}", m, n, k); }
};

Case mma(Size size, const Types& types, const std::string& before = "row.col",
         const std::string& after = "", int selector = -1) {
  const unsigned copies = size.k == 4 && types.a == "f16" ? 4 : 1;
  const bool is_sparse = selector >= 0;
  const Registers a = registers_for('A', copies * size.m * size.k / (is_sparse ? 2 : 1), types.a),
                  b = registers_for('B', copies * size.n * size.k, types.b),
                  c = registers_for('C', copies * size.m * size.n, types.c),
                  d = registers_for('D', copies * size.m * size.n, types.d);
  const std::string opcode =
      fmt::format("mma{}.sync.aligned.{}.{}.{}.{}.{}.{}{}",
                  !is_sparse      ? ""
                  : selector == 0 ? ".sp"
                                  : ".sp::ordered_metadata",
                  size.text(), before, types.d, types.a, types.b, types.c, after);
  return case_of(opcode + (is_sparse ? fmt::format("/{}", selector) : ""), types,
                 a.move(true, 0) + b.move(true, 1) + c.move(true, 2) +
                     fmt::format("{} {}, {}, {}, {}{};", opcode, d.list(), a.list(), b.list(),
                                 c.list(), is_sparse ? fmt::format(", %r15, {}", selector) : "") +
                     d.move(false, 4),
                 2048);
}

void add_mma_cases(std::vector<Case>& cases) {
  const auto add_depths = [&](const Types& types, const std::string& before) {
    const unsigned depth = 256 / bits_of(types.a);
    cases.push_back(mma({16, 8, depth / 2}, types, before));
    cases.push_back(mma({16, 8, depth}, types, before));
    if (types.d == "s32") cases.push_back(mma({8, 8, depth / 2}, types, before));
    if (bits_of(types.a) == 8 && types.d == "f16") return;
    const int narrow = bits_of(types.a) < 16 ? 1 : 0;
    if (narrow == 0 || types.d == "s32") {
      for (const int selector : {0, 3 - 2 * narrow})
        cases.push_back(mma({16, 8, depth}, types, before, "", selector));
    }
    cases.push_back(mma({16, 8, 2 * depth}, types, before, "", 1 - narrow));
  };
  for (const Types& types : {Types{"f32", "f16", "f16", "f32"},
                             {"f16", "f16", "f16", "f16"},
                             {"f32", "bf16", "bf16", "f32"},
                             {"f32", "tf32", "tf32", "f32"},
                             {"f32", "e4m3", "e4m3", "f32"},
                             {"f32", "e5m2", "e4m3", "f32"},
                             {"f32", "e5m2", "e5m2", "f32"},
                             {"f16", "e4m3", "e5m2", "f16"}})
    add_depths(types, "row.col");
  for (const Types& types : {Types{"s32", "s8", "s8", "s32"},
                             {"s32", "u8", "s8", "s32"},
                             {"s32", "s4", "u4", "s32"},
                             {"s32", "s4", "s4", "s32"}}) {
    for (const char* before : {"row.col", "row.col.satfinite"}) add_depths(types, before);
  }
  for (const Size size : {Size{8, 8, 128}, {16, 8, 128}, {16, 8, 256}}) {
    for (const char* rule : {".xor.popc", ".and.popc"})
      cases.push_back(mma(size, {"s32", "b1", "b1", "s32"}, "row.col", rule));
  }
  for (const Size size : {Size{8, 8, 4}, {16, 8, 4}, {16, 8, 8}, {16, 8, 16}}) {
    for (const char* mode : {"row.col", "row.col.rz", "row.col.rm", "row.col.rp"})
      cases.push_back(mma(size, {"f64", "f64", "f64", "f64"}, mode));
  }
  for (const char* layouts : {"row.col", "row.row", "col.row", "col.col"}) {
    for (const auto& [d, c] : {std::pair("f32", "f32"), {"f32", "f16"}, {"f16", "f16"}})
      cases.push_back(mma({8, 8, 4}, {d, "f16", "f16", c}, layouts));
  }
}

// The result's registers are stored as they are too, since programs look into fragments.
Case wmma(Size size, const Types& types, const std::string& layouts, const std::string& rule = "",
          const std::string& end = "") {
  const bool is_half = types.a == "f16";
  const Registers a = registers_for('A', is_half ? 512 : size.m * size.k, types.a),
                  b = registers_for('B', is_half ? 512 : size.n * size.k, types.b),
                  c = registers_for('C', size.m * size.n, types.c),
                  d = registers_for('D', size.m * size.n, types.d);
  const std::string first = layouts.substr(0, 3), second = layouts.substr(4);
  const auto name = [&](const char* deed, const std::string& layout, const std::string& type) {
    return fmt::format("wmma.{}.sync.aligned.{}.{}.{}", deed, layout, size.text(), type);
  };
  const std::string opcode =
      name(("mma" + rule).c_str(), layouts,
           is_half ? types.d + "." + types.c : fmt::format("{0}.{1}.{1}.{0}", types.d, types.a)) +
      end;
  return case_of(
      opcode, types,
      fmt::format(
          "{} {}, [%rd0], {}; {} {}, [%rd1]; {} {}, [%rd2], 32; {} {}, {}, {}, {}; {} [%rd4], {};",
          name("load.a", first, types.a), a.list(), std::max(32U, 256 / bits_of(types.a)),
          name("load.b", second, "global." + types.b), b.list(), name("load.c", first, types.c),
          c.list(), opcode, d.list(), a.list(), b.list(), c.list(),
          name("store.d", second, types.d), d.list()) +
          d.move(false, 3) + "bar.sync 0;" + b.move(false, 0),
      4096, 32, 2 * kinds);
}

void add_wmma_cases(std::vector<Case>& cases) {
  for (const char* layouts : {"row.col", "col.row"}) {
    for (const Size size : {Size{16, 16, 16}, {8, 32, 16}, {32, 8, 16}}) {
      for (const Types& types : {Types{"f32", "f16", "f16", "f32"},
                                 {"f16", "f16", "f16", "f16"},
                                 {"f32", "f16", "f16", "f16"},
                                 {"f16", "f16", "f16", "f32"},
                                 {"f32", "bf16", "bf16", "f32"},
                                 {"s32", "s8", "s8", "s32"}})
        cases.push_back(wmma(size, types, layouts));
      cases.push_back(wmma(size, {"s32", "u8", "u8", "s32"}, layouts, "", ".satfinite"));
    }
    cases.push_back(wmma({16, 16, 8}, {"f32", "tf32", "tf32", "f32"}, layouts));
    cases.push_back(wmma({8, 8, 4}, {"f64", "f64", "f64", "f64"}, layouts));
  }
  cases.push_back(wmma({8, 8, 32}, {"s32", "s4", "s4", "s32"}, "row.col"));
  for (const char* rule : {".xor.popc", ".and.popc"})
    cases.push_back(wmma({8, 8, 128}, {"s32", "b1", "b1", "s32"}, "row.col", rule));
}

struct WarpgroupForm {
  unsigned n = 16, swizzle = 0;
  bool has_a_in_registers = false, is_across = false, is_sparse = false, adds = true,
       negates = false;
  unsigned start = 0, base_offset = 0;
  const char* saturation = "";
};

// All of shared memory holds factors, so any descriptor that stays within it will do.
Case wgmma(const Types& types, const WarpgroupForm& form) {
  const unsigned bits = bits_of(types.a), part = form.n > 64 ? 65536 : 16384,
                 filled = std::min(part, 32768U);
  const Registers a{'A', 4, 32}, d = registers_for('C', 16 * form.n, types.d);
  const std::string opcode =
      fmt::format("wgmma.mma_async{}.sync.aligned.m64n{}k{}{}.{}.{}.{}{}",
                  form.is_sparse ? ".sp" : "", form.n, (form.is_sparse ? 512 : 256) / bits,
                  form.saturation, types.d, types.a, types.b, bits == 1 ? ".and.popc" : "");
  std::string body = ".shared .align 1024 .b8 tiles[" + std::to_string(16384 + filled) +
                     "]; mov.u32 %r0, tiles;"
                     "mad.lo.u32 %r1, %t, 16, %r0; shr.u32 %r0, %r0, 4; cvt.u64.u32 %rd6, %r0;";
  for (unsigned offset = 0; offset < 16384 + filled; offset += 2048) {
    body += fmt::format(
        "mad.wide.u32 %rd5, %t, 16, %rd0; ld.v2.b64 {{%rd7, %rd8}}, [%rd5+{}]; st.shared.v2.b64 "
        "[%r1+{}], {{%rd7, %rd8}};",
        offset < 16384 ? offset : part + offset - 16384, offset);
  }
  const std::uint64_t leading = form.is_across ? 2048 : 256, stride = 1024;
  const std::uint64_t descriptor = form.start / 16 | leading << 12U | stride << 28U |
                                   std::uint64_t{form.base_offset} << 49U |
                                   std::uint64_t{form.swizzle} << 62U;
  const std::string across = form.is_across ? ", 1" : ", 0";
  body +=
      fmt::format("add.u64 %rd6, %rd6, {:#x}; add.u64 %rd7, %rd6, 1024; setp.{}.u32 %p0, %b, 999;",
                  descriptor, form.adds ? "ne" : "eq") +
      a.move(true, 0) + d.move(true, 2) +
      "fence.proxy.async; bar.sync 0; wgmma.fence.sync.aligned;" +
      fmt::format("{} {}, {}, %rd7{}, %p0{}{};", opcode, d.list(),
                  form.has_a_in_registers ? a.list() : "%rd6",
                  !form.is_sparse ? ""
                  : bits < 16     ? ", %r15, 0"
                                  : ", %r15, 1",
                  types.d == "s32" ? ""
                  : form.negates   ? ", -1, 1"
                                   : ", 1, 1",
                  bits != 16                ? ""
                  : form.has_a_in_registers ? across
                                            : across + across) +
      "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" + d.move(false, 4);
  return case_of(
      fmt::format("{}/{}{:d}{:d}{:d}{:d}/{}/{}", opcode, form.swizzle, form.has_a_in_registers,
                  form.is_across, form.adds, form.negates, form.start, form.base_offset),
      types, body, part, 128, form.n == 16 && form.swizzle == 0 ? unsigned{kinds} : 1);
}

void add_wgmma_cases(std::vector<Case>& cases) {
  const Types usual{"f32", "f16", "f16", "f32"}, bytes{"s32", "s8", "u8", "s32"};
  for (const Types& types : {usual,
                             {"f16", "f16", "f16", "f16"},
                             {"f32", "bf16", "bf16", "f32"},
                             {"f32", "tf32", "tf32", "f32"},
                             {"f32", "e4m3", "e4m3", "f32"},
                             {"f32", "e5m2", "e4m3", "f32"},
                             {"f16", "e4m3", "e5m2", "f16"},
                             bytes}) {
    cases.push_back(wgmma(types, {}));
    cases.push_back(wgmma(types, {.has_a_in_registers = true, .adds = false, .negates = true}));
    cases.push_back(wgmma(types, {.is_sparse = true}));
  }
  cases.push_back(wgmma(bytes, {.saturation = ".satfinite"}));
  cases.push_back(wgmma({"s32", "b1", "b1", "s32"}, {}));
  for (const unsigned swizzle : {0, 1, 2, 3}) {
    for (const bool is_across : {false, true}) {
      cases.push_back(wgmma(usual, {.n = 56, .swizzle = swizzle, .is_across = is_across}));
      cases.push_back(wgmma(usual, {.n = 24,
                                    .swizzle = swizzle,
                                    .has_a_in_registers = true,
                                    .is_across = is_across,
                                    .is_sparse = true}));
      cases.push_back(wgmma(
          usual,
          {.n = 8, .swizzle = swizzle, .is_across = is_across, .start = 384, .base_offset = 3}));
    }
    cases.push_back(
        wgmma(bytes, {.n = 32, .swizzle = swizzle, .start = swizzle == 3 ? 128U : 32U}));
  }
  cases.push_back(wgmma(usual, {.n = 256, .swizzle = 1, .start = 96}));
  cases.push_back(wgmma(usual, {.n = 256, .swizzle = 1, .is_across = true}));
}

}  // namespace

std::vector<Case> matrix_cases() {
  std::vector<Case> cases;
  add_mma_cases(cases);
  add_wmma_cases(cases);
  add_wgmma_cases(cases);
  return cases;
}

}  // namespace samebrot::machine::test
