#include "tracer/survey.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "tracer/real.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

namespace file = trace::file;

// For the followed thread, and again for the rest of its cluster.
constexpr std::uint64_t most_computations = std::uint64_t{1} << 20;
constexpr std::uint64_t most_stores = std::uint64_t{1} << 20;

// A GPU does not say what a kernel touched, so buffers are copied and compared. Past this much
// copying, device memory is compared only if a parameter points into it, or when it is read back.
constexpr std::uint64_t copying_budget = std::uint64_t{8} << 30;

std::uint16_t thread_in_block(const machine::WarpEvent& event, unsigned lane) {
  return static_cast<std::uint16_t>(event.warp * 32 + lane);
}

}  // namespace

Arguments::Arguments(std::span<const trace::Parameter> of, void** values) : layout(of) {
  for (const auto [offset, size] : layout) {
    bytes.resize(offset + size);
    std::memcpy(&bytes[offset], *values++, size);
  }
}

Arguments::Arguments(std::span<const trace::Parameter> of, std::span<const std::byte> packed)
    : layout(of) {
  if (!layout.empty()) bytes.assign(packed.begin(), packed.end());
}

Targets Arguments::targets(Buffers& buffers) const {
  Targets found;
  for (std::size_t index = 0; index < layout.size(); ++index) {
    const auto [offset, size] = layout[index];
    std::uint64_t word = 0;
    for (std::uint64_t at = 0; at + sizeof word <= size; at += sizeof word) {
      std::memcpy(&word, &bytes[offset + at], sizeof word);
      Buffer* buffer = buffers.find(word);
      if (buffer == nullptr) continue;
      const std::string within = size == sizeof word ? "" : " at byte " + std::to_string(at);
      found.try_emplace(buffer, "argument " + std::to_string(index + 1) + within);
    }
  }
  return found;
}

std::uint64_t Arguments::digest_of_numbers(Buffers& buffers) const {
  std::uint64_t digest = 0;
  const std::span<const trace::AddressRange> pointers = buffers.pointer_ranges();
  for (const auto [offset, size] : layout) {
    const auto value = std::span(bytes).subspan(offset, size);
    if (size > 1 && size <= sizeof(void*) && !trace::pointer_at(value, 0, pointers))
      digest = digest_of(value, digest);
  }
  return digest;
}

Survey::Survey(Buffers& buffers, bool is_last, Arguments& arguments)
    : buffers_(buffers),
      is_last_(is_last),
      targets_(arguments.targets(buffers)),
      numbers_(arguments.digest_of_numbers(buffers)) {
  wait_for_device();
  buffers.note_looks();
  if (is_last_) prepare_last(arguments);
  if (plan().emulated) {
    wants = {.reads = is_last_ || buffers.any_shared(),
             .writes = true,
             .only_global = true,
             .computations = is_last_ && plan().follow,
             .one_thread = true,
             .lane_by_lane = watched_ != nullptr};
    return;
  }
  static std::uint64_t copied = 0;
  for (auto& [address, buffer] : buffers.all()) {
    const bool may_reach = copied < copying_budget || is_last_ || targets_.contains(&buffer);
    if (buffer.kind != Buffer::Kind::device || !may_reach) continue;
    in_reach_.insert(&buffer);
    copied += std::max<std::uint64_t>(buffer.size, 65536);
    note_library_work(buffer);
  }
  // Each may hold the address of another.
  for (std::size_t count = SIZE_MAX; count != in_reach_.size();) {
    count = in_reach_.size();
    for (Buffer* buffer : buffers.shared()) {
      if (!(buffer->is_in_reach() || targets_.contains(buffer)) || !in_reach_.insert(buffer).second)
        continue;
      buffer->written.remove(take_changes(*buffer));
      buffers.note_pointers_in(buffer->snapshot, Buffers::Source::memory);
    }
  }
}

trace::Key Survey::key_of(Buffer& buffer) const {
  const auto target = targets_.find(&buffer);
  return name(target == targets_.end() ? buffer.name : target->second);
}

bool Survey::transplant(trace::Key key, std::span<std::byte> bytes) {
  const trace::MappedFile given(folder() / file::given / file::of(key, file::before));
  if (given.bytes().size() != bytes.size()) return false;
  const trace::MappedFile given_pointers(folder() / file::given / file::pointers);
  const std::span<const trace::AddressRange> pointers = buffers_.pointer_ranges();
  for (std::uint64_t at = 0; at < bytes.size(); at += sizeof(void*)) {
    const std::size_t size = std::min(sizeof(void*), bytes.size() - at);
    if (std::memcmp(&bytes[at], &given.bytes()[at], size) == 0 ||
        trace::pointer_at(bytes, at, pointers) ||
        trace::pointer_at(given.bytes(), at, given_pointers.as<trace::AddressRange>())) {
      continue;
    }
    std::memcpy(&bytes[at], &given.bytes()[at], size);
  }
  return true;
}

void Survey::save(Buffer& buffer, const char* ending) const {
  std::vector<std::byte> room;
  trace::append(folder() / file::of(key_of(buffer), ending),
                fetch(buffer.address, buffer.size, room));
}

void Survey::prepare_last(Arguments& arguments) {
  if (plan().transplant) transplant(trace::parameters_key, arguments.bytes);
  for (auto& [address, buffer] : buffers_.all()) {
    if (plan().transplant) {
      std::vector<std::byte> room;
      const std::span<const std::byte> now = fetch(buffer.address, buffer.size, room);
      if (room.empty()) room.assign(now.begin(), now.end());
      if (transplant(key_of(buffer), room)) put(buffer.address, room);
    }
    if (plan().focus) save(buffer, file::before);
    if (plan().watch && key_of(buffer) == plan().watched) watched_ = &buffer;
  }
  if (plan().focus) {
    trace::append(folder() / file::of(trace::parameters_key, file::before), arguments.bytes);
    trace::save_all(folder() / file::parameters, arguments.layout);
  }
  if (watched_ == nullptr) return;
  watched_bytes_ = trace::ByteSet::load(folder() / file::watched);
  first_watched_ = watched_bytes_.chunks().begin()->first * trace::ByteSet::chunk_bytes;
  while (!watched_bytes_.has_any(first_watched_, 1)) ++first_watched_;
}

void Survey::finish() {
  wait_for_device();
  for (Buffer* buffer : in_reach_) {
    if (!plan().emulated) buffer->launch_written = take_changes(*buffer);
    const bool was_written = !buffer->launch_written.chunks().empty();
    if (was_written) {
      Event output{
          Event::Kind::output, key_of(*buffer), {0, 1, 1}, static_cast<std::uint32_t>(numbers_)};
      add_written_digests(known_bytes(*buffer), buffer->launch_written, 0, buffer->size, buffers_,
                          buffers_.pointer_ranges(), output.values);
      record(output);
      buffer->written.add(buffer->launch_written);
    }
    if (is_last_ && plan().focus) {
      if (was_written) save(*buffer, file::after);
      buffer->launch_read.save(folder() / file::of(key_of(*buffer), file::read));
      buffer->launch_written.save(folder() / file::of(key_of(*buffer), file::written));
    }
  }
  // The launch's outputs come in one run of events.
  for (Buffer* buffer : in_reach_) {
    const trace::ByteSet written = std::exchange(buffer->launch_written, {});
    if (!plan().emulated && buffer->exposure.has_company && !written.chunks().empty() &&
        !targets_.contains(buffer))
      record({Event::Kind::contested, name(buffer->name)});
    if (buffer->kind != Buffer::Kind::device)
      buffer->exposure.record_results(*buffer, written, buffers_);
    buffer->exposure.after_use(*buffer);
  }
  if (!is_last_) return;
  std::vector<trace::AddressRange> ranges;
  for (const auto& [address, buffer] : buffers_.all())
    ranges.push_back({address, buffer.last_address()});
  trace::save_all<trace::AddressRange>(folder() / file::buffers, ranges);
  trace::save_all(folder() / file::pointers, buffers_.pointer_ranges());
  trace::save_all<trace::Computation>(folder() / file::computed, computations_);
}

bool Survey::has_written_shared_memory() const {
  return std::ranges::any_of(in_reach_, [](const Buffer* buffer) {
    return buffer->kind != Buffer::Kind::device && !buffer->launch_written.chunks().empty();
  });
}

void Survey::accessed(const machine::AccessEvent& event) {
  const bool writes = event.kind != machine::AccessEvent::Kind::load;
  machine::for_each_lane(event.lanes, [&](unsigned lane) {
    Buffer* buffer = buffers_.find(event.addresses[lane]);
    if (buffer == nullptr) return;
    if (buffer != recent_) in_reach_.insert(recent_ = buffer);
    if (!writes && !is_last_) return;
    const std::uint64_t offset = event.addresses[lane] - buffer->address;
    (writes ? buffer->launch_written : buffer->launch_read).add(offset, event.size);
    if (writes && buffer == watched_ && watched_bytes_.has_any(offset, event.size))
      note_watched_store(event, lane,
                         first_watched_ - offset < event.size ? first_watched_ : offset);
  });
}

// Every store to the first watched byte, and each instruction's first to any other.
void Survey::note_watched_store(const machine::WarpEvent& event, unsigned lane,
                                std::uint64_t offset) {
  const trace::Site site = site_of(event);
  const bool is_new = storing_sites_.insert(site).second;
  if (!is_new && (offset != first_watched_ || ++stores_ > most_stores)) return;
  std::uint64_t value = 0;
  std::memcpy(&value, &known_bytes(*watched_)[offset],
              std::min<std::uint64_t>(sizeof value, watched_->size - offset));
  const trace::ThreadNumber thread =
      event.block * trace::threads_in_a_block + thread_in_block(event, lane);
  guarded([&] { record({Event::Kind::store, site, {thread, offset, value}}); });
}

bool Survey::follows(std::uint64_t first_block, unsigned count) {
  return plan().thread / trace::threads_in_a_block - first_block < count;
}

void Survey::computed(const machine::ComputeEvent& event) {
  const trace::Site site = site_of(event);
  machine::for_each_lane(event.lanes, [&](unsigned lane) {
    // Those of the cluster's other blocks get higher numbers.
    const std::uint64_t distance = event.block - plan().thread / trace::threads_in_a_block;
    const auto thread = static_cast<std::uint16_t>(distance * trace::threads_in_a_block +
                                                   thread_in_block(event, lane));
    if (thread == plan().thread % trace::threads_in_a_block) {
      if (computations_.size() - computed_by_others_ == most_computations) return;
    } else if (event.float_bits == 0 || computed_by_others_ == most_computations) {
      return;
    } else {
      ++computed_by_others_;
    }
    computations_.push_back(
        {site, thread, event.float_bits, event.results[lane], event.sources[lane]});
  });
}

trace::Site Survey::site_of(const machine::WarpEvent& event) {
  const machine::Site site = event.site();
  guarded([&] {
    if (!named_sites_.insert(site.number).second) return;
    trace::append_record(folder() / file::sites, std::to_string(site.number) + " " +
                                                     std::to_string(site.line) + " " + site.opcode +
                                                     " " + site.file);
  });
  return site.number;
}

}  // namespace samebrot::tracer
