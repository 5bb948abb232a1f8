#include "compiler/transfers.hpp"

#include <algorithm>

#include "machine/hearing.hpp"

namespace samebrot::compiler {
namespace {

using machine::NativeLink, machine::OpenWindow;

Term lanes_of_row(const Term& lanes, unsigned row, std::size_t rows) {
  const auto width = static_cast<unsigned>(warp_size / rows);
  return (lanes >> std::uint64_t{row} * width).resized(width);
}

Term any_alignment(Ir& ir) { return ir.constant(i32, 1); }

// A truth for each part of each lane.
Term mask_of_row(const Term& lanes, unsigned row, std::size_t rows, unsigned parts) {
  const Term truths = lanes_of_row(lanes, row, rows).as(i1);
  return truths.spread(truths.count * parts);
}

}  // namespace

Transfers::Manner Transfers::manner_of(std::size_t step) const {
  const Step& transfer = plan_.routine.steps[step];
  const Shape address = plan_.steps[step].operands.back();
  if (address.varies()) return Manner::scattered;
  if (address.stride == 0 && transfer.results != 0) return Manner::one_for_a_row;
  return plan_.is_adjacent(step) ? Manner::adjacent : Manner::scattered;
}

// The loads that follow at once from the same address register, as in an unrolled loop.
std::vector<std::size_t> Transfers::neighbours_of(std::size_t step) const {
  const Step& first = plan_.routine.steps[step];
  const Place address = plan_.operands(step).back();
  std::vector<std::size_t> found{step};
  if (first.results == 0 || !plan_.is_certain(first)) return found;
  const unsigned size = size_of_transfer(first);
  for (std::size_t next = step + 1;; ++next) {
    const Planned& planned = plan_.steps[next];
    const auto results = plan_.operands(next - 1).first(plan_.routine.steps[next - 1].results);
    if (std::ranges::count(results, address) != 0 || planned.is_target ||
        ptx::is_one_of(planned.method, Method::jump, Method::action, Method::kernel, Method::store))
      return found;
    const Step& other = plan_.routine.steps[next];
    if (planned.method == Method::load && plan_.operands(next).back() == address &&
        plan_.is_certain(other) && size_of_transfer(other) == size &&
        transfer_of(other).bytes == transfer_of(first).bytes &&
        transfer_of(other).space == transfer_of(first).space &&
        (other.displacement - first.displacement) % size == 0 &&
        static_cast<std::int32_t>(other.displacement) == other.displacement &&
        static_cast<std::int32_t>(first.displacement) == first.displacement)
      found.insert(std::ranges::upper_bound(
                       found, other.displacement, {},
                       [&](std::size_t each) { return plan_.routine.steps[each].displacement; }),
                   next);
  }
}

Term Transfers::field(std::size_t step, Element element, std::size_t offset) const {
  const Term windows = ir_.load(pointer, 1, link_field(ir_, offsetof(NativeLink, windows)));
  const std::size_t start = transfer_of(plan_.routine.steps[step]).number * sizeof(OpenWindow);
  return ir_.load(element, 1, ir_.offset(windows, start + offset));
}

std::optional<Term> Transfers::check(std::size_t step, const Term& lanes) {
  if (located_.contains(step)) return std::nullopt;
  const Step& transfer = plan_.routine.steps[step];
  const std::uint64_t size = size_of_transfer(transfer);
  const std::vector<std::size_t> group = neighbours_of(step);
  const std::int64_t lowest = plan_.routine.steps[group.front()].displacement,
                     highest = plan_.routine.steps[group.back()].displacement;
  const Term bytes = field(group.front(), pointer, offsetof(OpenWindow, bytes));
  const Term room = field(group.front(), i64, offsetof(OpenWindow, room));
  const std::uint64_t further = static_cast<std::uint64_t>(highest - lowest) / size;
  const Term reach = room.like(further);

  const Manner manner = manner_of(step);
  const Place place = plan_.operands(step).back();
  Term addresses =
      (manner == Manner::scattered ? registers_.read(place, varying) : registers_.bases(place))
          .bits;
  if (manner == Manner::adjacent) addresses = addresses.spread(plan_.rows());
  const unsigned bits = addresses.element.bits;
  const Term first = field(group.front(), i64, offsetof(OpenWindow, first)).resized(bits);
  const Term shift = first.like(static_cast<std::uint64_t>(lowest)) - first;
  const Term offsets = addresses + shift.spread(addresses.count);
  // No window that 32 bits reach has 128 MiB. So an offset that is not aligned turns into one that
  // is too high, and a sign never shows.
  const auto fits = [&](const Term& offset, const Term& more) {
    const Term turned = offset.through("fshr", {offset, offset.like(std::countr_zero(size))});
    const Term limit = room.spread(more.count).through("usub.sat", {more});
    return turned.is("ult", limit.resized(bits).spread(offset.count));
  };
  const auto of_rows = [&](const auto& find) {
    std::vector<Term> each;
    each.reserve(offsets.count);
    for (unsigned row = 0; row < offsets.count; ++row)
      each.push_back(find(lanes_of_row(lanes, row, offsets.count)));
    return joined(each);
  };

  Located located{{}, lowest};
  Term holds;
  if (manner == Manner::scattered) {
    holds = (lanes & ~fits(offsets, reach).as(i32)).is("eq", 0);
    located.addresses = {offsets, bytes};
    prefetch_next_warp(step, ir_.offset(bytes, offsets.at(warp_size - 1)));
  } else {
    const Term no = ir_.constant(i1, 0);
    const Term is_idle =
        offsets.count == 1 && plan_.is_certain(transfer)
            ? no
            : of_rows([](const Term& some) { return some.resized(64); }).is("eq", 0);
    Term starts = offsets.resized(64, true), base = bytes;
    if (manner == Manner::adjacent) {
      const Term before =
          of_rows([&](const Term& some) { return some.through("cttz", {no}).resized(64); });
      const Term after =
          of_rows([&](const Term& some) { return some.through("ctlz", {no}).resized(64); });
      const Term beyond_first = before.like(plan_.variant.width - 1) - before - after;
      holds = fits(offsets + (before * before.like(size)).resized(bits), beyond_first + further);
    } else {
      // An idle row reads too, at a place that is sure to be there.
      static_assert(sizeof(NativeLink) >= 32, "it has room for the widest load");
      holds = fits(offsets, reach);
      starts = choose(is_idle, starts.like(0), starts);
      if (!plan_.is_certain(transfer)) base = choose(lanes.is("eq", 0), ir_.named("%link"), bytes);
    }
    holds = ~any(~(is_idle | holds));
    for (unsigned row = 0; row < starts.count; ++row)
      located.addresses.push_back(ir_.offset(base, starts.at(row)));
  }
  for (const std::size_t other : group) {
    for (std::int64_t word = 0; word < std::int64_t{size_of_transfer(transfer)}; word += 4)
      located.words[plan_.routine.steps[other].displacement + word];
  }
  const auto kept = std::make_shared<Located>(std::move(located));
  for (const std::size_t other : group) located_[other] = kept;
  if ((transfer.results != 0 ? plan_.variant.of_loads : plan_.variant.of_stores) !=
      machine::Hearing::none)
    note_for_listeners(group, lanes, shift);
  return holds;
}

void Transfers::note_for_listeners(const std::vector<std::size_t>& group, const Term& lanes,
                                   const Term& shift) {
  machine::NativeCode::Heard heard{.steps{}, .first_word = heard_words_};
  for (const std::size_t step : group) heard.steps.push_back(&plan_.routine.steps[step]);
  heard.reach = static_cast<std::uint64_t>(heard.steps.back()->displacement -
                                           heard.steps.front()->displacement);
  heard.size = size_of_transfer(*heard.steps.front());
  heard.is_gapless =
      std::ranges::adjacent_find(heard.steps, [&](const Step* one, const Step* next) {
        return next->displacement - one->displacement > heard.size;
      }) == heard.steps.end();

  // A row of short steps cannot wrap round between its base and a window.
  constexpr std::int64_t longest_stride = 1 << 20;
  Shape shape = plan_.steps[group.front()].operands.back();
  if (shape.stride != 0)
    shape = shape.stride > 0 && shape.stride < longest_stride ? Shape{plan_.rows(), shape.stride}
                                                              : varying;
  heard.stride = static_cast<std::uint64_t>(shape.stride);
  heard.row_bits = static_cast<std::uint32_t>(std::countr_zero(warp_size / shape.count));
  const Term bases = registers_.read(plan_.operands(group.front()).back(), shape).bits;
  const Term words = ir_.offset(ir_.load(pointer, 1, link_field(ir_, offsetof(NativeLink, heard))),
                                8ULL * heard_words_);
  ir_.store(lanes.resized(64), words);
  ir_.store((bases + shift.spread(shape.count)).resized(64, true), ir_.offset(words, 8));
  heard_words_ += 1 + shape.count;
  code_.heard_words = std::max(code_.heard_words, heard_words_);
  (heard.steps.front()->results != 0 ? loads_ : store_).push_back(std::move(heard));
}

std::optional<std::pair<Term, std::vector<const Step*>>> Transfers::tell(bool of_store) {
  std::vector<machine::NativeCode::Heard>& untold = of_store ? store_ : loads_;
  if (untold.empty()) return std::nullopt;
  const auto& batch = code_.batches.emplace_back(std::exchange(untold, {}));
  if (store_.empty()) heard_words_ = 0;
  std::vector<const Step*> steps;
  for (const auto& heard : batch) steps.insert(steps.end(), heard.steps.begin(), heard.steps.end());
  const Term is_taken = ir_.value(
      i1, 1, "call zeroext i1 inttoptr (i64 {} to ptr)(ptr %link, i64 {})",
      reinterpret_cast<std::uintptr_t>(of_store ? machine::hear_store : machine::hear_loads),
      reinterpret_cast<std::uintptr_t>(&batch));
  return std::pair(is_taken, steps);
}

// AMD's processors do not see a stream in masked loads, and so fetch nothing ahead of them.
void Transfers::prefetch(std::size_t step, const Term& address, unsigned bytes) {
  constexpr unsigned line = 64, lines_ahead = 8;
  const Step& transfer = plan_.routine.steps[step];
  if (!ptx::is_one_of(transfer_of(transfer).space, machine::Space::global, machine::Space::generic))
    return;
  for (std::uint64_t offset = 0; offset < bytes; offset += line) {
    const Term ahead = ir_.offset(address, offset + std::uint64_t{line} * lines_ahead);
    // To read data, into every level of the cache.
    ir_.call("prefetch", {ahead}, std::nullopt,
             {ahead, ir_.constant(i32, 0), ir_.constant(i32, 3), ir_.constant(i32, 1)});
  }
}

// Where each lane moves a pointer along a row of its own, the next warp's rows mostly follow the
// last lane's. Each turn of the loop fetches some more of them.
void Transfers::prefetch_next_warp(std::size_t step, const Term& last) {
  constexpr std::uint64_t each_turn = 512, most = 4096;
  const Place address = plan_.operands(step).back();
  if (!plan_.is_lasting(address)) return;
  const Term turns =
      ir_.load(i32, 1, link_field(ir_, offsetof(NativeLink, repeats_left))).resized(64);
  prefetch(step,
           ir_.offset(last, (turns * turns.like(0 - each_turn) & (most - 1)) + (0 - each_turn)),
           each_turn);
}

std::vector<Term> Transfers::addresses_of(std::size_t step) {
  Located located = *located_.at(step);
  const auto further =
      static_cast<std::uint64_t>(plan_.routine.steps[step].displacement - located.from);
  for (Term& address : located.addresses) address = ir_.offset(address, further);
  return located.addresses;
}

Term Transfers::scattered_addresses(const Located& located, std::int64_t displacement) {
  const auto further = static_cast<std::uint64_t>(displacement - located.from);
  return ir_.offset(ir_.offset(located.addresses[1], further), located.addresses[0]);
}

Term Transfers::gather(Located& located, std::int64_t displacement, Element element,
                       const Term& lanes) {
  const Term addresses = scattered_addresses(located, displacement);
  const auto fetch = [&](const Term& from, Element word) {
    const Term zeros = ir_.constant(word, 0, warp_size);
    return ir_.call("masked.gather", {zeros, from}, zeros,
                    {from, any_alignment(ir_), lanes.as(i1), zeros});
  };
  if (element == i32) {
    if (const std::optional<Term>& known = located.words.at(displacement)) return *known;
    // A gather costs as much for two words as for one.
    if (const auto next = located.words.find(displacement + 4);
        next != located.words.end() && !next->second) {
      const Term pairs = fetch(addresses, i64);
      next->second = (pairs >> 32).resized(32);
      return pairs.resized(32);
    }
  }
  if (element.bits >= 32) return fetch(addresses, element);
  // No processor gathers less than a word, and the word round a byte is on its page.
  const Term numbers = addresses.converted("ptrtoint", i64);
  const Term words = fetch((numbers & ~std::uint64_t{3}).converted("inttoptr", pointer), i32);
  return words.with("lshr", (numbers.resized(32) & 3) << 3).resized(element.bits);
}

std::vector<Term> Transfers::load(std::size_t step, const Term& lanes) {
  const Step& transfer = plan_.routine.steps[step];
  const unsigned bytes = transfer_of(transfer).bytes, parts = transfer.results;
  const Element element{8 * bytes};
  const Manner manner = manner_of(step);
  const std::vector<Term> addresses =
      manner == Manner::scattered ? std::vector<Term>() : addresses_of(step);
  std::vector<Term> rows, results;
  for (unsigned row = 0; manner == Manner::adjacent && row < addresses.size(); ++row) {
    const Term mask = mask_of_row(lanes, row, addresses.size(), parts);
    const Term zeros = ir_.constant(element, 0, mask.count);
    prefetch(step, addresses[row], mask.count * bytes);
    rows.push_back(ir_.call("masked.load", {zeros, addresses[row]}, zeros,
                            {addresses[row], any_alignment(ir_), mask, zeros}));
  }
  for (unsigned part = 0; part < parts; ++part) {
    Term result;
    const std::uint64_t offset = std::uint64_t{part} * bytes;
    if (manner == Manner::adjacent) {
      std::vector<unsigned> places(warp_size);
      for (unsigned lane = 0; lane < warp_size; ++lane) places[lane] = lane * parts + part;
      result = joined(rows).shuffled(places);
    } else if (manner == Manner::scattered) {
      result = gather(*located_.at(step), transfer.displacement + static_cast<std::int64_t>(offset),
                      element, lanes);
    } else {
      std::vector<Term> values;
      values.reserve(addresses.size());
      for (const Term& address : addresses)
        values.push_back(ir_.load(element, 1, ir_.offset(address, offset)));
      result = joined(values);
    }
    results.push_back(result.resized(std::max(element.bits, 32U), transfer_of(transfer).is_signed));
  }
  return results;
}

// Of lanes with one address the last comes last, as in the interpreter.
void Transfers::scatter(std::size_t step, const std::vector<Term>& parts, const Term& lanes) {
  const Step& transfer = plan_.routine.steps[step];
  std::int64_t displacement = transfer.displacement;
  for (const Term& part : parts) {
    const Term targets = scattered_addresses(*located_.at(step), displacement);
    ir_.call("masked.scatter", {part, targets}, std::nullopt,
             {part, targets, any_alignment(ir_), lanes.as(i1)});
    displacement += transfer_of(transfer).bytes;
  }
}

void Transfers::store_rows(std::size_t step, const std::vector<Term>& parts, const Term& lanes) {
  const auto count = static_cast<unsigned>(parts.size());
  const unsigned width = plan_.variant.width;
  const Term all = joined(parts);
  const std::vector<Term> addresses = addresses_of(step);
  for (unsigned row = 0; row < addresses.size(); ++row) {
    std::vector<unsigned> places(std::size_t{width} * count);
    for (unsigned place = 0; place < places.size(); ++place)
      places[place] = place % count * warp_size + row * width + place / count;
    prefetch(step, addresses[row], width * size_of_transfer(plan_.routine.steps[step]));
    const Term values = all.shuffled(places);
    ir_.call("masked.store", {values, addresses[row]}, std::nullopt,
             {values, addresses[row], any_alignment(ir_),
              mask_of_row(lanes, row, addresses.size(), count)});
  }
}

void Transfers::store(std::size_t step, const Term& lanes) {
  const Step& transfer = plan_.routine.steps[step];
  std::vector<Term> parts;
  for (const Place place : plan_.operands(step).first(transfer.operands - 1U))
    parts.push_back(registers_.read(place, varying).bits.resized(8 * transfer_of(transfer).bytes));
  if (manner_of(step) == Manner::scattered) {
    scatter(step, parts, lanes);
  } else {
    store_rows(step, parts, lanes);
  }
  Term bit = field(step, i32, offsetof(OpenWindow, space_bit));
  if (!plan_.is_certain(transfer)) bit = choose(lanes.is("ne", 0), bit, bit.like(0));
  const Term stored = link_field(ir_, offsetof(NativeLink, stored));
  ir_.store(ir_.load(i32, 1, stored) | bit, stored);
}

}  // namespace samebrot::compiler
