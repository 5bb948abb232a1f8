#include "samples.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "isa/each_lane.hpp"

namespace samebrot::isa::test {
namespace {

// The engine's numbers are fixed by the standard, unlike those of its distributions.
using Random = std::mt19937_64;

constexpr unsigned edge_count = 32;

// How the bits of an operand are chosen: as `copies` numbers side by side.
struct Shape {
  unsigned bits;
  /// Zero for an integer.
  unsigned fraction_bits = 0;
  unsigned copies = 1;

  Bits sign() const { return Bits{1} << (bits - 1); }
  Bits bias() const { return low_bits(bits - fraction_bits - 2); }
};

Shape shape_of(const std::string& opcode, Type type) {
  const std::string last = opcode.substr(opcode.rfind('.') + 1);
  const unsigned bits = width(type);
  if (last.starts_with("bf16") && bits >= 16) return {16, 7, bits / 16};
  if (last.starts_with("f16") && bits >= 16) return {16, 10, bits / 16};
  if (last.ends_with("16x2")) return {16, 0, 2};
  if (opcode.starts_with('v') && opcode.find("2.") < opcode.find('.')) return {16, 0, 2};
  if (opcode.starts_with('v') && opcode.find("4.") < opcode.find('.')) return {8, 0, 4};
  if (is_one_of(type, Type::f32, Type::f64)) return {bits, bits == 64 ? 52U : 23U};
  return {bits};
}

Bits edge(Shape shape, std::size_t index, Random& random) {
  if (shape.fraction_bits == 0) {
    const Bits top = shape.sign();
    const Bits half = Bits{1} << shape.bits / 2;
    const Bits all = ~Bits{0};
    const Bits edges[edge_count] = {0,   1,       2,         3,   7,       8,       15,    16,
                                    17,  24,      31,        32,  33,      63,      64,    65,
                                    127, 128,     255,       256, 0x7fff,  0x8000,  half,  half - 1,
                                    all, all - 1, all - 127, top, top - 1, top + 1, ~half, top / 2};
    return edges[index];
  }
  const Bits unit = Bits{1} << shape.fraction_bits;
  const Bits one = shape.bias() * unit;
  const Bits infinity = shape.sign() - unit;
  const Bits signalling = infinity + 1 + random() % (unit / 2 - 1);
  const Bits edges[edge_count / 2] = {0,
                                      1,
                                      unit - 1,
                                      unit,
                                      unit + 1,
                                      one - unit,
                                      one - 2,
                                      one - 1,
                                      one,
                                      one + 1,
                                      one + unit / 2,
                                      one + unit,
                                      infinity - 1,
                                      infinity,
                                      signalling,
                                      signalling + unit / 2};
  return edges[index / 2] | (index % 2 == 0 ? 0 : shape.sign());
}

// Often ends in a run of zeros or ones, which makes for ties and carries.
Bits random_bits(unsigned count, Random& random) {
  const Bits bits = random();
  const Bits choice = random();
  if (choice % 2 == 0) return bits & low_bits(count);
  return ((bits << (choice >> 8) % (count + 1) % 64) + (choice >> 32) % 3 - 1) & low_bits(count);
}

Bits random_number(Shape shape, Random& random) {
  const Bits choice = random() % 16;
  const Bits pick = random();
  if (choice < 2) return edge(shape, pick % edge_count, random);
  if (shape.fraction_bits == 0) {
    if (choice < 6) return pick % (shape.bits + 8);
    if (choice < 10) return pick;
    const Bits value = random_bits(static_cast<unsigned>(pick % shape.bits) + 1, random);
    return choice < 14 ? value : 0 - value;
  }
  // Where the ranges of the integers and of the narrower formats end.
  constexpr int limits[] = {-150, -149, -134, -133, -127, -127, -126, -25, -24, -17,
                            -15,  -14,  -10,  -7,   7,    8,    15,   16,  22,  23,
                            30,   31,   32,   51,   52,   63,   64,   127};
  Bits exponent = pick;
  if (choice < 7) {
    exponent = shape.bias() + pick % 7 - 3;
  } else if (choice < 9) {
    exponent = shape.bias() + pick % (2 * shape.fraction_bits + 4) - shape.fraction_bits - 2;
  } else if (choice < 12) {
    exponent = shape.bias() + limits[pick % std::size(limits)];
  } else if (choice < 14) {
    exponent = pick % 5 - 2;
  }
  return ((exponent << shape.fraction_bits) & (shape.sign() - 1)) | (pick & shape.sign()) |
         random_bits(shape.fraction_bits, random);
}

// Minus the rounded product, which leaves only the last bits of an fma.
template <class Real, class Word>
Bits cancelling(Bits a, Bits b) {
  const Real product =
      std::bit_cast<Real>(static_cast<Word>(a)) * std::bit_cast<Real>(static_cast<Word>(b));
  return std::isnan(product) ? 0 : std::bit_cast<Word>(-product);
}

class Registers {
 public:
  Registers(const Operation& operation, Manner manner) : types_(all_results(operation)) {
    const std::size_t results = types_.size();
    for (const Type type : all_sources(operation)) types_.push_back(type);
    for (std::size_t index = 0; index < types_.size(); ++index) {
      offsets.at(index) = static_cast<std::int32_t>(index * register_size);
      if (manner == Manner::in_place && index >= results && bank(index) == bank(0)) {
        offsets[0] = offsets[index];
      }
    }
  }

  Bank bank(std::size_t operand) const {
    const unsigned bits = width(types_[operand]);
    return bits == 1 ? Bank::predicate : bits == 64 ? Bank::wide : Bank::narrow;
  }

  Bits read(std::size_t operand, unsigned lane) const {
    const std::byte* const place = bytes + offsets[operand];
    if (bank(operand) == Bank::predicate) return read_lane<bool>(place, lane);
    return bank(operand) == Bank::wide ? read_lane<Wide>(place, lane)
                                       : read_lane<Narrow>(place, lane);
  }

  void write(std::size_t operand, unsigned lane, Bits value, Bits junk) {
    std::byte* const place = bytes + offsets[operand];
    value |= junk & ~low_bits(width(types_[operand]));
    if (bank(operand) == Bank::predicate) write_lane<bool>(place, lane, value);
    if (bank(operand) == Bank::narrow) write_lane<Narrow>(place, lane, value);
    if (bank(operand) == Bank::wide) write_lane<Wide>(place, lane, value);
  }

  static constexpr std::size_t register_size = warp_size * sizeof(Wide);
  alignas(64) std::byte bytes[std::tuple_size_v<Offsets> * register_size] = {};
  Offsets offsets{};

 private:
  std::vector<Type> types_;
};

void run_on_some(const Operation& operation, Registers& registers, std::size_t results,
                 Mask active) {
  const Registers before = registers;
  operation.run(registers.bytes, registers.offsets, active, operation.detail);
  for (std::size_t result = 0; result < results; ++result) {
    for (Mask idle = ~active; idle != 0; idle &= idle - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(idle));
      if (registers.read(result, lane) != before.read(result, lane)) {
        throw std::logic_error("an inactive lane changed");
      }
    }
  }
}

std::vector<Type> with_carry(std::vector<Type> types, bool has_carry) {
  if (has_carry) types.push_back(Type::pred);
  return types;
}

}  // namespace

std::vector<RecordedForm> read_forms(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::vector<RecordedForm> forms;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with('#')) continue;
    RecordedForm& form = forms.emplace_back();
    std::istringstream(line) >> form.opcode >> form.results >> form.sources >> form.digest;
  }
  return forms;
}

std::vector<Type> all_results(const Operation& operation) {
  return with_carry(operation.results, operation.writes_carry);
}

std::vector<Type> all_sources(const Operation& operation) {
  return with_carry(operation.sources, operation.reads_carry);
}

Columns make_sources(const std::string& opcode, const Operation& operation, std::size_t count) {
  const std::vector<Type> types = all_sources(operation);
  const std::size_t edge_samples = types.size() == 1 ? edge_count : edge_count * edge_count;
  Columns columns(types.size(), std::vector<Bits>(count));
  Random random(1);
  for (std::size_t operand = 0; operand < types.size(); ++operand) {
    const Shape shape = shape_of(opcode, types[operand]);
    const bool is_fma = operand == 2 && shape.fraction_bits > 10;
    for (std::size_t sample = 0; sample < count; ++sample) {
      const std::size_t edges[] = {sample % edge_count, sample / edge_count, random() % edge_count};
      Bits value = 0;
      for (unsigned copy = 0; copy < shape.copies; ++copy) {
        const Bits number = sample < edge_samples
                                ? edge(shape, edges[std::min<std::size_t>(operand, 2)], random)
                                : random_number(shape, random);
        value |= (number & low_bits(shape.bits)) << copy * shape.bits;
      }
      if (sample >= edge_samples && operand == 1 && sample % 8 == 0) {
        value = columns[0][sample] ^ (random() & (shape.sign() | 3));
      }
      if (sample >= edge_samples && is_fma && sample % 8 == 1) {
        value =
            (shape.bits == 64 ? cancelling<double, Wide>
                              : cancelling<float, Narrow>)(columns[0][sample], columns[1][sample]);
      }
      if (shape.bits == 1) value = random();
      if (operand == 3 && opcode.starts_with("lop3")) value = lop3_table;
      columns[operand][sample] = value & low_bits(width(types[operand]));
    }
  }
  return columns;
}

Columns emulate(const Operation& operation, const Columns& sources, Manner manner) {
  const std::vector<Type> types = all_results(operation);
  const std::size_t count = sources.front().size();
  Columns results(types.size(), std::vector<Bits>(count));
  Registers registers(operation, manner);
  Random random(2);
  for (std::size_t first = 0; first < count; first += warp_size) {
    const Bits junk = random();
    for (std::size_t source = 0; source < sources.size(); ++source) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        registers.write(types.size() + source, lane, sources[source][first + lane],
                        junk >> (lane + source));
      }
    }
    if (manner == Manner::whole) {
      operation.run(registers.bytes, registers.offsets, ~Mask{0}, operation.detail);
    } else {
      const auto active = static_cast<Mask>(random());
      run_on_some(operation, registers, types.size(), active);
      run_on_some(operation, registers, types.size(), ~active);
    }
    for (std::size_t result = 0; result < types.size(); ++result) {
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        results[result][first + lane] =
            registers.read(result, lane) & low_bits(width(types[result]));
      }
    }
  }
  return results;
}

std::string digest_of(const Columns& results) {
  Bits digest = 0;
  for (const std::vector<Bits>& column : results) {
    for (const Bits value : column) {
      digest = (std::rotl(digest, 29) ^ value) * 0x9e37'79b9'7f4a'7c15 + 1;
    }
  }
  return fmt::format("{:012x}", digest >> 16);
}

}  // namespace samebrot::isa::test
