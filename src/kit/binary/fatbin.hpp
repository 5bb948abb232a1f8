// The container in which both compilers put a program's device code. Listing its images reads only
// their headers. A damaged one throws InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::fatbin {

enum class Kind : std::uint8_t { ptx, cubin, lto_ir, other };
enum class Compression : std::uint8_t { none, lz4, zstd };

/// One compilation of one source file. Its views point into the fatbin.
struct Image {
  Kind kind = Kind::other;
  /// 90 for sm_90a.
  std::uint32_t architecture = 0;
  /// Of PTX: 804 for version 8.4.
  std::uint32_t version = 0;
  /// 'a' or 'f', as in sm_90a and sm_100f, or else 0.
  char suffix = 0;
  /// What ptxas is to be given for this PTX, as in "--compile-only  --fmad false ". nvcc records
  /// them, and clang does not.
  std::string_view options;
  /// The source file's name, which nvcc records along with line information.
  std::string_view source;

  Compression compression = Compression::none;
  std::span<const std::byte> payload;
  /// The size that the payload claims to have once decompressed.
  std::uint64_t full_size = 0;
  /// Its part of that. With `nvcc --concat`, several images share a payload.
  std::uint64_t offset = 0, size = 0;
};

using Fatbin = std::vector<Image>;

/// What a program hands to __cudaRegisterFatBinary.
struct Registration {
  Fatbin fatbin;
  /// After device linking, `fatbin` has only machine code, and the PTX is here: one fatbin for each
  /// object that was linked.
  std::vector<Fatbin> objects;
};

/// `wrapper` is the argument of __cudaRegisterFatBinary.
Registration read_registration(const void* wrapper);

/// The fatbin that `bytes` begins with.
Fatbin read(std::span<const std::byte> bytes);

struct Embedded {
  std::span<const std::byte> bytes;
  Fatbin images;
};

/// Each sound fatbin in an object file or an archive, be it ELF or COFF.
std::vector<Embedded> find_all(std::span<const std::byte> bytes);

/// As in "sm_90a".
std::string architecture_name(const Image& image);

/// Decompressed. An image may be up to 1 GiB long.
std::string contents(const Image& image);
/// The same without its padding, for an image of Kind::ptx.
std::string ptx_text(const Image& image);

}  // namespace samebrot::fatbin
