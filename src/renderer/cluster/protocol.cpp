// The messages: fixed-width numbers, which are little-endian on every target, and counted text.
#include "cluster/protocol.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "cluster/network.hpp"

namespace samebrot::cluster {
namespace {

/// Raise this with any change to a message.
constexpr std::uint32_t protocol_version = 2;

enum class Kind : std::uint8_t { task, dismissal, outcome, bad_input, machine_failed };

class Writer {
 public:
  explicit Writer(Kind kind) { (*this)(protocol_version, kind); }

  template <typename... Values>
  void operator()(const Values&... values) {
    (put(values), ...);
  }

  void send_to(unsigned rank) const { send(rank, bytes_of(message_)); }

 private:
  template <typename Number>
  void put(const Number& number) {
    static_assert(std::is_trivially_copyable_v<Number>);
    message_.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  void put(const std::string& text) {
    put(std::uint64_t{text.size()});
    message_ += text;
  }

  std::string message_;
};

class Reader {
 public:
  explicit Reader(unsigned rank) : message_(receive(rank)), rest_(message_) {
    std::uint32_t version = 0;
    (*this)(version, kind);
    if (version != protocol_version) refuse();
  }

  template <typename... Values>
  void operator()(Values&... values) {
    (get(values), ...);
  }

  Kind kind{};

 private:
  [[noreturn]] static void refuse() {
    throw MachineError("the ranks of this job run different versions of samebrot");
  }
  ByteSpan take(std::size_t size) {
    if (size > rest_.size()) refuse();
    const ByteSpan taken = rest_.first(size);
    rest_ = rest_.subspan(size);
    return taken;
  }
  template <typename Number>
  void get(Number& number) {
    std::memcpy(&number, take(sizeof number).data(), sizeof number);
  }
  void get(std::string& text) {
    std::uint64_t size = 0;
    get(size);
    const ByteSpan bytes = take(size);
    text.assign(bytes.begin(), bytes.end());
  }

  Bytes message_;
  ByteSpan rest_;
};

// Each list of fields serves both directions.
void task_fields(auto& transfer, auto& task, auto& scene_text) {
  transfer(scene_text, task.rows.first, task.rows.count, task.product, task.expected_scenes);
}

void outcome_fields(auto& transfer, auto& outcome) {
  auto& report = outcome.report;
  transfer(outcome.host, report.backend, report.method, report.device, report.fallback_reason,
           report.orbit_length, report.orbit_seconds, report.table_seconds, report.startup_seconds,
           report.pixel_seconds, report.kernel_seconds, report.color_density, report.color_offset,
           report.plain_color);
}

}  // namespace

void send_task(unsigned rank, const Task& task) {
  Writer writer(Kind::task);
  const std::string scene_text = to_toml(task.scene);
  task_fields(writer, task, scene_text);
  writer.send_to(rank);
}

void send_dismissal(unsigned rank) { Writer(Kind::dismissal).send_to(rank); }

std::optional<Task> receive_task() {
  Reader reader(0);
  if (reader.kind == Kind::dismissal) return std::nullopt;
  Task task;
  std::string scene_text;
  task_fields(reader, task, scene_text);
  task.scene = parse_scene(scene_text, "the scene from rank 0").scene;
  return task;
}

void send_outcome(const Outcome& outcome) {
  Writer writer(Kind::outcome);
  outcome_fields(writer, outcome);
  writer.send_to(0);
  send(0, outcome.image);
  send(0, bytes_of(std::span(outcome.counts)));
}

void send_failure(const std::string& message, bool bad_input) {
  Writer writer(bad_input ? Kind::bad_input : Kind::machine_failed);
  writer(message);
  writer.send_to(0);
}

Outcome receive_outcome(unsigned rank) {
  Reader reader(rank);
  if (reader.kind != Kind::outcome) {
    std::string message;
    reader(message);
    if (reader.kind == Kind::bad_input) throw InputError(message);
    throw MachineError(message);
  }
  Outcome outcome;
  outcome_fields(reader, outcome);
  outcome.image = receive(rank);
  const Bytes counts = receive(rank);
  outcome.counts.resize(counts.size() / sizeof(std::uint64_t));
  std::ranges::copy(counts, reinterpret_cast<std::uint8_t*>(outcome.counts.data()));
  return outcome;
}

}  // namespace samebrot::cluster
