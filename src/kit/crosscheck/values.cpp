#include "crosscheck/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "ptx/line_table.hpp"
#include "ptx/opcode.hpp"
#include "ptx/symbol.hpp"
#include "support/text.hpp"
#include "trace/pointers.hpp"

namespace samebrot::crosscheck {
namespace {

namespace file = trace::file;
using trace::ByteSet;

// A buffer that a launch did not write is after it as it was before.
trace::MappedFile open_saved(const Launch& launch, trace::Key key, const char* moment) {
  const std::filesystem::path path = launch.run->folder / file::of(key, moment);
  return trace::MappedFile(exists(path) ? path : launch.run->folder / file::of(key, file::before));
}

ByteSet touched(const Launch& launch, trace::Key key, const char* how) {
  return ByteSet::load(launch.run->folder / file::of(key, how));
}

struct Addresses {
  explicit Addresses(const Launch& launch)
      : pointers(launch.run->folder / file::pointers),
        buffers(launch.run->folder / file::buffers) {}

  /// If there is a pointer, how far into a buffer it points; 0 for one to anything else.
  [[nodiscard]] std::optional<std::uint64_t> target_at(std::span<const std::byte> bytes,
                                                       std::uint64_t offset) const {
    if (!trace::pointer_at(bytes, offset, pointers.as<trace::AddressRange>())) return std::nullopt;
    return trace::pointer_at(bytes, offset, buffers.as<trace::AddressRange>()).value_or(0);
  }

  trace::MappedFile pointers, buffers;
};

template <class Counts>
std::optional<Difference> find_difference(const Launch& a, const Launch& b, trace::Key key,
                                          const char* moment, const Counts& counts) {
  const trace::MappedFile in_a = open_saved(a, key, moment), in_b = open_saved(b, key, moment);
  const Addresses of_a(a), of_b(b);
  const std::uint64_t size = std::min(in_a.bytes().size(), in_b.bytes().size());
  std::optional<Difference> found;
  for (std::uint64_t start = 0; start < size; start += ByteSet::chunk_bytes) {
    const std::uint64_t end = std::min(start + ByteSet::chunk_bytes, size);
    if (std::memcmp(&in_a.bytes()[start], &in_b.bytes()[start], end - start) == 0) continue;
    const ByteSet::Chunk counted = counts(start / ByteSet::chunk_bytes);
    for (std::uint64_t at = start; at < end; ++at) {
      if (in_a.bytes()[at] == in_b.bytes()[at] || !counted[at - start]) continue;
      const auto target = of_a.target_at(in_a.bytes(), at);
      if (target && target == of_b.target_at(in_b.bytes(), at)) continue;
      if (!found) found = Difference{key, moment, {}, at};
      found->bytes.add(at, 1);
    }
  }
  return found;
}

ByteSet::Chunk chunk_of(const ByteSet& set, std::uint64_t number) {
  const auto entry = set.chunks().find(number);
  return entry == set.chunks().end() ? ByteSet::Chunk() : entry->second;
}

// Arguments first, in their order.
std::vector<trace::Key> keys_of(const Launch& launch) {
  std::vector<trace::Key> keys;
  keys.reserve(launch.run->names.size());
  for (const auto& [key, name] : launch.run->names) keys.push_back(key);
  std::ranges::sort(keys, {}, [&](trace::Key key) {
    const std::string& name = launch.run->names.at(key);
    return std::pair(!name.starts_with("argument"), name);
  });
  return keys;
}

struct ValueType {
  std::string_view name;
  unsigned size;
  enum : std::uint8_t { floating, with_sign, without_sign, bits } kind;
};

constexpr ValueType float_type{"float", 4, ValueType::floating},
    double_type{"double", 8, ValueType::floating}, int_type{"int", 4, ValueType::with_sign},
    long_type{"long long", 8, ValueType::with_sign}, short_type{"short", 2, ValueType::with_sign},
    byte_type{"unsigned char", 1, ValueType::without_sign};
constexpr ValueType known_types[] = {float_type,
                                     double_type,
                                     int_type,
                                     long_type,
                                     short_type,
                                     byte_type,
                                     {"long", 8, ValueType::with_sign},
                                     {"char", 1, ValueType::with_sign},
                                     {"bool", 1, ValueType::without_sign},
                                     {"unsigned short", 2, ValueType::without_sign},
                                     {"unsigned int", 4, ValueType::without_sign},
                                     {"unsigned long", 8, ValueType::without_sign},
                                     {"unsigned long long", 8, ValueType::without_sign},
                                     {"__half", 2, ValueType::bits},
                                     {"__nv_bfloat16", 2, ValueType::bits}};

// The type of a kernel's parameter, or of what it points to.
std::optional<ValueType> declared_type(const Launch& launch, std::size_t argument) {
  const std::string signature = ptx::demangle(ptx::without_file_mark(launch.symbol())).value_or("");
  std::vector<std::string> backwards;
  int depth = 0;
  for (auto at = signature.rbegin(); at != signature.rend() && (depth != 0 || backwards.empty());
       ++at) {
    depth += *at == ')' || *at == '>' ? 1 : *at == '(' || *at == '<' ? -1 : 0;
    if (backwards.empty() || (depth == 1 && *at == ',')) {
      backwards.emplace_back();
    } else if (depth != 0) {
      backwards.back().insert(0, 1, *at);
    }
  }
  if (argument == 0 || argument > backwards.size()) return std::nullopt;
  std::string_view name = trim(backwards[backwards.size() - argument]);
  name = name.substr(0, std::min(name.find('*'), name.find(" const")));
  // As in float3.
  if (name.size() > 1 && name.back() >= '2' && name.back() <= '4') name.remove_suffix(1);
  const auto* type = std::ranges::find(known_types, name, &ValueType::name);
  return type == std::end(known_types) ? std::nullopt : std::optional(*type);
}

std::uint64_t value_at(std::span<const std::byte> bytes, std::uint64_t offset, unsigned size) {
  std::uint64_t value = 0;
  offset -= offset % size;
  std::memcpy(&value, &bytes[offset], std::min<std::size_t>(size, bytes.size() - offset));
  return value;
}

double as_number(std::uint64_t bits, unsigned size) {
  return size == 8 ? std::bit_cast<double>(bits)
                   : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

// Within a struct, only the store and the bits themselves tell.
ValueType guess_type(const Difference& difference, std::span<const std::byte> bytes,
                     ptx::Type stored) {
  if (stored == ptx::Type::f32) return float_type;
  if (stored == ptx::Type::f64) return double_type;
  if (width(stored) == 8) return byte_type;
  if (width(stored) == 16) return short_type;
  const auto looks_like = [&](const ValueType& type) {
    constexpr std::uint64_t sample = 1024;
    for (std::uint64_t at = difference.first;
         at < std::min<std::uint64_t>(difference.first + sample, bytes.size()); ++at) {
      const double size = std::abs(as_number(value_at(bytes, at, type.size), type.size));
      if (difference.bytes.has_any(at, 1) && size != 0 && !(size > 1e-20 && size < 1e20))
        return false;
    }
    return true;
  };
  const bool wide = width(stored) == 64;
  if (wide && looks_like(double_type)) return double_type;
  if (looks_like(float_type)) return float_type;
  if ((width(stored) != 32 || is_pair(stored)) && looks_like(double_type)) return double_type;
  return wide ? long_type : int_type;
}

std::string value_text(std::uint64_t bits, const ValueType& type) {
  const unsigned unused = 64 - 8 * type.size;
  if (type.kind == ValueType::with_sign)
    return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
  if (type.kind == ValueType::without_sign) return std::to_string(bits);
  if (type.kind == ValueType::bits) return fmt::format("{:#06x}", bits);
  const double number = as_number(bits, type.size);
  if (std::isnan(number)) return fmt::format("NaN ({:#x})", bits);
  return type.size == 8 ? fmt::format("{}", number) : fmt::format("{}", static_cast<float>(number));
}

}  // namespace

std::optional<Difference> other_output(const Launch& a, const Launch& b) {
  for (const trace::Key key : keys_of(a)) {
    const ByteSet by_a = touched(a, key, file::written), by_b = touched(b, key, file::written);
    if (by_a.chunks().empty() && by_b.chunks().empty()) continue;
    const auto counts = [&](std::uint64_t chunk) {
      return chunk_of(by_a, chunk) | chunk_of(by_b, chunk);
    };
    if (auto found = find_difference(a, b, key, file::after, counts)) return found;
  }
  return std::nullopt;
}

std::optional<Difference> other_input(const Launch& a, const Launch& b, bool emulated) {
  // A struct among the parameters comes last, since its padding is the likeliest thing to differ.
  const auto in_parameters = [&](bool scalars) {
    ByteSet chosen;
    const trace::MappedFile layout(a.run->folder / file::parameters);
    for (std::size_t index = 0; index < layout.as<trace::Parameter>().size(); ++index) {
      const auto [offset, size] = layout.as<trace::Parameter>()[index];
      if (!scalars || (size <= 8 && declared_type(a, index + 1))) chosen.add(offset, size);
    }
    return find_difference(a, b, trace::parameters_key, file::before,
                           [&](std::uint64_t chunk) { return chunk_of(chosen, chunk); });
  };
  if (auto found = in_parameters(true)) return found;
  for (const trace::Key key : keys_of(a)) {
    const ByteSet by_a = touched(a, key, file::read), by_b = touched(b, key, file::read);
    const auto counts = [&](std::uint64_t chunk) {
      return emulated ? chunk_of(by_a, chunk) & chunk_of(by_b, chunk) : ~ByteSet::Chunk();
    };
    if (auto found = find_difference(a, b, key, file::before, counts)) return found;
  }
  return in_parameters(false);
}

Element describe(const Difference& difference, const Launch& a, const Launch& b,
                 const std::string& opcode) {
  const trace::MappedFile in_a = open_saved(a, difference.key, difference.moment);
  const trace::MappedFile in_b = open_saved(b, difference.key, difference.moment);
  Element element;
  trace::Parameter range{0, in_a.bytes().size()};
  std::size_t argument = 0;
  if (difference.key == trace::parameters_key) {
    const trace::MappedFile layout(a.run->folder / file::parameters);
    for (const trace::Parameter& parameter : layout.as<trace::Parameter>()) {
      if (parameter.offset > difference.first) break;
      range = parameter;
      ++argument;
    }
    element.buffer = "argument " + std::to_string(argument);
  } else {
    element.buffer = a.run->names.at(difference.key);
    if (element.buffer.starts_with("argument ")) {
      argument = ptx::parse_number(element.buffer.substr(element.buffer.find(' ') + 1)).value_or(0);
      element.buffer = "the buffer at " + element.buffer;
    }
  }

  const ValueType type =
      declared_type(a, argument)
          .value_or(guess_type(difference, in_a.bytes(), ptx::opcode_of(opcode).type()));
  element.type = type.name;
  element.index = (difference.first - range.offset) / type.size;
  element.count = (range.size + type.size - 1) / type.size;
  for (const auto& [number, chunk] : difference.bytes.chunks()) {
    for (std::uint64_t at = 0; at < ByteSet::chunk_bytes; at += type.size) {
      bool differs = false;
      for (unsigned byte = 0; byte < type.size; ++byte) differs = differs || chunk[at + byte];
      if (differs && number * ByteSet::chunk_bytes + at - range.offset < range.size)
        ++element.differing;
    }
  }
  const std::uint64_t from_a = value_at(in_a.bytes(), difference.first, type.size);
  const std::uint64_t from_b = value_at(in_b.bytes(), difference.first, type.size);
  element.a = value_text(from_a, type);
  element.b = value_text(from_b, type);
  if (type.kind == ValueType::floating && (from_a ^ from_b) >> (8 * type.size - 1) == 0 &&
      std::isfinite(as_number(from_a, type.size) - as_number(from_b, type.size))) {
    element.ulps = std::max(from_a, from_b) - std::min(from_a, from_b);
  }
  return element;
}

std::string to_text(const Element& element, const char* from_a, const char* from_b) {
  const bool is_alone = element.count == 1;
  std::string text =
      is_alone ? fmt::format("{} ({})", element.buffer, element.type)
               : fmt::format("{} [{}] of {}", element.type, element.index, element.buffer);
  text += fmt::format(" is {} {} and {} {}", element.a, from_a, element.b, from_b);
  constexpr std::uint64_t most_telling_ulps = 9999;
  if (element.ulps && *element.ulps <= most_telling_ulps)
    text += fmt::format(" ({} ulp)", *element.ulps);
  if (!is_alone) text += fmt::format("; {} of {} values differ", element.differing, element.count);
  return text;
}

}  // namespace samebrot::crosscheck
