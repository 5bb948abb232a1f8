#include "compiler/writer.hpp"

#include <algorithm>

#include "compiler/transfers.hpp"

namespace samebrot::compiler {
namespace {

using machine::NativeCode, machine::NativeLink;
using Exit = NativeCode::Exit;

class Writer {
 public:
  Writer(const Plan& plan, NativeCode& code) : plan_(plan), code_(code) {}

  std::string write() {
    const std::size_t end = plan_.routine.steps.size();
    code_.checkpoints.resize(end + 1);
    for (std::size_t index = 0; index < end; ++index) {
      if (plan_.steps[index].is_meeting) code_.checkpoints[index].slot = registers_.take_slots(1);
    }
    for (index_ = 0; index_ < end; ++index_) {
      if (is_entry(index_)) begin_entry();
      write_step();
    }
    ir_.line("br label %step{0}\nstep{0}:\nunreachable", end);
    for (std::size_t number = 0; number < code_.exits.size(); ++number) {
      ir_.line("exit{}:", number);
      ir_.line("ret {}", (active().resized(64) + (number << warp_size)).typed());
    }
    for (auto next = static_cast<std::uint32_t>(end), index = next; index-- > 0;) {
      code_.checkpoints[index].next_entry = next;
      if (is_entry(index)) next = index;
    }
    code_.width = plan_.variant.width;
    code_.slots = registers_.slots();
    code_.unwritten = plan_.steps.front().live;
    return fmt::format(
        "define i64 @run(ptr noalias align 64 %registers, ptr noalias %packed, ptr %link, "
        "i32 %entry, i32 %lanes) nounwind \"target-cpu\"=\"x86-64-v{}\" \"tune-cpu\"=\"generic\" "
        "\"target-features\"=\"+fast-gather\" {{\n"
        "%active = alloca i32\nstore i32 %lanes, ptr %active\n"
        "switch i32 %entry, label %step{} [{}]\nstart:\n{}}}\n{}",
        plan_.target == Target::avx512 ? 4 : 3, end, cases_, ir_.text(), ir_.declarations());
  }

 private:
  /// A result that the stretch must not be committed with.
  struct Doubt {
    const Step* step = nullptr;
    Term lanes, term;
    /// Then `term` is a double, and not a truth.
    bool is_of_nan = false;
  };

  [[nodiscard]] const Step& step() const { return plan_.routine.steps[index_]; }
  [[nodiscard]] const Planned& planned() const { return plan_.steps[index_]; }
  [[nodiscard]] std::span<const Place> results() const {
    return plan_.operands(index_).first(step().results);
  }
  [[nodiscard]] std::span<const Place> sources() const {
    return plan_.operands(index_).subspan(step().results);
  }

  [[nodiscard]] bool is_entry(std::size_t index) const {
    if (index == 0 || plan_.steps[index].is_target) return true;
    const Step& before = plan_.routine.steps[index - 1];
    const Method method = plan_.steps[index - 1].method;
    return method == Method::action ||
           (method == Method::jump && (plan_.is_certain(before) || plan_.tells_of_leaving(before)));
  }

  Term active() { return ir_.load(i32, 1, ir_.named("%active")); }
  void set_active(const Term& lanes) { ir_.store(lanes, ir_.named("%active")); }

  Term guard() {
    const Term bits = registers_.bases(step().guard).bits;
    return step().flip != 0 ? ~bits : bits;
  }

  Term lanes_of_step() {
    if (plan_.is_certain(step())) return active();
    const Term holds = guard();
    return active() & (holds.count == 1 ? holds.resized(32, true) : holds.as(i32));
  }

  std::string add_exit(Exit::Kind kind, std::size_t at, std::vector<const Step*> culprits = {}) {
    code_.exits.push_back({kind, &plan_.routine.steps[at], entries_, std::move(culprits)});
    return fmt::format("exit{}", code_.exits.size() - 1);
  }

  void give_up_if(const Term& condition, std::vector<const Step*> culprits) {
    ir_.rarely(condition, add_exit(Exit::Kind::gives_up, checkpoint_, std::move(culprits)));
  }

  void branch_if(const Term& condition, std::string_view label) {
    ir_.line("br {0}, label %{1}, label %{2}\n{2}:", condition.typed(), label, ir_.new_name());
  }

  void settle_doubts() {
    if (doubts_.empty()) return;
    Term doubted = ir_.constant(i32, 0);
    std::vector<const Step*> culprits;
    for (const auto& [culprit, lanes, term, is_of_nan] : std::exchange(doubts_, {})) {
      const Term truths = is_of_nan ? term.as_real().is("uno", term.as_real()) : term;
      doubted = doubted | (lanes & (truths.count == 1 ? truths.resized(32, true)
                                                      : truths.spread(warp_size).as(i32)));
      culprits.push_back(culprit);
    }
    give_up_if(doubted.is("ne", 0), std::move(culprits));
  }

  void tell_listeners(bool of_store) {
    if (auto told = transfers_.tell(of_store)) give_up_if(~told->first, std::move(told->second));
  }

  /// Makes the frame whole for the step `at`, which is this one or the next.
  void checkpoint(std::size_t at) {
    settle_doubts();
    tell_listeners(false);
    registers_.commit(plan_.steps[at].live, index_, active());
    checkpoint_ = at;
    code_.checkpoints[at].registers = registers_.packed_among(plan_.steps[at].live);
    code_.checkpoints[at].meetings = plan_.steps[at].meetings;
  }

  void skip_to_waiting_lanes(std::size_t at) {
    const std::vector<std::uint32_t>& meetings = plan_.steps[at].meetings;
    if (!meetings.empty()) branch_if(active().is("eq", 0), fmt::format("step{}", meetings.front()));
  }

  void begin_entry() {
    ir_.line("br label %step{0}\nstep{0}:", index_);
    registers_.forget();
    code_.checkpoints[index_].entry = entries_;
    cases_ += fmt::format(" i32 {}, label %step{}", entries_++, index_);
    if (planned().is_meeting) {
      const Term waiting = registers_.slot_address(code_.checkpoints[index_].slot);
      set_active(active() | ir_.load(i32, 1, waiting));
      ir_.store(ir_.constant(i64, 0), waiting);
    }
    if (planned().is_meeting || (index_ != 0 && plan_.steps[index_ - 1].parts))
      skip_to_waiting_lanes(index_);
    checkpoint(index_);
  }

  void write_step() {
    // clang-format off
    switch (planned().method) {
      case Method::jump: return write_jump();
      case Method::action: return write_action();
      case Method::kernel: write_kernel(); break;
      case Method::index: write_index(); break;
      case Method::load: case Method::store: write_transfer(); break;
      default: write_arithmetic();
    }
    // clang-format on
    if (is_entry(index_ + 1)) checkpoint(index_ + 1);
  }

  void write_jump() {
    checkpoint(index_);
    const std::size_t target = plan_.target_of(index_);
    const std::string label = fmt::format("step{}", target);
    if (step().kind == Step::Kind::repeat) {
      const Term place = link_field(ir_, offsetof(NativeLink, repeats_left));
      const Term left = ir_.load(i32, 1, place);
      give_up_if(left.is("sle", 1), {});
      ir_.store(left - left.like(1), place);
      return ir_.line("br label %{}\n{}:", label, ir_.new_name());
    }
    if (!planned().parts) {
      branch_if(guard(), label);
    } else {
      const Term taking = lanes_of_step();
      const Term waiting = registers_.slot_address(code_.checkpoints[target].slot);
      ir_.store(ir_.load(i32, 1, waiting) | taking, waiting);
      set_active(active() & ~taking);
      if (plan_.tells_of_leaving(step())) {
        code_.checkpoints[index_].meetings.push_back(static_cast<std::uint32_t>(target));
        ir_.store(taking, link_field(ir_, offsetof(NativeLink, leaving)));
        branch_if(taking.is("ne", 0), add_exit(Exit::Kind::leaves, index_));
      }
      if (!is_entry(index_ + 1)) skip_to_waiting_lanes(index_ + 1);
    }
    if (!is_entry(index_ + 1)) checkpoint(index_ + 1);
  }

  void hand_over_operands() {
    checkpoint(index_);
    for (const Place place : sources()) registers_.unpack(place);
  }

  void write_action() {
    hand_over_operands();
    registers_.unpack(step().guard);
    const Exit::Kind kind = !plan_.is_certain(step())  ? Exit::Kind::acts
                            : is_exit(step())          ? Exit::Kind::ends
                            : is_plain_barrier(step()) ? Exit::Kind::synchronises
                                                       : Exit::Kind::acts;
    ir_.line("br label %{}\n{}:", add_exit(kind, index_), ir_.new_name());
    for (const Place place : results()) registers_.leave_to_frame(place);
  }

  void write_kernel() {
    hand_over_operands();
    const bool is_for_one = !planned().operands.front().varies();
    const auto address = [](auto* known) { return reinterpret_cast<std::uintptr_t>(known); };
    ir_.line("call void inttoptr (i64 {} to ptr)(ptr %registers, i64 {}, {}, i64 {})",
             address(step().compute), address(&step().at),
             (is_for_one ? ir_.constant(i32, 1) : lanes_of_step()).typed(), step().detail);
    registers_.forget_vectors();
    for (const Place place : results()) registers_.leave_to_frame(place);
    if (is_for_one) define(0, {registers_.first_lane(results().front())});
    checkpoint(index_ + 1);
  }

  void define(std::size_t result, const Operand& bases) {
    const Place place = results()[result];
    const Shape shape = planned().operands[result];
    Operand value = registers_.widened(bases, planned().shape, shape);
    if (plan_.is_lasting(place) && !plan_.is_certain(step()))
      value = {choose(step_guard_, value.bits, registers_.bases(place).bits)};
    registers_.write(place, shape, value);
  }

  void write_index() {
    step_guard_ = guard();
    const machine::IndexRegister index = *index_read_by(step());
    const unsigned count = planned().shape.count, each = warp_size / count;
    const bool is_of_block = index == machine::IndexRegister::block;
    const Term table = ir_.load(pointer, 1,
                                link_field(ir_, is_of_block ? offsetof(NativeLink, block_index)
                                                            : offsetof(NativeLink, thread_index)));
    const Term values = ir_.offset(table, step().detail * (is_of_block ? 4 : 4 * warp_size));
    if (planned().shape.varies()) return define(0, {ir_.load(i32, warp_size, values)});
    std::vector<Term> bases;
    for (std::uint64_t lane = 0; lane < warp_size; lane += each) {
      bases.push_back(index == machine::IndexRegister::lane
                          ? ir_.constant(i32, lane)
                          : ir_.load(i32, 1, ir_.offset(values, 4 * lane)));
    }
    define(0, {joined(bases)});
  }

  void write_transfer() {
    step_guard_ = guard();
    const Term lanes = lanes_of_step();
    if (const std::optional<Term> holds = transfers_.check(index_, lanes))
      give_up_if(~*holds, {&step()});
    if (planned().method == Method::store) {
      settle_doubts();
      tell_listeners(false);
      if (plan_.variant.of_stores != machine::Hearing::none) {
        hand_over_operands();
        tell_listeners(true);
        registers_.forget_vectors();
      }
      transfers_.store(index_, lanes);
      return checkpoint(index_ + 1);
    }
    const std::vector<Term> loaded = transfers_.load(index_, lanes);
    for (std::size_t result = 0; result < loaded.size(); ++result) define(result, {loaded[result]});
  }

  void check_guess(isa::Form form, std::vector<Operand> ends, const Term& first) {
    const std::uint64_t last_column = plan_.variant.width - 1;
    const bool is_signed_source = is_signed(form.op == ptx::Op::cvt ? form.source : form.type);
    Term fails = ir_.constant(i1, 0, first.count);
    for (std::size_t source = 0; source < ends.size(); ++source) {
      const auto stride = static_cast<std::uint64_t>(planned().operands[1 + source].stride);
      if (stride == 0) continue;
      const Term start = std::exchange(ends[source].bits, ends[source].bits + stride * last_column);
      fails = fails | ends[source].bits.is(is_signed_source ? "slt" : "ult", start);
    }
    const Term last = translation_of(form)(form, ends).results.front().bits;
    fails = fails |
            last.is("ne", first + static_cast<std::uint64_t>(planned().shape.stride) * last_column);
    give_up_if(any(fails), {&step()});
  }

  void write_arithmetic() {
    step_guard_ = guard();
    const isa::Form form = *form_of(plan_.routine, step());
    const Shape shape = planned().shape;
    std::vector<Operand> operands;
    for (std::size_t source = 0; source < sources().size(); ++source) {
      const std::int64_t stride =
          shape.varies() ? 0 : planned().operands[step().results + source].stride;
      // One truth can choose between vectors.
      const bool is_choice = form.op == ptx::Op::selp && source == 2;
      operands.push_back(is_choice ? registers_.bases(sources()[source])
                                   : registers_.read(sources()[source], {shape.count, stride}));
    }
    const Translated translated = translation_of(form)(form, operands);
    const Term& first = translated.results.front().bits;
    if (planned().method == Method::guess) check_guess(form, operands, first);
    if (translated.passes_nan && plan_.is_certain(step())) {
      std::erase_if(doubts_, [&](const Doubt& doubt) {
        return doubt.is_of_nan &&
               std::ranges::count(operands, doubt.term.text,
                                  [](const Operand& each) { return each.bits.text; }) != 0;
      });
    }
    if (translated.doubt || translated.doubts_nan)
      doubts_.push_back(
          {&step(), lanes_of_step(), translated.doubt.value_or(first), translated.doubts_nan});
    for (std::size_t result = 0; result < translated.results.size(); ++result)
      define(result, translated.results[result]);
  }

  const Plan& plan_;
  NativeCode& code_;
  Ir ir_;
  Registers registers_{ir_, plan_};
  Transfers transfers_{ir_, plan_, registers_, code_};
  /// The step that is being written, and the last at which the frame was whole.
  std::size_t index_ = 0, checkpoint_ = 0;
  /// As it was before the step's results were written.
  Term step_guard_;
  std::vector<Doubt> doubts_;
  std::uint32_t entries_ = 0;
  std::string cases_;
};

}  // namespace

std::string write_module(const Plan& plan, NativeCode& code) { return Writer(plan, code).write(); }

}  // namespace samebrot::compiler
