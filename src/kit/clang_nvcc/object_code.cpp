#include "object_code.hpp"

#include <cstdint>
#include <cstring>
#include <functional>

namespace samebrot::clang_nvcc {
namespace {

constexpr std::string_view fatbin_start("\x50\xed\x55\xba\x01\x00\x10\x00", 8);
constexpr std::size_t fatbin_header_size = 16;
constexpr std::size_t image_header_size = 48;
constexpr std::uint16_t machine_code = 2;
constexpr std::uint64_t architecture_specific = 0x100000;
constexpr std::uint64_t family_specific = 0x200000;
constexpr std::uint64_t compressed = 0x2000 | 0x8000;

template <class Number>
Number number_at(std::string_view bytes, std::size_t offset) {
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

Words names_after(std::string_view bytes, std::string_view label) {
  Words names;
  for (std::size_t at = 0; (at = bytes.find(label, at)) != std::string_view::npos;) {
    at += label.size();
    const std::string_view name = bytes.substr(at, bytes.find('\0', at) - at);
    if (!name.empty() && !has_word(names, name)) names.emplace_back(name);
  }
  return names;
}

std::uint64_t flags_of(std::string_view image) { return number_at<std::uint64_t>(image, 40); }

// Each with its header.
std::vector<std::string_view> machine_images(std::string_view bytes) {
  std::vector<std::string_view> images;
  for (const std::string_view fatbin : fatbins(bytes)) {
    for (auto rest = fatbin.substr(fatbin_header_size); rest.size() >= image_header_size;) {
      const auto size = number_at<std::uint32_t>(rest, 4) + number_at<std::uint64_t>(rest, 8);
      if (size < image_header_size || size > rest.size()) break;
      if (number_at<std::uint16_t>(rest, 0) == machine_code) images.push_back(rest.substr(0, size));
      rest.remove_prefix(size);
    }
  }
  return images;
}

}  // namespace

std::vector<std::string_view> fatbins(std::string_view bytes) {
  std::vector<std::string_view> found;
  for (std::size_t at = 0; (at = bytes.find(fatbin_start, at)) != std::string_view::npos; ++at) {
    const std::string_view rest = bytes.substr(at);
    if (rest.size() < fatbin_header_size) break;
    const auto size = number_at<std::uint64_t>(rest, 8);
    if (size > rest.size() - fatbin_header_size) continue;
    found.push_back(rest.substr(0, fatbin_header_size + size));
    at += size;
  }
  return found;
}

std::vector<std::string_view> members(std::string_view bytes) {
  constexpr std::string_view archive_start = "!<arch>\n";
  constexpr std::size_t header_size = 60;
  if (!bytes.starts_with(archive_start)) return {bytes};
  std::vector<std::string_view> found;
  for (std::size_t at = archive_start.size(); at + header_size <= bytes.size();) {
    const auto size = static_cast<unsigned>(number_after(bytes.substr(at + 48, 10), ""));
    found.push_back(bytes.substr(at + header_size, size));
    at += header_size + size + size % 2;
  }
  return found;
}

Words machine_architectures(std::string_view bytes) {
  Words architectures;
  for (const std::string_view image : machine_images(bytes)) {
    std::string name = std::to_string(number_at<std::uint32_t>(image, 28));
    if ((flags_of(image) & architecture_specific) != 0) name += 'a';
    if ((flags_of(image) & family_specific) != 0) name += 'f';
    if (!has_word(architectures, name)) architectures.push_back(name);
  }
  return architectures;
}

bool may_miss_a_static_variable(std::string_view object) {
  constexpr std::string_view mark = "__static__";
  for (const std::string_view image : machine_images(object)) {
    // The host's code has the new name too.
    if ((flags_of(image) & compressed) != 0) return object.find(mark) != object.npos;
    for (std::size_t at = 0; (at = image.find(mark, at)) != image.npos; ++at) {
      const std::size_t start = image.rfind('\0', at);
      const std::string old_name = std::string(image.substr(start, at - start)) + '\0';
      if (old_name.compare(1, 2, "_Z") == 0 && image.find(old_name) != image.npos) return true;
    }
  }
  return false;
}

Words named_modules(std::string_view bytes) {
  Words modules = names_after(bytes, "__fatbinwrap_");
  // Text that merely mentions the prefix, as this very file does, has no such partner.
  const Words registered = names_after(bytes, "__cudaRegisterLinkedBinary_");
  std::erase_if(modules, [&](const std::string& name) { return !has_word(registered, name); });
  return modules;
}

Words linked_modules(std::string_view bytes) { return names_after(bytes, "def _"); }

void name_module_uniquely(const Path& object) {
  std::string bytes = read_file(object);
  const Words modules = named_modules(bytes);
  if (modules.size() != 1 || !modules.front().starts_with("_nv_")) return;

  const std::string& old_name = modules.front();
  std::string new_name = old_name;
  std::size_t hash = std::hash<std::string>()(bytes);
  for (std::size_t i = std::strlen("_nv_"); i < new_name.size(); ++i, hash >>= 4) {
    new_name[i] = "0123456789abcdef"[hash % 16];
  }
  for (std::size_t at = 0; (at = bytes.find(old_name, at)) != std::string::npos; ++at) {
    bytes.replace(at, old_name.size(), new_name);
  }
  std::filesystem::remove(object);  // a compiler cache may have made it a hard link
  write_file(object, bytes);
}

}  // namespace samebrot::clang_nvcc
