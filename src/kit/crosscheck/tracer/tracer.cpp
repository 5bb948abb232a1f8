#include "tracer/tracer.hpp"

#include <bit>
#include <cstdlib>

#include "ptx/symbol.hpp"
#include "tracer/survey.hpp"
#include "tracer/tripwire.hpp"

namespace samebrot::tracer {
namespace {

using runtime::cudaSuccess;

std::uint64_t address_of(const void* pointer) { return reinterpret_cast<std::uint64_t>(pointer); }

std::uint64_t pack(runtime::dim3 extent) {
  return std::uint64_t{extent.x} << 32 | extent.y << 16 | extent.z;
}

// Digests at every wait would cost more than the program, so late waits are sampled.
bool is_worth_a_look(const Buffer& buffer) {
  constexpr std::uint64_t looks_at_least = 1024, bytes_at_least = std::uint64_t{64} << 20;
  return std::has_single_bit(buffer.looks) ||
         (buffer.looks <= looks_at_least && buffer.looks * buffer.size <= bytes_at_least);
}

template <class Visit>
void for_each_row(const Copy& copy, const Rows& rows, const Visit& visit) {
  for (std::size_t slice = 0; slice < copy.depth; ++slice) {
    for (std::size_t row = 0; row < copy.height; ++row) {
      visit(static_cast<const std::byte*>(rows.start) + slice * rows.slice_pitch +
            row * rows.pitch);
    }
  }
}

std::uint64_t digest_of_copy(const Copy& copy) {
  std::uint64_t digest = 0;
  for_each_row(copy, copy.to,
               [&](const std::byte* row) { digest = digest_of({row, copy.width}, digest); });
  return digest;
}

// Those after which the device does nothing more.
bool is_fatal(cudaError error) {
  return error == 700 || error == 702 || (error >= 710 && error <= 719);
}

}  // namespace

Tracer& the_tracer() {
  static Tracer& tracer = *new Tracer;
  return tracer;
}

void with_tracer(const std::function<void(Tracer&)>& work) {
  const std::scoped_lock lock(the_tracer().mutex);
  guarded([&] { work(the_tracer()); });
}

void Tracer::add_kernel(const void* host_function, const char* symbol) {
  if (kernels_.empty()) record({Event::Kind::linked});
  kernels_[host_function] = {symbol, host_function};
}

void Tracer::add_kernel_handle(const void* handle, const void* host_function) {
  if (kernels_.contains(host_function)) kernels_[handle] = Kernel(kernels_[host_function]);
}

void Tracer::add_variable(const void* host_variable, Variable variable) {
  // The compilers mangle static variables differently, and two files may use one name.
  variable.symbol = ptx::readable_name(variable.symbol);
  if (const unsigned count = ++namesakes_[variable.symbol]; count > 1)
    variable.symbol += " (" + std::to_string(count) + ")";
  variables_[host_variable] = std::move(variable);
}

void Tracer::remove_module(const void* module) {
  std::erase_if(variables_, [&](const auto& entry) {
    const Variable& variable = entry.second;
    if (variable.module != module) return false;
    if (const Buffer* buffer = buffers_.find(variable.address)) buffers_.remove(*buffer);
    return true;
  });
}

std::uint64_t Tracer::locate(const void* host_variable, Variable& variable) {
  if (variable.address != 0) return variable.address;
  const bool managed = variable.managed_address != nullptr;
  variable.address =
      managed ? address_of(*variable.managed_address) : address_of_variable(host_variable);
  if (variable.address != 0) {
    const auto kind = managed ? Buffer::Kind::managed : Buffer::Kind::device;
    Buffer& buffer = buffers_.add_variable(variable.address, variable.size, kind, variable.symbol);
    if (plan().survey && !plan().emulated) take_changes(buffer);
  }
  return variable.address;
}

const std::byte* Tracer::variable_address(const void* host_variable) {
  const auto entry = variables_.find(host_variable);
  if (entry == variables_.end()) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const std::byte*>(locate(host_variable, entry->second));
}

void Tracer::allocated(void* address, std::size_t size, Buffer::Kind kind, Handle stream) {
  if (address == nullptr || is_capturing(stream)) return;
  buffers_.add(address_of(address), size, kind);
  // What an earlier allocation left there would differ between builds.
  if (kind == Buffer::Kind::device) zero(address, size, stream);
}

void Tracer::freeing(const void* address) {
  Buffer* buffer = buffers_.find(address_of(address));
  if (buffer == nullptr || buffer->address != address_of(address) || buffer->is_variable) return;
  if (has_tripwire(*buffer)) {
    set_tripwire(buffer->address, buffer->size, false);
  } else if (buffer->fresh) {
    wait_for_device();
    show(*buffer);
  }
  buffers_.remove(*buffer);
}

void Tracer::freeing_all() {
  arm_tripwires(false);
  while (!buffers_.all().empty()) {
    Buffer& buffer = buffers_.all().begin()->second;
    if (buffer.fresh && !has_tripwire(buffer)) {
      wait_for_device();
      show(buffer);
    }
    buffers_.remove(buffer);
  }
  for (auto& [host_variable, variable] : variables_) variable.address = 0;
}

bool Tracer::has_tripwire(const Buffer& buffer) {
  return plan().survey && plan().emulated && buffer.kind == Buffer::Kind::managed && buffer.fresh;
}

void Tracer::arm_tripwires(bool armed) {
  if (!plan().survey || !buffers_.any_shared()) return;
  for (const auto& [address, buffer] : buffers_.all()) {
    if (!has_tripwire(buffer)) continue;
    listen_for_touches([](std::uint64_t touched) {
      bool explained = false;
      with_tracer([&](Tracer& tracer) { explained = tracer.tripped(touched); });
      return explained;
    });
    set_tripwire(address, buffer.size, armed);
  }
}

bool Tracer::tripped(std::uint64_t address) {
  // The C library's string functions read a little past the end.
  const auto after = buffers_.all().upper_bound(address);
  if (after == buffers_.all().begin()) return false;
  Buffer& buffer = std::prev(after)->second;
  if (buffer.kind != Buffer::Kind::managed || address - buffer.address >= buffer.size + 64)
    return false;
  // If not, another thread has just been here.
  if (has_tripwire(buffer)) {
    set_tripwire(buffer.address, buffer.size, false);
    show(buffer);
  }
  return true;
}

void Tracer::show(Buffer& buffer) {
  buffer.fresh = false;
  record_read_back(buffer, plain_digest(buffer), 0, buffer.size);
}

void Tracer::record_read_back(Buffer& buffer, std::uint64_t plain, std::uint64_t first,
                              std::uint64_t end) {
  Event event{Event::Kind::read_back, name(buffer.name), {plain}};
  if (plan().survey) {
    if (!plan().emulated && buffer.kind == Buffer::Kind::device)
      buffer.written.add(take_changes(buffer));
    take_written_digests(buffer, buffer.written, first, end, buffers_, event.values);
  }
  record(event);
}

cudaError Tracer::launch(const void* kernel, const runtime::cudaLaunchConfig_t& config,
                         void** arguments, const std::function<cudaError(void**)>& start) {
  if (is_capturing(config.stream)) return start(arguments);
  Kernel& known = kernels_.try_emplace(kernel, Kernel{kernel == nullptr ? "a graph" : "a kernel"})
                      .first->second;
  if (known.name == 0) known.name = name(known.symbol);
  const std::uint64_t number = number_launch();
  if (plan().last_launch != 0 && number > plan().last_launch) std::_Exit(0);
  record({Event::Kind::launch, known.name, {pack(config.gridDim), pack(config.blockDim)}});
  // By now the runtime has set its own exit handler, so this one runs first.
  if (launches_++ == 0)
    std::atexit([] { with_tracer([](Tracer& tracer) { tracer.freeing_all(); }); });

  for (auto& [host_variable, variable] : variables_) {
    if (plan().survey || variable.managed_address != nullptr) locate(host_variable, variable);
  }
  if (!plan().survey && !buffers_.any_shared()) return start(arguments);

  if (!known.parameters) {
    known.parameters = known.host_function == nullptr ? std::vector<trace::Parameter>()
                                                      : parameters_of(known.host_function);
  }
  Arguments packed(*known.parameters, arguments);
  if (!plan().survey) {
    for (const auto& [buffer, role] : packed.targets(buffers_))
      buffer->fresh = buffer->kind != Buffer::Kind::device;
    // Managed memory is often reached through other managed memory.
    for (auto& [address, buffer] : buffers_.all())
      buffer.fresh = buffer.fresh || buffer.kind == Buffer::Kind::managed;
    return start(arguments);
  }

  arm_tripwires(false);
  Survey survey(buffers_, number, packed);
  std::vector<void*> repacked;
  repacked.reserve(packed.layout.size());
  for (const trace::Parameter& parameter : packed.layout)
    repacked.push_back(&packed.bytes[parameter.offset]);
  const cudaError result = start(repacked.empty() ? arguments : repacked.data());
  survey.finish();
  if (number == plan().last_launch && (plan().focus || plan().watch || plan().follow))
    std::_Exit(0);
  arm_tripwires(true);
  return result;
}

// A copy must not trip a wire while the runtime holds its lock.
void Tracer::copying(const Copy& copy) {
  for (const Rows& rows : {copy.from, copy.to}) {
    const Buffer* buffer = buffers_.find(address_of(rows.start));
    if (buffer != nullptr && has_tripwire(*buffer)) tripped(buffer->address);
  }
}

void Tracer::copied(const Copy& copy, bool has_waited) {
  if (copy.width * copy.height * copy.depth == 0 || is_capturing(copy.stream)) return;
  Buffer* const from = buffers_.find(address_of(copy.from.start));
  Buffer* const to = buffers_.find(address_of(copy.to.start));
  const auto is_host = [](const Buffer* buffer) {
    return buffer == nullptr || buffer->kind == Buffer::Kind::pinned;
  };
  const std::uint64_t first = from == nullptr ? 0 : address_of(copy.from.start) - from->address;
  const std::uint64_t end = first + (copy.depth - 1) * copy.from.slice_pitch +
                            (copy.height - 1) * copy.from.pitch + copy.width;

  if (!is_host(from) && is_host(to)) {
    // The stream may be held up by a kernel that waits for this very thread.
    const bool is_queued =
        !has_waited && to != nullptr && !plan().survey &&
        when_reached(copy.stream, [copy, key = name(from->name)] {
          guarded([&] { record({Event::Kind::read_back, key, {digest_of_copy(copy)}}); });
        });
    if (is_queued) return;
    wait_for(copy.stream);
    record_read_back(*from, digest_of_copy(copy), first, end);
  } else if (to != nullptr && plan().survey) {
    wait_for(copy.stream);
    if (!plan().emulated) to->written.add(take_changes(*to));
    const bool brings_results = from != nullptr && from->written.has_any(first, end - first);
    for_each_row(copy, copy.to, [&](const std::byte* row) {
      if (brings_results) return to->written.add(address_of(row) - to->address, copy.width);
      to->written.remove(address_of(row) - to->address, copy.width);
    });
  }
}

void Tracer::waited(cudaError result) {
  if (is_fatal(result) && !has_failed_) {
    has_failed_ = true;
    record({Event::Kind::failure, name(error_name(result))});
  }
  if (result != cudaSuccess || !buffers_.any_shared()) return;
  for (auto& [address, buffer] : buffers_.all()) {
    if (!buffer.fresh || has_tripwire(buffer)) continue;
    ++buffer.looks;
    if (is_worth_a_look(buffer)) show(buffer);
  }
}

}  // namespace samebrot::tracer
