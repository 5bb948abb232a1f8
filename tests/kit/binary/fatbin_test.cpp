// Fatbins laid out as fatbinary does, whole and damaged.
#include "binary/fatbin.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstring>
#include <random>

#include "samebrot/error.hpp"

namespace samebrot::fatbin {
namespace {

using namespace std::string_literals;

// "text" as it is, as an LZ4 block, and as a zstd frame.
const std::array<std::pair<std::uint32_t, std::string>, 3> payloads{
    {{0, "text"}, {0x2000, "\x40text"}, {0x8000, "\x28\xB5\x2F\xFD\x20\x04\x21\0\0text"s}}};

std::string make_fatbin(std::uint32_t flags, const std::string& payload) {
  const auto size = static_cast<std::uint32_t>(payload.size());
  const std::array<std::uint32_t, 22> words{
      0xBA55ED50,       0x100001, 80 + size, 0,  //
      0x1010001,        80,       size,      0, size, 64, 0,  90, 0, 0,
      flags | 0x100000, 0,        0,         0, 4,    0,  72, 3};
  return std::string(reinterpret_cast<const char*>(words.data()), sizeof words) + "-O1\0\0\0\0\0"s +
         payload;
}

Fatbin read_text(const std::string& bytes) { return read(std::as_bytes(std::span(bytes))); }

TEST_CASE("images are listed and decompressed") {
  for (const auto& [flags, payload] : payloads) {
    const std::string bytes = make_fatbin(flags, payload);
    const Image image = read_text(bytes).at(0);
    CHECK(architecture_name(image) == "sm_90a");
    CHECK(std::string(image.options) == "-O1");
    CHECK(ptx_text(image) == "text");
    CHECK_THROWS_AS(read_text(bytes.substr(0, bytes.size() - 1)), InputError);
  }
}

TEST_CASE("images that share a payload are told apart") {
  // As from nvcc --concat: PTX with options, then machine code, in one LZ4 block.
  std::array<std::uint32_t, 58> words{
      0xBA55ED50, 0x100001, 221,       0,                                              //
      0x1010100,  216,      5,         0, 5, 64, 1, 0,  0, 0,  0x2000, 0, 0, 0, 4, 0,  //
      2,          152,                                                                 //
      0x1010001,  0,        3,         0, 0, 64, 0, 80, 0, 0,  0,      0, 0, 0, 0, 0, 72, 2,
      0x672D,     0,        0x1010002, 3, 1, 0,  0, 0,  0, 90, 0,      0, 0, 0, 0, 0, 0,  0};
  const auto whole = [&] {
    return std::string(reinterpret_cast<const char*>(words.data()), sizeof words) + "\x40text";
  };
  const std::string bytes = whole();
  const Fatbin images = read_text(bytes);
  REQUIRE(images.size() == 2);
  CHECK(architecture_name(images[0]) == "sm_80");
  CHECK(std::string(images[0].options) == "-g");
  CHECK(ptx_text(images[0]) == "tex");
  CHECK(images[1].kind == Kind::cubin);
  CHECK(contents(images[1]) == "t");
  words[44] = 2;  // The second image's size.
  CHECK_THROWS_AS(read_text(whole()), InputError);
}

TEST_CASE("fatbins are found among other bytes, and false starts are passed over") {
  const std::string one = make_fatbin(0, "text"), false_start = one.substr(0, 12);
  const std::string file = false_start + "-" + one + one + "end" + one.substr(0, 90);
  const std::vector<Embedded> found = find_all(std::as_bytes(std::span(file)));
  REQUIRE(found.size() == 2);
  CHECK(found[1].bytes.size() == one.size());
  CHECK(ptx_text(found[1].images.at(0)) == "text");
}

TEST_CASE("only a linked wrapper lists objects") {
  const std::string bytes = make_fatbin(0, "text");
  const std::array<const char*, 3> objects{bytes.data(), bytes.data(), nullptr};
  struct {
    std::uint32_t magic, version;
    const void *fatbin, *objects;
  } wrapper{0x466243B1, 1, bytes.data(), &objects};
  CHECK(read_registration(&wrapper).objects.empty());
  wrapper.version = 2;
  CHECK(read_registration(&wrapper).objects.size() == 2);
  wrapper.version = 3;
  CHECK_THROWS_AS(read_registration(&wrapper), InputError);
}

TEST_CASE("a wrapper's pointers and a fatbin's size are not trusted") {
  std::mt19937_64 random(7);
  for (std::size_t trial = 0; trial < 200; ++trial) {
    std::string bytes = make_fatbin(0, "text");
    std::array<std::uint64_t, 3> wrapper{0x2466243B1,
                                         reinterpret_cast<std::uintptr_t>(bytes.data())};
    REQUIRE(read_registration(&wrapper).fatbin.size() == 1);
    // The first image, and then the fatbin, claim to reach far into the address space.
    const std::uint64_t far = (random() >> 25 | std::uint64_t{1} << 38) & ~std::uint64_t{7};
    const std::uint64_t farther = far + 4096;
    if (trial % 3 == 0) {
      std::memcpy(&bytes[24], &far, sizeof far);
      std::memcpy(&bytes[8], &farther, sizeof farther);
    } else {
      wrapper[trial % 3] = random() % 4096 + 1;
    }
    CHECK_THROWS_WITH_AS(read_registration(&wrapper), doctest::Contains("damaged"), InputError);
  }
}

TEST_CASE("mutations give a short text or an error") {
  std::mt19937 random(7);
  for (std::size_t trial = 0; trial < 6000; ++trial) {
    std::string bytes = make_fatbin(payloads[trial % 3].first, payloads[trial % 3].second);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    try {
      for (const Image& image : read_text(bytes)) {
        const std::string text = ptx_text(image);
        CHECK(text.size() < bytes.size());
      }
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).find("fatbin") != std::string_view::npos);
    }
  }
}

}  // namespace
}  // namespace samebrot::fatbin
