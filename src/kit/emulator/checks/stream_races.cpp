#include "checks/stream_races.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "checks/stream_flags.hpp"

namespace samebrot::checks {
namespace {

// As within a launch, a plain load may give a compare-and-swap its first guess.
bool is_tolerant(const Claim& claim) {
  const auto guesses = [](const Site* site) { return site != nullptr && site->guesses; };
  return claim.is_strong() || guesses(claim.site) || guesses(claim.other_site);
}

bool conflict(const Claim& later, const Claim& earlier, std::span<const Claim> own) {
  return (is_write(later.touch) || is_write(earlier.touch)) &&
         !(is_tolerant(later) && is_tolerant(earlier)) && !may_signal(later, earlier, {}) &&
         !may_signal(earlier, later, own);
}

bool may_show_order(const Claim& one, const Claim& other) {
  const auto is_atomic = [](const Claim& claim) {
    return claim.is_strong() && claim.site->is_atomic;
  };
  return is_atomic(one) && is_atomic(other) && (is_write(one.touch) || is_write(other.touch)) &&
         (!one.doer->kernel->commutes() || !other.doer->kernel->commutes() ||
          one.site->opcode->text != other.site->opcode->text);
}

void report_overlap(Buffers& buffers, const Claim& later, const Claim& earlier, Address address,
                    bool has_flag) {
  const std::shared_ptr<Buffer> buffer = buffers.find(address);
  if (!buffer) return;
  Place here = later.place(), there = earlier.place();
  if (here.line == 0) std::swap(here, there);
  report(
      {Hazard::race, "race between streams on " + buffer->description(),
       later.deed() + " byte " + with_commas(address - buffer->address) + ", and " + earlier.deed(),
       has_flag
           ? "a flag orders them only with __threadfence() before it is set, and after it is seen"
           : "nothing orders them: use one stream, or make one wait with cudaStreamWaitEvent()",
       here, there});
}

}  // namespace

bool StreamRaces::is_contested(TaskId task, Address page) const {
  return std::ranges::any_of(claims.at(page), [&](const Claim& claim) {
    return order.may_overlap(claim.doer->task, task);
  });
}

void StreamRaces::check(const std::shared_ptr<const Doer>& doer, std::vector<PageUse> uses) const {
  std::vector<Claim> own;
  own.reserve(uses.size());
  for (PageUse& use : uses) own.push_back({std::move(use), doer});
  const bool has_company = order.has_company(doer->task);
  const auto for_each_overlap = [&](const auto& visit) {
    for (Claim& claim : own) {
      for (Claim& other : has_company ? claims.at(claim.page) : std::span<Claim>()) {
        if (!order.may_overlap(other.doer->task, doer->task)) continue;
        if (const auto byte = first_common(claim.bytes.get(), other.bytes.get()))
          visit(claim, other, *byte);
      }
    }
  };

  bool shows_order = false;
  for_each_overlap([&](const Claim& claim, const Claim& other, std::size_t) {
    if (may_show_order(claim, other) && !std::exchange(shows_order, true)) {
      report({Hazard::atomic, "atomics of launches that nothing orders",
              claim.deed() + ", and " + other.deed(), "order the launches, or pass --allow atomic",
              claim.place(), other.place()});
    }
  });
  std::vector<std::pair<Claim*, const Claim*>> flags;
  for_each_overlap([&](const Claim& claim, Claim& other, std::size_t) {
    if (may_signal(other, claim, own)) flags.emplace_back(&other, &claim);
  });
  // Even with no fence, the flag's own write is over once it has been seen.
  for (const auto& [writer, reader] : flags) {
    if (!writer->site || writer->site->stores) take_away(*writer, reader->bytes.get());
  }
  const auto close_signallers = [&] {
    for (const auto& [writer, reader] : flags) {
      const Doer& signaller = *writer->doer;
      signaller.has_fence() ? order.close(signaller.task) : order.close_before(signaller.task);
    }
  };
  if (doer->has_fence()) close_signallers();
  // A store of the value that is there does no harm to the other, or to those that follow either.
  for_each_overlap([&](Claim& claim, Claim& other, std::size_t) {
    // If two different kernels agree, that is most likely by chance.
    const bool is_other_kernel = other.touch == Touch::writes && other.doer->kernel != doer->kernel;
    if (!claim.before || other.touch == Touch::writes_strongly || is_other_kernel) return;
    PageBits same = changed_bytes(memory, claim.page, *claim.before);
    for (std::size_t word = 0; word < same.size(); ++word) {
      same[word] = ~same[word];
      for (const Claim* writer : {&claim, &other}) {
        if (writer->bytes) same[word] &= (*writer->bytes)[word];
      }
    }
    take_away(claim, &same);
    if (other.touch == Touch::writes) take_away(other, &same);
  });
  const bool has_tested_flag = std::ranges::any_of(flags, [](const auto& flag) {
    return !flag.second->site || !flag.second->site->is_atomic || flag.second->doer->has_paused;
  });
  std::set<std::array<const void*, 3>> reported;
  for_each_overlap([&](const Claim& claim, const Claim& other, std::size_t byte) {
    if (conflict(claim, other, own) &&
        reported.insert({claim.site, other.site, other.doer->name}).second)
      report_overlap(buffers, claim, other, claim.page + byte, has_tested_flag);
  });
  close_signallers();
  claims.add(std::move(own));
  claims.tidy();
}

}  // namespace samebrot::checks
