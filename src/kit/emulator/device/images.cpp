#include "device/images.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "device/card.hpp"
#include "samebrot/error.hpp"

namespace samebrot::device {
namespace {

using fatbin::Image;
using fatbin::Kind;

constexpr auto card = static_cast<std::uint32_t>(architecture);

// The driver takes the newest, sm_90a before sm_90, and of equals the first. Null if none fits.
const Image* best_of(const fatbin::Fatbin& images, Kind kind) {
  const auto merit = [](const Image& image) { return std::pair(image.architecture, image.suffix); };
  const Image* best = nullptr;
  for (const Image& image : images) {
    const bool serves_later_cards = kind == Kind::ptx && image.suffix == 0;
    const bool fits = serves_later_cards ? image.architecture <= card : image.architecture == card;
    if (image.kind == kind && fits && (best == nullptr || merit(image) > merit(*best))) {
      best = &image;
    }
  }
  return best;
}

void add_source_of(const Image& machine_code, const fatbin::Cubin& cubin,
                   const fatbin::Fatbin& images, CardCode& code) {
  const std::uint32_t number = cubin.source_architecture;
  const char suffix = number == card ? machine_code.suffix : '\0';
  const auto source = std::ranges::find_if(images, [&](const Image& image) {
    return image.kind == Kind::ptx && image.architecture == number && image.suffix == suffix;
  });
  if (source != images.end()) {
    code.ptx.push_back(*source);
    code.ptxas_options.push_back(cubin.ptxas_options.value_or(std::string(source->options)));
  } else if (!code.missing_ptx) {
    code.missing_ptx = std::to_string(number) + std::string(suffix != 0 ? 1 : 0, suffix);
  }
}

std::string architectures_of(const fatbin::Fatbin& images) {
  std::set<std::string> seen;
  std::string list;
  for (const Image& image : images) {
    const std::string name = fatbin::architecture_name(image);
    if (seen.insert(name).second) list += (list.empty() ? "" : ", ") + name;
  }
  return list;
}

}  // namespace

void add_object(const fatbin::Fatbin& images, CardCode& code) {
  const auto holds = [&](Kind kind) { return std::ranges::count(images, kind, &Image::kind) != 0; };
  const Image* ptx = best_of(images, Kind::ptx);
  if (const Image* machine_code = best_of(images, Kind::cubin)) {
    fatbin::Cubin cubin = fatbin::read_cubin(fatbin::contents(*machine_code));
    add_source_of(*machine_code, cubin, images, code);
    if (!code.is_linked) code.cubin = std::move(cubin);
  } else if (const bool optimised_by_linker = code.cubin && holds(Kind::lto_ir);
             ptx != nullptr && !optimised_by_linker) {
    code.ptx.push_back(*ptx);
    code.ptxas_options.emplace_back(ptx->options);
  } else if (optimised_by_linker || holds(Kind::other)) {
    code.missing_ptx = std::to_string(card);
  } else if (!images.empty()) {
    code.foreign = architectures_of(images);
  }
}

// PTX 8 came with CUDA 12, and their minor versions kept in step up to 12.5.
int release_of(const CardCode& code) {
  if (code.cubin && code.cubin->release != 0) return code.cubin->release;
  if (code.ptx.empty() || code.ptx.front().version < 800) return 0;
  const auto version = static_cast<int>(code.ptx.front().version);
  return (version / 100 + 4) * 1000 +
         (version % 100 + (version > 805 && version < 900 ? 1 : 0)) * 10;
}

CardCode choose_code(const void* wrapper) {
  const fatbin::Registration registration = fatbin::read_registration(wrapper);
  CardCode code;
  code.is_linked = !registration.objects.empty();
  if (!code.is_linked) {
    if (registration.fatbin.empty()) throw InputError("damaged fatbin: it holds nothing");
    add_object(registration.fatbin, code);
  } else if (const Image* linked = best_of(registration.fatbin, Kind::cubin)) {
    code.cubin = fatbin::read_cubin(fatbin::contents(*linked));
  }
  for (const fatbin::Fatbin& object : registration.objects) add_object(object, code);
  return code;
}

}  // namespace samebrot::device
