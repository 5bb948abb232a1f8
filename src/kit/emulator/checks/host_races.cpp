#include "checks/host_races.hpp"

#include <algorithm>

#include "machine/pages.hpp"

namespace samebrot::checks {
namespace {

// Whether they write all that the buffer has of the page.
bool cover(const std::vector<Claim>& claims, const Buffer& buffer, Address page) {
  PageUse rest{page};
  const std::uint64_t count = std::min(buffer.address + buffer.size - page, page_bytes);
  if (count < page_bytes) {
    rest.bytes = std::make_shared<PageBits>();
    for_each_bit_word(0, count,
                      [&](std::uint64_t word, std::uint64_t bits) { (*rest.bytes)[word] = bits; });
  }
  return std::ranges::any_of(claims, [&](const Claim& claim) {
    return is_write(claim.touch) && !take_away(rest, claim.bytes.get());
  });
}

}  // namespace

void HostRaces::check_free(Address first, std::uint64_t size) {
  for (const Address page : claims_.pages_in(first, size)) {
    for (const Claim& claim : claims_.at(page)) {
      const auto offset = first_common(claim.bytes.get(), nullptr);
      if (offset && page + *offset - first < size && order_.is_open(claim.doer->task))
        report_touch(claim, page + *offset, "frees");
    }
  }
}

void HostRaces::report_touch(const Claim& claim, Address address, const char* deed) {
  const std::shared_ptr<Buffer> buffer = buffers_.find(address);
  if (!buffer) return;
  report({Hazard::race,
          "race with the host on " + buffer->description(),
          claim.deed() + ", and the host " + deed + " those bytes before it has waited for that",
          "a GPU may not have come so far: call cudaStreamSynchronize() or cudaDeviceSynchronize() "
          "first",
          claim.place(),
          {"the host"}});
}

void HostRaces::look(Address start, Section& section, bool judges) {
  judges = judges && running == 0;
  for (const auto& [first, size, claim] : std::exchange(section.withdrawn, {})) {
    if (const auto page = judges ? machine::pages::first_touched(first, size) : std::nullopt)
      report_touch(claim, *page, "touches");
    machine::pages::restore(first, size);
  }
  for (const auto& [copy, claims] : std::exchange(section.copied, {})) {
    if (!judges) break;
    const PageBits changed = changed_bytes(memory_, claims.front().page, *copy);
    for (const Claim& claim : claims) {
      if (const auto byte = first_common(&changed, claim.bytes.get()))
        report_touch(claim, claim.page + *byte, "changes");
    }
  }
  section.tasks.clear();
  suspended_.insert(start);
}

void HostRaces::suspend(Address first, std::uint64_t size) {
  auto section = sections_.lower_bound(first / section_bytes * section_bytes);
  for (; section != sections_.end() && section->first < first + size; ++section)
    look(section->first, section->second, true);
}

void HostRaces::note_use(Address page) {
  const Address start = page / section_bytes * section_bytes;
  Section& section = sections_[start];
  section.pages.insert(page);
  if (!suspended_.contains(start)) look(start, section, false);
}

void HostRaces::look_at_closed() {
  for (auto& [start, section] : sections_) {
    if (!std::ranges::all_of(section.tasks, [&](TaskId task) { return order_.is_open(task); }))
      look(start, section, true);
  }
}

void HostRaces::watch(Section& section, Address page) {
  std::vector<Claim> claims;
  for (const Claim& claim : claims_.at(page)) {
    const bool is_hosts_flag =
        claim.is_strong() && (claim.reaches_host() || claim.doer->has_paused);
    if (order_.is_open(claim.doer->task) && !is_hosts_flag &&
        first_common(claim.bytes.get(), nullptr))
      claims.push_back(claim);
  }
  const auto buffer =
      claims.empty() ? nullptr
                     : buffers_.find(page + *first_common(claims.front().bytes.get(), nullptr));
  if (!buffer) return;
  section.pages.insert(page);
  for (const Claim& claim : claims) section.tasks.insert(claim.doer->task);
  // Each range is a mapping, of which a process may have only so many.
  constexpr std::size_t most_ranges = 16;
  if (buffer->is_shared && machine::pages::watched_size() == page_bytes &&
      cover(claims, *buffer, page)) {
    const Claim& writer = *std::ranges::find_if(claims, is_write, &Claim::touch);
    Withdrawn* const last = section.withdrawn.empty() ? nullptr : &section.withdrawn.back();
    if (last != nullptr && last->first + last->size == page && last->claim.doer == writer.doer) {
      last->size += page_bytes;
      return;
    }
    if (section.withdrawn.size() < most_ranges)
      return section.withdrawn.push_back({page, page_bytes, writer});
  }
  section.copied.push_back({copy_page(memory_, page), std::move(claims)});
}

void HostRaces::resume() {
  if (running != 0) return;
  for (const Address start : std::exchange(suspended_, {})) {
    Section& section = sections_.at(start);
    for (const Address page : std::exchange(section.pages, {})) watch(section, page);
    // Only now, since a touch of one would bring in its neighbours.
    std::erase_if(section.withdrawn, [](const Withdrawn& range) {
      return !machine::pages::withdraw(range.first, range.size);
    });
    if (section.pages.empty()) sections_.erase(start);
  }
}

}  // namespace samebrot::checks
