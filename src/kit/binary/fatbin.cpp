// The headers of a fatbin. NVIDIA documents only the wrapper's; the rest is what fatbinary 12 and
// 13 write.
#include "binary/fatbin.hpp"

#include "binary/bytes.hpp"
#include "binary/readable.hpp"

namespace samebrot::fatbin {
namespace {

constexpr std::uint32_t wrapper_magic = 0x466243B1, fatbin_magic = 0xBA55ED50;
constexpr std::uint32_t plain_wrapper = 1, linked_wrapper = 2;
constexpr std::uint16_t ptx_kind = 1, cubin_kind = 2, lto_ir_kind = 8;
constexpr std::uint64_t lz4_flag = 0x2000, zstd_flag = 0x8000;
constexpr std::uint64_t suffix_a_flag = 0x100000, suffix_f_flag = 0x200000;

struct Wrapper {
  std::uint32_t magic, version;
  const void* fatbin;
  /// In a linked wrapper only: a list of pointers to fatbins, which ends with a null one.
  const void* objects;
};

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

// Removes the image from the front of `rest`.
Image take_image(Bytes& rest) {
  const Bytes header_bytes = slice(rest, 0, load<ImageHeader>(rest).header_size);
  const auto header = load<ImageHeader>(header_bytes);
  Image image;
  image.kind = kind_of(header);
  image.architecture = header.architecture;
  if ((header.flags & suffix_a_flag) != 0) image.suffix = 'a';
  if ((header.flags & suffix_f_flag) != 0) image.suffix = 'f';
  image.source = text_at(header_bytes, header.source);
  if (image.kind == Kind::ptx && header.options_offset != 0) {
    image.options = text_at(header_bytes, load<Extent>(header_bytes, header.options_offset));
  }

  image.payload = slice(rest, header.header_size, header.padded_size);
  image.full_size = header.padded_size;
  if ((header.flags & (lz4_flag | zstd_flag)) != 0) {
    image.compression = (header.flags & zstd_flag) != 0 ? Compression::zstd : Compression::lz4;
    image.payload = slice(image.payload, 0, header.compressed_size);
    image.full_size = header.full_size;
  }
  rest = rest.subspan(header.header_size + header.padded_size);
  return image;
}

FatbinHeader load_fatbin_header(Bytes bytes) {
  if (bytes.size() < sizeof(FatbinHeader) || load<FatbinHeader>(bytes).magic != fatbin_magic) {
    throw InputError("not a fatbin: it does not begin with 0xBA55ED50");
  }
  return load<FatbinHeader>(bytes);
}

// From `start` to the first byte that cannot be read.
Bytes readable_from(const void* start, const std::vector<AddressRange>& ranges) {
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  std::uintptr_t end = first;
  for (const AddressRange& range : ranges) {
    if (range.first <= end && end < range.end) end = range.end;
  }
  if (end == first) throw InputError("damaged fatbin: a pointer to it leads nowhere");
  return {static_cast<const std::byte*>(start), end - first};
}

}  // namespace

Registration read_registration(const void* wrapper) {
  const std::vector<AddressRange> ranges = readable_ranges();
  const auto fields = load<Wrapper>(readable_from(wrapper, ranges));
  if (fields.magic != wrapper_magic) {
    throw InputError("not a fatbin's wrapper: it does not begin with 0x466243B1");
  }
  if (fields.version != plain_wrapper && fields.version != linked_wrapper) {
    throw InputError("a fatbin's wrapper has version " + std::to_string(fields.version) +
                     ", and only 1 and 2 are known");
  }
  Registration registration{read(readable_from(fields.fatbin, ranges)), {}};
  if (fields.version == linked_wrapper && fields.objects != nullptr) {
    Bytes list = readable_from(fields.objects, ranges);
    while (const void* object = take<const void*>(list)) {
      registration.objects.push_back(read(readable_from(object, ranges)));
    }
  }
  return registration;
}

Fatbin read(Bytes bytes) {
  const FatbinHeader header = load_fatbin_header(bytes);
  Fatbin images;
  for (Bytes rest = slice(bytes, header.header_size, header.images_size); !rest.empty();) {
    images.push_back(take_image(rest));
  }
  return images;
}

std::string architecture_name(const Image& image) {
  std::string name = "sm_" + std::to_string(image.architecture);
  if (image.suffix != 0) name += image.suffix;
  return name;
}

}  // namespace samebrot::fatbin
