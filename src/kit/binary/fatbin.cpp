// The headers of a fatbin. NVIDIA does not document them: this is what fatbinary 12 and 13 write.
#include "binary/fatbin.hpp"

#include <algorithm>

#include "binary/bytes.hpp"

namespace samebrot::fatbin {
namespace {

constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
constexpr std::uint16_t ptx_kind = 1, cubin_kind = 2, lto_ir_kind = 8, group_kind = 0x100;
constexpr std::uint64_t lz4_flag = 0x2000, zstd_flag = 0x8000;
constexpr std::uint64_t suffix_a_flag = 0x100000, suffix_f_flag = 0x200000;

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version, header_size;
  std::uint64_t images_size;
};

/// Counted from the start of an image's header.
struct Extent {
  std::uint32_t offset, size;
};

struct ImageHeader {
  std::uint16_t kind, version;
  std::uint32_t header_size;
  std::uint64_t padded_size;
  std::uint32_t compressed_size;
  /// Where the Extent of the options is, or 0.
  std::uint32_t options_offset;
  std::uint32_t code_version, architecture;
  Extent source;
  std::uint64_t flags, unknown, full_size;
};
static_assert(sizeof(FatbinHeader) == 16 && sizeof(ImageHeader) == 64);

std::string_view text_at(Bytes header, Extent extent) {
  return text_of(slice(header, extent.offset, extent.size));
}

Kind kind_of(const ImageHeader& header) {
  if (header.kind == ptx_kind) return Kind::ptx;
  if (header.kind == cubin_kind) return Kind::cubin;
  return header.kind == lto_ir_kind ? Kind::lto_ir : Kind::other;
}

void describe(Image& image, Bytes header_bytes) {
  const auto header = load<ImageHeader>(header_bytes);
  image.kind = kind_of(header);
  image.architecture = header.architecture;
  image.version = (header.code_version >> 16U) * 100 + (header.code_version & 0xFFFFU);
  if ((header.flags & suffix_a_flag) != 0) image.suffix = 'a';
  if ((header.flags & suffix_f_flag) != 0) image.suffix = 'f';
  image.source = text_at(header_bytes, header.source);
  if (image.kind == Kind::ptx && header.options_offset != 0) {
    image.options = text_at(header_bytes, load<Extent>(header_bytes, header.options_offset));
  }
}

// A group's members do not state their headers' sizes. Each ends after the zero that follows
// its last text.
std::uint64_t member_header_size(Bytes header_bytes) {
  const auto header = load<ImageHeader>(header_bytes);
  const auto end_of = [](Extent text) { return std::uint64_t{text.offset} + text.size + 1; };
  std::uint64_t end = std::max<std::uint64_t>(sizeof header, end_of(header.source));
  if (header.options_offset != 0) {
    end = std::max(end, end_of(load<Extent>(header_bytes, header.options_offset)));
  }
  return (end + 7) / 8 * 8;
}

// After a group's own header come the number of its members, a size, and their headers.
void add_members(const Image& group, Bytes header_bytes, Fatbin& images) {
  take<ImageHeader>(header_bytes);
  struct Members {
    std::uint32_t count, size;
  };
  for (auto count = take<Members>(header_bytes).count; count > 0; --count) {
    const Bytes member = take(header_bytes, member_header_size(header_bytes));
    Image& image = images.emplace_back(group);
    describe(image, member);
    image.offset = load<ImageHeader>(member).header_size;  // A member has that in this field.
    image.size = load<ImageHeader>(member).padded_size;
    if (image.offset > group.full_size || image.size > group.full_size - image.offset) {
      throw InputError("damaged fatbin: an image lies outside its group");
    }
  }
}

// Removes an image, or a group of them, from the front of `rest`.
void take_images(Bytes& rest, Fatbin& images) {
  const Bytes header_bytes = slice(rest, 0, load<ImageHeader>(rest).header_size);
  const auto header = load<ImageHeader>(header_bytes);
  Image image;
  image.payload = slice(rest, header.header_size, header.padded_size);
  image.full_size = header.padded_size;
  if ((header.flags & (lz4_flag | zstd_flag)) != 0) {
    image.compression = (header.flags & zstd_flag) != 0 ? Compression::zstd : Compression::lz4;
    image.payload = slice(image.payload, 0, header.compressed_size);
    image.full_size = header.full_size;
  }
  image.size = image.full_size;
  rest = rest.subspan(header.header_size + header.padded_size);
  if (header.kind == group_kind) {
    add_members(image, header_bytes, images);
  } else {
    describe(images.emplace_back(image), header_bytes);
  }
}

FatbinHeader load_fatbin_header(Bytes bytes) {
  if (bytes.size() < sizeof(FatbinHeader) || load<FatbinHeader>(bytes).magic != fatbin_magic) {
    throw InputError("not a fatbin: it does not begin with 0xBA55ED50");
  }
  return load<FatbinHeader>(bytes);
}

}  // namespace

Fatbin read(Bytes bytes) {
  const FatbinHeader header = load_fatbin_header(bytes);
  Fatbin images;
  for (Bytes rest = slice(bytes, header.header_size, header.images_size); !rest.empty();) {
    take_images(rest, images);
  }
  return images;
}

std::vector<Embedded> find_all(Bytes bytes) {
  // The magic number, the version and the header's size.
  constexpr std::string_view start("\x50\xed\x55\xba\x01\x00\x10\x00", 8);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  std::vector<Embedded> found;
  for (std::size_t at = 0; (at = text.find(start, at)) != std::string_view::npos;) {
    try {
      const Bytes rest = bytes.subspan(at);
      Fatbin images = read(rest);
      found.push_back({rest.first(sizeof(FatbinHeader) + load<FatbinHeader>(rest).images_size),
                       std::move(images)});
      at += found.back().bytes.size();
    } catch (const InputError&) {
      ++at;  // Other data may begin with those bytes, as `start` does.
    }
  }
  return found;
}

std::string architecture_name(const Image& image) {
  std::string name = "sm_" + std::to_string(image.architecture);
  if (image.suffix != 0) name += image.suffix;
  return name;
}

}  // namespace samebrot::fatbin
