#include "checks/stream_races.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace samebrot::checks {
namespace {

bool is_strong(const Claim& claim) { return claim.touch >= Touch::observes; }

// A kernel may wait for a flag that another command sets, and the host may copy a flag out.
bool may_signal(const Claim& writer, const Claim& reader) {
  if (reader.touch == Touch::observes)
    return writer.touch == Touch::writes_strongly ||
           (is_write(writer.touch) && writer.site == nullptr &&
            (reader.site->opcode->is(ptx::Op::ld) || reader.doer->has_paused));
  return reader.touch == Touch::reads && reader.site == nullptr &&
         writer.touch == Touch::writes_strongly &&
         (writer.site->opcode->is(ptx::Op::st) || writer.doer->has_paused);
}

bool conflict(const Claim& one, const Claim& other) {
  return (is_write(one.touch) || is_write(other.touch)) && !(is_strong(one) && is_strong(other)) &&
         !may_signal(one, other);
}

bool may_show_order(const Claim& one, const Claim& other) {
  const auto is_atomic = [](const Claim& claim) {
    return claim.touch == Touch::writes_strongly && claim.site->is_atomic;
  };
  return is_atomic(one) && is_atomic(other) &&
         (!one.doer->kernel->commutes() || !other.doer->kernel->commutes() ||
          one.site->opcode->text != other.site->opcode->text);
}

void report_overlap(Buffers& buffers, const Claim& later, const Claim& earlier, Address address) {
  const std::shared_ptr<Buffer> buffer = buffers.find(address);
  if (!buffer) return;
  Place here = later.place(), there = earlier.place();
  if (here.line == 0) std::swap(here, there);
  report(
      {Hazard::race, "race between streams on " + buffer->description(),
       later.deed() + " byte " + with_commas(address - buffer->address) + ", and " + earlier.deed(),
       "nothing orders them: use one stream, or make one wait with cudaStreamWaitEvent()", here,
       there});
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
  for_each_overlap([&](const Claim& claim, const Claim& other, std::size_t) {
    if (may_signal(other, claim)) order.close(other.doer->task);
  });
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
  std::set<std::array<const void*, 3>> reported;
  for_each_overlap([&](const Claim& claim, const Claim& other, std::size_t byte) {
    if (conflict(claim, other) &&
        reported.insert({claim.site, other.site, other.doer->name}).second)
      report_overlap(buffers, claim, other, claim.page + byte);
  });
  for (Claim& claim : own) claims.add(std::move(claim));
  claims.tidy();
}

}  // namespace samebrot::checks
