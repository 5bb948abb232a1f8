#include "crosscheck/read_backs.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

#include "crosscheck/launches.hpp"

namespace samebrot::crosscheck {
namespace {

using Events = std::vector<const Event*>;

bool is_unread(const Event* event) {
  return event->sight == Event::Sight::unread || event->sight == Event::Sight::unsure;
}

// Events with one key keep the order of their file.
template <class KeyOf>
void sort_by(Events& events, const KeyOf& key_of) {
  std::ranges::sort(events, {},
                    [&](const Event* event) { return std::pair(key_of(event), event); });
}

// Thread by thread, since they take turns differently in each run.
Events read_backs_of(const Run& run, bool keeps_unread = false) {
  Events found;
  for (const Event& event : run.events()) {
    if (event.kind == Event::Kind::read_back && (keeps_unread || !is_unread(&event)))
      found.push_back(&event);
  }
  sort_by(found, [](const Event* event) { return event->host_thread; });
  return found;
}

bool are_alike(const Event* a, const Event* b) {
  return a->host_thread == b->host_thread && (agree(*a, *b) || (is_unread(a) && is_unread(b)));
}

// C++ leaves open in which order `f(x[0], x[1])` reads.
bool same_in_each_place(Events a, Events b) {
  const auto place = [](const Event* event) {
    return std::tie(event->host_thread, event->subject, event->detail);
  };
  sort_by(a, place);
  sort_by(b, place);
  return std::ranges::equal(a, b, [&](const Event* one, const Event* other) {
    return place(one) == place(other) && agree(*one, *other);
  });
}

bool has_several_readers(const Events& events) {
  return std::ranges::any_of(events, [&](const Event* event) {
    return event->host_thread != 0 || event->process != events.front()->process;
  });
}

// Of a survey: each output of a launch, with its argument and the numbers that the launch was
// given.
auto work_of(const Run& survey) {
  std::multiset<std::tuple<trace::Key, std::uint32_t, std::uint64_t>> work;
  for (const Event& event : survey.events()) {
    if (event.kind != Event::Kind::output) continue;
    const bool is_argument = survey.names.at(event.subject).starts_with("argument");
    work.emplace(is_argument ? event.subject : 0, event.detail, event.values[2]);
  }
  return work;
}

// Threads that take tasks from a queue, and processes that run side by side, have no one order.
// Equal results alone could be swapped ones, so the launches must be the same too.
bool same_work_shared_otherwise(const Run& a, const Run& b) {
  const Events of_a = read_backs_of(a), of_b = read_backs_of(b);
  if (!has_several_readers(of_a) && !has_several_readers(of_b)) return false;
  const auto digests = [](const Events& events, std::size_t kind) {
    std::multiset<std::uint64_t> all;
    for (const Event* event : events)
      all.insert(event->values[event->values[kind] == 0 ? 0 : kind]);
    return all;
  };
  const auto work = work_of(a);
  return !work.empty() && work == work_of(b) &&
         (digests(of_a, 0) == digests(of_b, 0) || digests(of_a, 2) == digests(of_b, 2));
}

// The run's read-backs, read or not, whose digest of that kind the other lacks or has elsewhere.
Events unmatched(const Run& run, const Run& other, std::size_t kind) {
  const Events own = read_backs_of(run, true), others = read_backs_of(other, true);
  const bool in_order =
      !has_several_readers(own) && own.size() == others.size() && !same_in_each_place(own, others);
  std::set<std::uint64_t> known;
  for (const Event* event : others) known.insert(event->values[kind]);
  Events found;
  for (std::size_t index = 0; index < own.size(); ++index) {
    const std::uint64_t digest = own[index]->values[kind];
    if (!known.contains(digest) || (in_order && digest != others[index]->values[kind]))
      found.push_back(own[index]);
  }
  return found;
}

}  // namespace

std::optional<std::string> first_other_read_back(const Run& a, const Run& b, bool whole) {
  const Events of_a = read_backs_of(a), of_b = read_backs_of(b);
  const auto [in_a, in_b] = std::ranges::mismatch(of_a, of_b, are_alike);
  const bool a_ended = in_a == of_a.end(), b_ended = in_b == of_b.end();
  if (whole ? a_ended && b_ended : a_ended || b_ended) return std::nullopt;
  // Whether the host touches a page can differ where its bytes do not.
  if (std::ranges::equal(read_backs_of(a, true), read_backs_of(b, true), are_alike) ||
      same_in_each_place(of_a, of_b) || same_work_shared_otherwise(a, b)) {
    return std::nullopt;
  }
  return a_ended ? b.names.at((*in_b)->subject) : a.names.at((*in_a)->subject);
}

std::optional<std::string> first_other_unsure_write(const Run& a, const Run& b) {
  for (const auto& [run, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const Event* event : unmatched(*run, *other, 2)) {
      if (event->sight == Event::Sight::unsure) return run->names.at(event->subject);
    }
  }
  return std::nullopt;
}

bool has_unknown_writer(const Run& survey, const std::string& buffer) {
  return std::ranges::any_of(survey.events(), [&](const Event& event) {
    return event.kind == Event::Kind::unknown_writer && survey.names.at(event.subject) == buffer;
  });
}

BufferNames with_other_bytes(const Run& a, const Run& b, bool racing) {
  BufferNames names;
  for (const auto& [run, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
    for (const Event* event : unmatched(*run, *other, 0)) {
      if (racing || event->sight != Event::Sight::racing)
        names.insert(run->names.at(event->subject));
    }
  }
  return names;
}

BufferNames with_plain_results(const Run& survey) {
  constexpr std::uint64_t of_no_bytes = 1;
  BufferNames names, with_pointers;
  for (const Event* event : read_backs_of(survey)) {
    if (event->values[1] == of_no_bytes) continue;
    (event->values[1] == event->values[2] ? names : with_pointers)
        .insert(survey.names.at(event->subject));
  }
  std::erase_if(names, [&](const std::string& name) { return with_pointers.contains(name); });
  return names;
}

}  // namespace samebrot::crosscheck
