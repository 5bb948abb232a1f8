// The attributes are those that ptxas 12 and 13 write, and that cuobjdump -elf lists.
#include "binary/cubin.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "binary/bytes.hpp"
#include "binary/call_frames.hpp"

namespace samebrot::fatbin {
namespace {

struct ElfHeader {
  std::array<char, 8> magic;
  std::uint8_t abi_version;
  std::array<char, 31> unused;
  std::uint64_t sections_offset;
  std::uint32_t flags;
  std::uint16_t header_size, segment_size, segments, section_size, sections, names_section;
};

struct Section {
  std::uint32_t name, type;
  std::uint64_t flags, address, offset, size;
  std::uint32_t link, info;
  std::uint64_t alignment, entry_size;
};

struct Symbol {
  std::uint32_t name;
  std::uint8_t info, other;
  std::uint16_t section;
  std::uint64_t value, size;
};

struct Relocation {
  std::uint64_t offset;
  std::uint32_t type, symbol;
};

struct Attribute {
  std::uint8_t format, name;
  /// The size of the bytes that follow, if the format has any.
  std::uint16_t value;
};
static_assert(sizeof(ElfHeader) == 64 && sizeof(Section) == 64 && sizeof(Symbol) == 24);

constexpr std::uint32_t symbol_table = 2, function_type = 2, large_index = 0xFFFF;
constexpr std::uint8_t format_with_bytes = 4, last_abi_without_notes = 7;
constexpr std::uint8_t kernel_flag = 0x10;
constexpr std::uint8_t frame_attribute = 0x11, stack_attribute = 0x12, registers_attribute = 0x2F,
                       barriers_attribute = 0x4C;
constexpr std::uint32_t unbounded_stack = UINT32_MAX;

template <class Visit>
void for_each_attribute(Bytes rest, const Visit& visit) {
  while (!rest.empty()) {
    const auto attribute = take<Attribute>(rest);
    visit(attribute, take(rest, attribute.format == format_with_bytes ? attribute.value : 0));
  }
}

class Reader {
 public:
  explicit Reader(Bytes elf) : elf_(elf), header_(load<ElfHeader>(elf)) {
    if (!text_of(slice(elf, 0, header_.magic.size())).starts_with("\177ELF\2\1")) {
      throw InputError("damaged fatbin: its machine code is not an ELF file of 64 bits");
    }
    // The first section holds a count or an index that is too large for the header.
    const auto first = load<Section>(elf, header_.sections_offset);
    const std::uint64_t count = header_.sections != 0 ? header_.sections : first.size;
    names_ = section(header_.names_section != large_index ? header_.names_section : first.link);
    for (std::uint64_t index = 0; index < count; ++index) {
      const Section next = section(index);
      sections_.emplace(name_at(names_, next.name), next);
      if (next.type == symbol_table) symbols_ = next;
    }
    symbol_names_ = section(symbols_.link);
  }

  Cubin read() {
    cubin_.source_architecture = source_architecture();
    read_tool_note();
    read_frames();
    for_each_attribute(bytes_of(".nv.info"), [&](Attribute attribute, Bytes bytes) {
      if (attribute.name != registers_attribute && attribute.name != stack_attribute &&
          attribute.name != frame_attribute) {
        return;
      }
      const auto [index, value] = load<std::array<std::uint32_t, 2>>(bytes);
      Usage& usage = usage_of(name_at(symbol_names_, symbol(index).name));
      if (attribute.name == registers_attribute) {
        usage.registers = std::max(usage.registers, value);
      } else if (attribute.name == stack_attribute) {
        usage.stack_bytes = value == unbounded_stack ? 0 : value;
      } else if ((symbol(index).other & kernel_flag) != 0) {
        // The call frames leave out that of a kernel that calls nothing.
        usage.frame_bytes = value;
      }
    });
    for (const auto& [name, of_function] : sections_) read_section(name, of_function);
    return std::move(cubin_);
  }

 private:
  [[nodiscard]] Section section(std::uint64_t index) const {
    return load<Section>(elf_.subspan(header_.sections_offset), index * sizeof(Section));
  }
  [[nodiscard]] Symbol symbol(std::uint64_t index) const {
    return load<Symbol>(bytes_of(symbols_), index * sizeof(Symbol));
  }
  [[nodiscard]] Bytes bytes_of(const Section& part) const {
    return slice(elf_, part.offset, part.size);
  }
  [[nodiscard]] Bytes bytes_of(std::string_view name) const {
    const auto found = sections_.find(name);
    return found == sections_.end() ? Bytes{} : bytes_of(found->second);
  }
  [[nodiscard]] std::string_view name_at(const Section& names, std::uint64_t offset) const {
    return text_of(slice(bytes_of(names), offset, names.size - offset));
  }
  Usage& usage_of(std::string_view name) { return cubin_.functions[std::string(name)]; }

  [[nodiscard]] std::uint32_t source_architecture() const {
    if (header_.abi_version <= last_abi_without_notes) return header_.flags >> 16 & 0xFF;
    const Bytes note =
        bytes_of(sections_.contains(".note.nv.cuinfo") ? ".note.nv.cuinfo" : ".note.nv.cuver");
    constexpr std::uint64_t after_owner_and_version = 26;
    return load<std::uint16_t>(note, after_owner_and_version);
  }

  // The first note is of the tool that wrote the file. Its strings follow the offsets into them.
  void read_tool_note() {
    struct Note {
      std::array<std::uint32_t, 8> header_and_object;
      std::uint32_t tool, version, branch, options;
    };
    Bytes strings = bytes_of(".note.nv.tkinfo");
    if (strings.empty()) return;
    const auto note = take<Note>(strings);
    const auto text_at = [&](std::uint64_t offset) {
      return text_of(slice(strings, offset, strings.size() - offset));
    };
    const std::string version(text_at(note.version));
    if (const std::size_t at = version.find("release "); at != version.npos) {
      char* dot = nullptr;
      const long major = std::strtol(&version[at + 8], &dot, 10);
      if (*dot == '.')
        cubin_.release = static_cast<int>(major * 1000 + std::strtol(dot + 1, nullptr, 10) * 10);
    }
    if (text_at(note.tool) == "ptxas") cubin_.ptxas_options = text_at(note.options);
  }

  void read_section(std::string_view name, const Section& part) {
    const auto owner = [&](std::string_view prefix) {
      return name.starts_with(prefix) ? &usage_of(name.substr(prefix.size())) : nullptr;
    };
    if (Usage* shared = owner(".nv.shared.")) {
      shared->shared_bytes = static_cast<std::uint32_t>(part.size);
    } else if (Usage* code = owner(".text.")) {
      if (header_.abi_version <= last_abi_without_notes) code->barriers = part.flags >> 20 & 0x1F;
    } else if (Usage* described = owner(".nv.info.")) {
      for_each_attribute(bytes_of(part), [&](Attribute attribute, Bytes) {
        if (attribute.name == barriers_attribute) described->barriers = attribute.value;
      });
    }
  }

  // The attribute for a frame's size is wrong for a kernel's own copy of a function.
  void read_frames() {
    const Bytes descriptions = bytes_of(".debug_frame");
    const std::map<std::uint64_t, std::uint32_t> frames = read_call_frames(descriptions);
    std::map<std::pair<std::uint16_t, std::uint64_t>, std::uint32_t> by_place;
    for (const bool has_addends : {false, true}) {
      Bytes rest = bytes_of(has_addends ? ".rela.debug_frame" : ".rel.debug_frame");
      while (!rest.empty()) {
        const auto relocation = take<Relocation>(rest);
        const std::uint64_t addend = has_addends ? take<std::uint64_t>(rest) : 0;
        const auto frame = frames.find(relocation.offset);
        if (frame == frames.end()) continue;
        const Symbol base = symbol(relocation.symbol);
        const std::uint64_t offset =
            has_addends ? addend : load<std::uint64_t>(descriptions, relocation.offset);
        by_place[{base.section, base.value + offset}] = frame->second;
      }
    }
    for (Bytes rest = bytes_of(symbols_); !rest.empty();) {
      const auto function = take<Symbol>(rest);
      const auto frame = by_place.find({function.section, function.value});
      if ((function.info & 0xFU) != function_type || frame == by_place.end()) continue;
      const auto [entry, is_new] =
          cubin_.functions.try_emplace(std::string(name_at(symbol_names_, function.name)));
      // Two objects may each have a static function of this name.
      std::uint32_t& bytes = entry->second.frame_bytes;
      bytes = is_new ? frame->second : std::min(bytes, frame->second);
    }
  }

  Bytes elf_;
  ElfHeader header_;
  Section names_{}, symbols_{}, symbol_names_{};
  std::map<std::string_view, Section> sections_;
  Cubin cubin_;
};

}  // namespace

const Usage* Cubin::find(const std::string& kernel, const std::string& function) const {
  auto found = functions.find("$" + kernel + "$" + function);
  if (found == functions.end()) found = functions.find(function);
  return found == functions.end() ? nullptr : &found->second;
}

Cubin read_cubin(std::string_view elf) { return Reader(std::as_bytes(std::span(elf))).read(); }

}  // namespace samebrot::fatbin
