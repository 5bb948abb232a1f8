#include "device/loading.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/strings.hpp"
#include "binary/bytes.hpp"
#include "binary/readable.hpp"
#include "device/card.hpp"
#include "launcher/variables.hpp"

namespace samebrot::device {
namespace {

constexpr std::string_view elf_start = "\177ELF", fatbin_start = "\x50\xed\x55\xba",
                           wrapper_start = "\xb1\x43\x62\x46";

fatbin::Bytes bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

// Its two tables of headers come last.
std::size_t elf_size(std::string_view elf) {
  const auto table_end = [&](std::uint64_t place, std::uint64_t sizes) {
    const auto [each, count] = fatbin::load<std::array<std::uint16_t, 2>>(bytes_in(elf), sizes);
    return fatbin::load<std::uint64_t>(bytes_in(elf), place) + std::uint64_t{each} * count;
  };
  return std::min<std::size_t>(std::max(table_end(32, 54), table_end(40, 58)), elf.size());
}

/// Empty if it has none.
std::string_view ptx_after_elf(std::string_view image) {
  constexpr std::size_t most_padding = 64;
  const std::string_view mark = launcher::ptx_mark;
  image.remove_prefix(elf_size(image));
  const std::size_t at = image.substr(0, most_padding + mark.size()).find(mark);
  if (at == image.npos) return {};
  image.remove_prefix(at + mark.size());
  return image.substr(0, image.find('\0'));
}

void add_ptx(std::string_view text, std::string_view options, CardCode& code) {
  fatbin::Image image{};
  image.kind = fatbin::Kind::ptx;
  image.options = options;
  image.payload = bytes_in(text);
  image.size = image.full_size = text.size();
  const std::size_t target = text.find("sm_", text.find(".target"));
  if (target != text.npos) {
    const char* const end = text.data() + text.size();
    const char* const after =
        std::from_chars(text.data() + target + 3, end, image.architecture).ptr;
    if (after != end && (*after == 'a' || *after == 'f')) image.suffix = *after;
  }
  code.ptx.push_back(image);
  code.ptxas_options.emplace_back(
      code.cubin && code.cubin->ptxas_options ? *code.cubin->ptxas_options : options);
  if (std::cmp_greater(image.architecture, architecture))
    code.foreign = fatbin::architecture_name(image);
}

}  // namespace

std::string copy_image(const void* start) {
  const fatbin::Bytes bytes = fatbin::readable_from(start, fatbin::readable_ranges());
  const std::string_view rest(static_cast<const char*>(start), bytes.size());
  if (rest.starts_with(wrapper_start)) return copy_image(fatbin::load<const void*>(bytes, 8));
  if (rest.starts_with(fatbin_start))
    return std::string(rest.substr(
        0, fatbin::load<std::uint16_t>(bytes, 6) + fatbin::load<std::uint64_t>(bytes, 8)));
  if (!rest.starts_with(elf_start)) return std::string(rest.substr(0, rest.find('\0')));
  const std::string_view ptx = ptx_after_elf(rest);
  return std::string(rest.substr(
      0, ptx.empty() ? elf_size(rest)
                     : static_cast<std::size_t>(ptx.data() - rest.data()) + ptx.size()));
}

CardCode choose_loaded_code(const std::string& image, const std::string& options) {
  CardCode code;
  if (image.starts_with(fatbin_start)) {
    add_object(fatbin::read(bytes_in(image)), code);
  } else if (image.starts_with(elf_start)) {
    code.cubin = fatbin::read_cubin(image);
    const std::string_view ptx = ptx_after_elf(image);
    if (ptx.empty()) code.missing_ptx = std::to_string(code.cubin->source_architecture);
    if (!ptx.empty()) add_ptx(ptx, options, code);
  } else {
    std::string_view rest = std::string_view(image).substr(0, image.find('\0'));
    if (!rest.starts_with(link_seam)) add_ptx(std::exchange(rest, {}), options, code);
    while (!rest.empty()) {
      rest.remove_prefix(link_seam.size());
      const std::string_view own_options = take_until(rest, '\n');
      const std::string_view text = rest.substr(0, rest.find(link_seam));
      add_ptx(text, own_options, code);
      rest.remove_prefix(text.size());
    }
    code.is_linked = code.ptx.size() > 1;
  }
  return code;
}

}  // namespace samebrot::device
