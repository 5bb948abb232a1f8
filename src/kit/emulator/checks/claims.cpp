#include "checks/claims.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace samebrot::checks {

Place Claim::place() const {
  return site != nullptr ? doer->kernel->place_of(*site) : Place{doer->name};
}

std::string Claim::deed() const {
  const std::string verb = is_write(touch) ? " writes" : " reads";
  if (site == nullptr) return doer->name + verb;
  const std::string line = place().text;
  const std::string other = other_site == nullptr ? line : doer->kernel->place_of(*other_site).text;
  return "launch " + std::to_string(doer->launch) + ", " + doer->kernel->name + ',' + verb +
         " at " + line + (other == line ? "" : " or another line");
}

std::optional<std::size_t> first_common(const PageBits* one, const PageBits* other) {
  for (std::size_t word = 0; word < PageBits().size(); ++word) {
    const std::uint64_t all = ~std::uint64_t{0};
    const std::uint64_t common = (one ? (*one)[word] : all) & (other ? (*other)[word] : all);
    if (common != 0) return word * 64 + static_cast<std::size_t>(std::countr_zero(common));
  }
  return std::nullopt;
}

// Others may share the bits, so they are never changed.
bool take_away(PageUse& use, const PageBits* bytes) {
  if (bytes == nullptr) {
    static const auto& none = *new std::shared_ptr(std::make_shared<PageBits>());
    use.bytes = none;
    return false;
  }
  if (!first_common(use.bytes.get(), bytes)) return true;
  PageBits left;
  for (std::size_t word = 0; word < left.size(); ++word)
    left[word] = (use.bytes ? (*use.bytes)[word] : ~std::uint64_t{0}) & ~(*bytes)[word];
  use.bytes = std::make_shared<PageBits>(left);
  return left != PageBits();
}

std::span<Claim> Claims::at(Address page) {
  file_all();
  const auto found = pages_.find(page);
  return found == pages_.end() ? std::span<Claim>() : found->second;
}

void Claims::add(std::vector<Claim> claims) {
  constexpr std::size_t most_unfiled = 1 << 18;
  if (claims.empty()) return;
  if (unfiled_count_ > most_unfiled) file_all();
  for (Claim& claim : claims) claim.before = nullptr;
  unfiled_count_ += claims.size();
  unfiled_.push_back(std::move(claims));
}

void Claims::file_all() {
  for (std::vector<Claim>& claims : std::exchange(unfiled_, {})) {
    if (!order_.is_open(claims.front().doer->task)) continue;
    for (Claim& claim : claims) file(std::move(claim));
  }
  unfiled_count_ = 0;
}

void Claims::file(Claim claim) {
  constexpr std::size_t most_in_a_page = 16;
  std::vector<Claim>& claims = pages_[claim.page];
  std::erase_if(claims, [&](Claim& old) {
    if (!order_.is_open(old.doer->task)) return true;
    const bool says_no_more = old.touch == claim.touch || claim.touch == Touch::writes;
    return says_no_more && !order_.may_overlap(old.doer->task, claim.doer->task) &&
           !take_away(old, claim.bytes.get());
  });
  if (claims.size() == most_in_a_page) {
    const auto read = std::ranges::find(claims, Touch::reads, &Claim::touch);
    claims.erase(read == claims.end() ? claims.begin() : read);
  }
  claims.push_back(std::move(claim));
}

std::vector<Address> Claims::pages_in(Address first, std::uint64_t size) {
  file_all();
  std::vector<Address> found;
  const Address start = first / page_bytes * page_bytes, end = first + size;
  if (size / page_bytes < pages_.size()) {
    for (Address page = start; page < end; page += page_bytes) {
      if (pages_.contains(page)) found.push_back(page);
    }
    return found;
  }
  for (const auto& [page, claims] : pages_) {
    if (page >= start && page < end) found.push_back(page);
  }
  std::ranges::sort(found);
  return found;
}

void Claims::tidy() {
  constexpr std::size_t slack = 4096;
  if (!order_.any_open() || pages_.size() >= 2 * tidy_size_ + slack) drop_closed();
}

void Claims::drop_closed() {
  std::erase_if(unfiled_, [&](const std::vector<Claim>& claims) {
    const bool is_closed = !order_.is_open(claims.front().doer->task);
    unfiled_count_ -= is_closed ? claims.size() : 0;
    return is_closed;
  });
  for (auto page = pages_.begin(); page != pages_.end();) {
    std::erase_if(page->second,
                  [&](const Claim& claim) { return !order_.is_open(claim.doer->task); });
    page = page->second.empty() ? pages_.erase(page) : std::next(page);
  }
  tidy_size_ = pages_.size();
}

}  // namespace samebrot::checks
