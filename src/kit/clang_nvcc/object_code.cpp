#include "object_code.hpp"

#include <cstring>
#include <functional>

#include "binary/fatbin.hpp"

namespace samebrot::clang_nvcc {
namespace {

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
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

std::vector<fatbin::Image> machine_images(std::string_view bytes) {
  std::vector<fatbin::Image> images;
  for (const fatbin::Embedded& each : fatbin::find_all(std::as_bytes(std::span(bytes)))) {
    for (const fatbin::Image& image : each.images) {
      if (image.kind == fatbin::Kind::cubin) images.push_back(image);
    }
  }
  return images;
}

constexpr std::string_view entry_table = "llvm_offload_entries";

void replace_all(std::string& bytes, std::string_view old_text, std::string_view new_text) {
  for (std::size_t at = 0; (at = bytes.find(old_text, at)) != std::string::npos; ++at) {
    bytes.replace(at, old_text.size(), new_text);
  }
}

}  // namespace

std::string_view first_fatbin(std::string_view bytes) {
  const std::vector<fatbin::Embedded> all = fatbin::find_all(std::as_bytes(std::span(bytes)));
  return all.empty() ? std::string_view() : as_text(all.front().bytes);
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
  for (const fatbin::Image& image : machine_images(bytes)) {
    const std::string name = fatbin::architecture_name(image).substr(std::strlen("sm_"));
    if (!has_word(architectures, name)) architectures.push_back(name);
  }
  return architectures;
}

bool may_miss_a_static_variable(std::string_view object) {
  constexpr std::string_view mark = "__static__";
  for (const fatbin::Image& each : machine_images(object)) {
    // The host's code has the new name too.
    if (each.compression != fatbin::Compression::none) return object.find(mark) != object.npos;
    const std::string_view image = as_text(each.payload);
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
  replace_all(bytes, old_name, new_name);
  // The linker must not join this object's table of kernels to the others'.
  // With COFF, a name of this form spares the program a section for each object.
  const bool is_coff = !bytes.starts_with("\177ELF");
  std::string new_table = (is_coff ? ".rdata$" : "tab_") + new_name.substr(std::strlen("_nv_"));
  new_table.resize(entry_table.size(), '_');
  replace_all(bytes, entry_table, new_table);
  std::filesystem::remove(object);  // a compiler cache may have made it a hard link
  write_file(object, bytes);
}

}  // namespace samebrot::clang_nvcc
