// What reads textures, and reads and writes surfaces.
#include <bit>
#include <cstring>

#include "machine/access.hpp"
#include "machine/families.hpp"
#include "machine/position.hpp"
#include "machine/sampling.hpp"

namespace samebrot::machine {
namespace {

/// Finds the objects that a step's lanes name, which are mostly one.
class ObjectFinder {
 public:
  ObjectFinder(Warp& warp, const Step& step, bool is_surface)
      : warp_(warp), step_(step), is_surface_(is_surface) {}

  const Texture& of(unsigned lane) {
    const std::uint64_t handle = warp_.operand<std::uint64_t, true>(step_, step_.results)[lane];
    const Textures* all = warp_.block->grid.launch.textures;
    if (all != nullptr && std::exchange(handle_, handle) != handle) found_ = all->find(handle);
    if (!found_ || found_->is_surface != is_surface_) {
      warp_.stop(Outcome::Kind::fault, step_, lane,
                 "uses " + std::to_string(handle) + ", which is no " +
                     (is_surface_ ? "surface" : "texture") + " object, or has been destroyed");
    }
    if (found_->gpu != warp_.block->grid.launch.gpu) {
      warp_.stop(Outcome::Kind::fault, step_, lane,
                 "uses an object that was made on GPU " + std::to_string(found_->gpu) +
                     ": textures and surfaces are not shared with peers");
    }
    return *found_;
  }

 private:
  Warp& warp_;
  const Step& step_;
  bool is_surface_;
  std::uint64_t handle_ = 0;
  std::shared_ptr<const Texture> found_;
};

struct Geometry {
  explicit Geometry(const ptx::Opcode& opcode) {
    using enum Modifier;
    is_layered = opcode.has(a1d, a2d, acube);
    is_cube = opcode.has(cube, acube);
    axes = opcode.has(_1d, a1d) ? 1 : opcode.has(_2d, a2d) ? 2 : 3;
  }

  /// Its layer and three coordinates, with 0 for those that it lacks.
  Values sources(Builder& builder) const {
    Values given = builder.coordinates("a");
    const ValueIndex zero = builder.constant(b32, 0);
    if (!is_layered) given.insert(given.begin(), zero);
    if (given.size() <= axes) builder.fail("it has too few coordinates");
    given.resize(axes + 1);
    given.resize(4, zero);
    given.insert(given.begin(), builder.address(builder.place("a")));
    return given;
  }

  unsigned axes;
  bool is_layered, is_cube;
};

// These follow a fetch's results.
enum FetchSource : std::uint8_t {
  layer_source = 1,
  place_source,
  level_source = 5,
  slope_source = 8
};

class Fetch {
 public:
  Fetch(Warp& warp, const Step& step, unsigned lane, const Texture& texture)
      : warp_(warp),
        step_(step),
        lane_(lane),
        texture_(texture),
        opcode_(*instruction_of(*warp.frame, step).opcode) {}

  std::array<std::uint32_t, 4> run() {
    check_shape();
    if (opcode_.is(Op::tld4)) return gather();
    const bool has_indices = opcode_.types[1] == Type::s32;
    // A GPU gives zeros for this too.
    if (!has_indices && texture_.shape == Texture::Shape::buffer) return {};
    Taps taps = has_indices
                    ? taps_of_indices()
                    : taps_at(texture_, floats(place_source), source(layer_source), level());
    for (Quad& quad : std::span(taps.quads).first(taps.count)) read(quad);
    std::array<std::uint32_t, 4> channels{};
    const bool filters = !has_indices && (texture_.filters || texture_.filters_levels);
    for (unsigned channel = 0; taps.count != 0 && channel < channels.size(); ++channel) {
      channels[channel] = filters ? filtered(texture_, taps, channel)
                                  : unfiltered(texture_, taps.quads[0][0], channel);
    }
    return channels;
  }

 private:
  [[nodiscard]] std::uint32_t source(unsigned index) const {
    return warp_.operand<std::uint32_t, true>(step_, step_.results + index)[lane_];
  }
  [[nodiscard]] Coordinates floats(unsigned first) const {
    return std::bit_cast<Coordinates>(
        std::array{source(first), source(first + 1), source(first + 2)});
  }
  [[noreturn]] void refuse(const std::string& what) const {
    warp_.stop(Outcome::Kind::unsupported, step_, lane_,
               "reaches " + what + ", which is not emulated");
  }

  void check_shape() const {
    using enum Texture::Shape;
    const Geometry geometry(opcode_);
    if (geometry.is_cube != (texture_.shape == cube) ||
        (texture_.shape == solid && geometry.is_layered) ||
        (texture_.shape == flat && geometry.axes == 3) ||
        (texture_.shape == buffer && geometry.axes != 1))
      warp_.stop(Outcome::Kind::fault, step_, lane_,
                 "reads a texture of another kind than its instruction is for");
  }

  [[nodiscard]] int level() const {
    if (!opcode_.has(Modifier::level, Modifier::grad)) return 0;
    if (texture_.is_anisotropic) refuse("anisotropic filtering");
    if (texture_.levels.size() == 1) return 0;
    const int bias = fixed_level(texture_.level_bias);
    if (opcode_.has(Modifier::level))
      return bias + fixed_level(std::bit_cast<float>(source(level_source)));
    if (texture_.shape == Texture::Shape::cube) refuse("gradients in a mipmap that is a cube");
    return bias + level_of_gradients(texture_, floats(place_source), floats(level_source),
                                     floats(slope_source));
  }

  // What lies outside gives zeros, whatever the edges are. So does an array that is taken for a
  // buffer.
  [[nodiscard]] Taps taps_of_indices() const {
    const std::uint32_t level = opcode_.has(Modifier::level) ? source(level_source) : 0;
    if (level >= texture_.levels.size() ||
        (opcode_.has(Modifier::_1d) && texture_.shape != Texture::Shape::buffer))
      return {};
    const Image& image = texture_.levels[level];
    const Address x = source(place_source), y = source(place_source + 1),
                  z = source(place_source + 2) + source(layer_source);
    if (x >= image.size[0] || y >= image.size[1] || z >= image.size[2]) return {};
    const Address address =
        image.first + x * texture_.format.bytes() + y * image.pitch + z * image.slice_pitch();
    return {{{{Tap{address, texel_parts, true}}}}, 1};
  }

  std::array<std::uint32_t, 4> gather() {
    Quad quad = quad_around(texture_, floats(place_source), source(layer_source));
    read(quad);
    const unsigned channel =
        opcode_.which({Modifier::r, Modifier::g_, Modifier::b_, Modifier::a_}).value();
    const auto of = [&](unsigned corner) {
      return filtered(texture_, {{{{quad[corner]}}}, 1}, channel);
    };
    return {of(2), of(3), of(1), of(0)};
  }

  void read(Quad& quad) {
    const Access access{Space::global, texture_.format.bytes()};
    for (Tap& tap : quad) {
      if (!tap.is_used || tap.address == 0) continue;
      tap.bytes = find_bytes(warp_, step_, lane_, tap.address, access);
      note_access(warp_, step_, lane_, tap.address, access);
    }
  }

  Warp& warp_;
  const Step& step_;
  unsigned lane_;
  const Texture& texture_;
  const ptx::Opcode& opcode_;
};

bool fetch_texels(Warp& warp, const Step& step, Mask lanes) {
  ObjectFinder textures(warp, step, false);
  for_each_lane(lanes, [&](unsigned lane) {
    const auto channels = Fetch(warp, step, lane, textures.of(lane)).run();
    for (unsigned channel = 0; channel < channels.size(); ++channel)
      warp.operand<std::uint32_t, true>(step, channel)[lane] = channels[channel];
  });
  return true;
}

void decode_fetch(Builder& builder, const ptx::Opcode& opcode) {
  const Geometry geometry(opcode);
  Values sources = geometry.sources(builder);
  if (builder.has("level")) sources.push_back(builder.value("level"));
  for (const char* name : {"along_x", "along_y"}) {
    if (!builder.has(name)) continue;
    Values slope = builder.values(name);
    const ValueIndex zero = builder.constant(b32, 0);
    slope.resize(geometry.axes, zero);
    slope.resize(3, zero);
    sources.insert(sources.end(), slope.begin(), slope.end());
  }
  builder.act_in_order(fetch_texels, builder.values("d"), sources);
  // Every texel is resident.
  if (builder.has("p"))
    builder.compute({Op::mov, {predicate}}, {builder.value("p")}, {builder.constant(predicate, 1)});
}

// The results are an address, and the lanes that are to use it. `detail` is the access's size.
bool locate_on_surface(Warp& warp, const Step& step, Mask lanes) {
  const ptx::Opcode& opcode = *instruction_of(*warp.frame, step).opcode;
  const auto size = static_cast<std::int64_t>(step.detail);
  ObjectFinder surfaces(warp, step, true);
  Mask inside = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    const Texture& surface = surfaces.of(lane);
    const Image& image = surface.levels.front();
    const auto source = [&](unsigned index) {
      return std::int64_t{warp.operand<std::int32_t, true>(step, step.results + index)[lane]};
    };
    const std::array given{source(place_source), source(place_source + 1),
                           source(place_source + 2) + (source(layer_source) & 0xFFFF)};
    const std::array<std::int64_t, 3> last{
        (std::int64_t{image.size[0]} * surface.format.bytes() / size - 1) * size, image.size[1] - 1,
        image.size[2] - 1};
    std::array<std::int64_t, 3> at{};
    std::ranges::transform(given, last, at.begin(), [](std::int64_t index, std::int64_t most) {
      return std::max<std::int64_t>(std::min(index, most), 0);
    });
    if (given[0] % size != 0 || (at != given && opcode.has(Modifier::trap))) {
      warp.stop(Outcome::Kind::fault, step, lane,
                "touches byte " + std::to_string(given[0]) + " of row " + std::to_string(given[1]) +
                    " in slice " + std::to_string(given[2]) +
                    " of a surface: " + (given[0] % size != 0 ? "misaligned" : "out of bounds"));
    }
    if (at == given || opcode.has(Modifier::clamp)) inside |= lane_bit(lane);
    warp.operand<Address, true>(step, 0)[lane] = image.first + static_cast<Address>(at[0]) +
                                                 static_cast<Address>(at[1]) * image.pitch +
                                                 static_cast<Address>(at[2]) * image.slice_pitch();
  });
  *warp.operand<Mask, true>(step, 1) = inside;
  return true;
}

void decode_surface_access(Builder& builder, const ptx::Opcode& opcode) {
  const Type type = opcode.type(), held = width(type) == 64 ? b64 : b32;
  const Place place{builder.temporary(b64), 0, Space::global};
  const ValueIndex inside = builder.temporary(predicate);
  // The step is skipped if its guard leaves no lane.
  builder.guarded_by(builder.constant(predicate, 1), [&] {
    builder.compute({Op::mov, {predicate}}, {inside}, {builder.constant(predicate, 0)});
  });
  builder.act_in_order(locate_on_surface, {place.base, inside}, Geometry(opcode).sources(builder),
                       std::uint64_t{width(type)} / 8 * opcode.vector);
  const Values results = builder.values("d", held), sources = builder.values("b");
  for (const ValueIndex result : results)
    builder.compute({Op::mov, {held}}, {result}, {builder.constant(held, 0)});
  builder.guarded_by(inside, [&] {
    if (opcode.is(Op::sured)) return add_atomic(builder, opcode, place);
    add_transfer(builder, results, sources, place, type);
  });
}

// `detail` is the axis.
bool ask_of_texture(Warp& warp, const Step& step, Mask lanes) {
  ObjectFinder objects(warp, step, instruction_of(*warp.frame, step).opcode->is(Op::suq));
  for_each_lane(lanes, [&](unsigned lane) {
    warp.operand<std::uint32_t>(step, 0)[lane] = objects.of(lane).told_size.at(step.detail);
  });
  return true;
}

}  // namespace

bool decode_texture(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::tex, Op::tld4)) {
    decode_fetch(builder, opcode);
  } else if (opcode.is(Op::suld, Op::sust, Op::sured)) {
    decode_surface_access(builder, opcode);
  } else if (opcode.is(Op::txq, Op::suq)) {
    builder.act(ask_of_texture, {builder.value("d")}, {builder.address(builder.place("a"))},
                opcode.which({Modifier::width_, Modifier::height, Modifier::depth_}).value_or(0));
  } else {
    return false;
  }
  return true;
}

}  // namespace samebrot::machine
