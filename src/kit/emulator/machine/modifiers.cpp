#include "machine/modifiers.hpp"

#include <algorithm>
#include <array>

#include "machine/types.hpp"

namespace samebrot::machine {
namespace {

// Each is a list of words. A block can name no shared memory of its cluster but its own.
constexpr std::string_view shared = "shared shared::cta shared::cluster";
constexpr std::string_view spaces = "global local const param param::entry param::func";
constexpr std::string_view vectors = "v2 v4 v8";
// Threads that talk to each other take turns, which is stronger than any order or scope.
constexpr std::string_view orders = "relaxed acquire release acq_rel cta cluster gpu sys";
constexpr std::string_view cache_hints =
    "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "
    "L2::evict_normal L2::evict_unchanged L2::evict_first L2::evict_last L2::cache_hint "
    "L2::64B L2::128B L2::256B";
constexpr std::string_view atomic = "global add min max and or xor inc dec exch cas noftz";
constexpr std::string_view barrier = "cta sync arrive red popc and or aligned warp";

struct Known {
  std::string_view name;
  bool has_type = false;
  std::array<std::string_view, 6> lists{};
};

constexpr Known known[] = {
    {"ld",
     true,
     {"weak volatile mmio ca cg cs lu cv nc", spaces, shared, vectors, orders, cache_hints}},
    {"ldu", true, {"global", vectors}},
    {"st",
     true,
     {"weak volatile mmio wb cg cs wt global local param param::func", shared, vectors, orders,
      cache_hints}},
    {"atom", true, {atomic, shared, vectors, orders, cache_hints}},
    {"red", true, {atomic, shared, vectors, orders, cache_hints}},
    {"cp",
     true,
     {"async ca cg global commit_group wait_group wait_all mbarrier arrive noinc", shared,
      cache_hints}},
    {"cvta", true, {"to", spaces, shared}},
    {"isspacep", false, {spaces, shared}},
    {"createpolicy", true, {"range fractional cvt global L2", cache_hints}},
    {"prefetch", false, {"L1 L2 tensormap", spaces, cache_hints}},
    {"prefetchu", false, {"L1"}},
    {"applypriority", false, {"global", cache_hints}},
    {"discard", false, {"global L2"}},
    {"membar", false, {"cta gl sys proxy alias"}},
    {"fence",
     false,
     {"sc proxy alias async global mbarrier_init async::generic tensormap::generic "
      "sync_restrict::shared::cta sync_restrict::shared::cluster",
      shared, orders}},
    {"bar", true, {barrier}},
    {"barrier", true, {barrier}},
    {"mbarrier",
     true,
     {"init inval arrive arrive_drop noComplete test_wait try_wait parity", shared, orders}},
    {"shfl", true, {"sync up down bfly idx"}},
    {"vote", true, {"sync all any uni ballot"}},
    {"match", true, {"sync any all"}},
    {"redux", true, {"sync add min max and or xor"}},
    {"elect", false, {"sync"}},
    {"activemask", true},
    {"bra", false, {"uni"}},
    {"brx", false, {"idx uni"}},
    {"call", false, {"uni"}},
    {"ret", false, {"uni"}},
    {"exit"},
    {"trap"},
    {"brkpt"},
    {"nanosleep", true},
    {"alloca", true},
    {"stacksave", true},
    {"stackrestore", true},
    {"griddepcontrol", false, {"launch_dependents wait"}},
    {"pmevent", false, {"mask"}},
    {"setmaxnreg", true, {"inc dec sync aligned"}}};

std::string_view take_word(std::string_view& rest, char separator) {
  const std::string_view word = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  return word;
}

bool lists(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (take_word(words, ' ') == word) return true;
  }
  return false;
}

}  // namespace

bool knows_modifiers(std::string_view opcode) {
  const Known* instruction = std::ranges::find(known, take_word(opcode, '.'), &Known::name);
  if (instruction == std::end(known)) return true;
  for (bool wants_type = instruction->has_type; !opcode.empty();) {
    const std::string_view modifier = take_word(opcode, '.');
    if (wants_type && parse_type(modifier)) {
      wants_type = false;
    } else if (std::ranges::none_of(instruction->lists, [&](std::string_view words) {
                 return lists(words, modifier);
               })) {
      return false;
    }
  }
  return true;
}

}  // namespace samebrot::machine
