#include "checks/sites.hpp"

#include <algorithm>
#include <fstream>

#include "base/strings.hpp"
#include "machine/atomic_order.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::checks {
namespace {

// Before PTX had a memory model, these cache operators did the work of volatile.
ptx::ThreadScope scope_of_access(const ptx::Opcode& opcode) {
  if (!opcode.is(ptx::Op::ld, ptx::Op::st, ptx::Op::atom, ptx::Op::red, ptx::Op::sured) &&
      !opcode.has(ptx::Modifier::reduce))
    return {};
  return opcode.has(ptx::Modifier::cv, ptx::Modifier::wt) ? ptx::ThreadScope::sys : opcode.scope;
}

bool may_order(const ptx::Opcode& opcode) {
  using enum ptx::Ordering;
  return opcode.is(ptx::Op::fence) || ptx::is_one_of(opcode.ordering, acquire, release, acq_rel);
}

}  // namespace

KernelSites::KernelSites(const machine::Kernel& kernel)
    : code(kernel.code),
      symbol(kernel.symbol),
      name(ptx::readable_name(kernel.symbol)),
      origins(*kernel.code) {
  using ptx::Op, ptx::ThreadScope;
  for (const machine::Routine& routine : code->routines) {
    by_step_.emplace_back(routine.steps.size());
    for (const ptx::Instruction& instruction : routine.function->instructions) {
      const ptx::Opcode& opcode = *instruction.opcode;
      const ThreadScope scope = opcode.is(Op::fence) ? opcode.scope : scope_of_access(opcode);
      has_swap = has_swap || opcode.has(ptx::Modifier::cas);
      has_atomic_and =
          has_atomic_and || (opcode.is(Op::atom, Op::red) && opcode.has(ptx::Modifier::and_));
      has_fetch = has_fetch || opcode.is(Op::tex, Op::tld4);
      has_barrier = has_barrier || opcode.is(Op::bar);
      has_cluster_barrier = has_cluster_barrier || opcode.is(Op::cluster_barrier);
      has_system_fence = has_system_fence || (opcode.is(Op::fence) && scope == ThreadScope::sys);
      has_wide_fence = has_wide_fence || (scope >= ThreadScope::gpu && may_order(opcode));
      has_strong_write = has_strong_write || opcode.is(Op::cluster_barrier, Op::mbarrier_arrive) ||
                         (scope != ThreadScope::none && !opcode.is(Op::ld, Op::fence));
      has_narrow_scope =
          has_narrow_scope || ptx::is_one_of(scope, ThreadScope::cta, ThreadScope::cluster);
    }
  }
  nameless_.opcode = &ptx::opcode_of("st.u8");
  nameless_.scope = ThreadScope::sys;
  nameless_.size = 1;
  nameless_.place = {"a line that is not known"};
  give_number(nameless_, last_number);
}

void KernelSites::give_number(Site& site, std::uint32_t number) {
  site.number = number;
  std::unique_ptr<Row>& row = by_number_[number / sites_in_a_row];
  if (!row) row = std::make_unique<Row>();
  const Site*& entry = (*row)[number % sites_in_a_row];
  if (entry == nullptr) entry = &site;
}

const Site& KernelSites::add(const machine::Frame& frame, const machine::Step& step,
                             std::atomic<const Site*>& first) {
  using ptx::Op;
  const std::scoped_lock lock(mutex_);
  for (const Site* site = first; site != nullptr; site = site->next) {
    if (site->path == frame.path) return *site;
  }
  const machine::Routine& routine = *frame.routine;
  const ptx::Opcode& opcode = *machine::instruction_of(frame, step).opcode;
  Site& site = sites_.emplace_back();
  site.chain = machine::chain_of(frame, step);
  site.opcode = &opcode;
  site.scope = scope_of_access(opcode);
  // A matrix is moved in words, or in the elements of one that is transposed.
  site.size = opcode.is(Op::wgmma) ? 2 : width(opcode.type()) / 8 * opcode.vector;
  site.is_atomic = opcode.is(Op::atom, Op::red) || (opcode.is(Op::sured) && step.results == 1);
  site.is_copy = opcode.is(Op::cp_async, Op::bulk_load, Op::bulk_store);
  site.is_fetch = opcode.is(Op::tex, Op::tld4);
  site.is_async = opcode.has(ptx::Modifier::async) || opcode.is(Op::wgmma);
  site.stores = (step.is_transfer != 0 && step.results == 0) || opcode.has(ptx::Modifier::exch) ||
                (site.is_copy && !opcode.has(ptx::Modifier::reduce));
  site.observes = site.is_atomic ? routine.atomics[step.detail].result_is_read
                                 : site.is_strong() && opcode.is(Op::ld);
  if (opcode.is(Op::ld) && opcode.ordering == ptx::Ordering::volatile_)
    site.purpose = purpose_of_load(routine, step.instruction);
  site.shared_variable = origins.variable_of(routine, step.instruction, Space::shared);
  site.local_variable = origins.variable_of(routine, step.instruction, Space::local);
  site.path = frame.path;
  site.next = first;
  give_number(site,
              static_cast<std::uint32_t>(std::min<std::size_t>(sites_.size() - 1, last_number)));
  first.store(&site, std::memory_order_release);
  return site;
}

const Place& KernelSites::place_of(const Site& site) {
  const std::scoped_lock lock(mutex_);
  if (!site.place) {
    const ptx::SourcePosition position = machine::nearest_users_position(positions_, site.chain);
    site.place = {machine::position_of(positions_, site.chain), position.file, position.line,
                  position.line == 0};
  }
  return *site.place;
}

bool KernelSites::may_follow_return(const Site& site) {
  const Place& place = place_of(site);
  const std::scoped_lock lock(mutex_);
  if (site.may_follow_return) return *site.may_follow_return;
  std::ifstream source(path_from_utf8(place.file));
  bool may = true;
  std::string text;
  for (std::uint64_t line = 1; line <= place.line && std::getline(source, text); ++line) {
    const auto has = [&](const char* word) { return text.find(word) != text.npos; };
    may = (may && !has("__global__")) || has("__device__") || has("return") || has("RETURN");
  }
  return site.may_follow_return.emplace(may);
}

bool KernelSites::commutes() {
  const std::scoped_lock lock(mutex_);
  if (commutes_) return *commutes_;
  // samebrot::Sum reads what its atomics return, but only to carry.
  bool are_sums = true;
  for (const machine::Routine& routine : code->routines) {
    for (const machine::Atomic& atomic : routine.atomics) {
      const auto index =
          static_cast<std::size_t>(atomic.instruction - routine.function->instructions.data());
      are_sums = are_sums && (atomic.space == Space::shared ||
                              machine::users_position(positions_, {{&routine, index}})
                                  .file.ends_with("samebrot/sum/atomic.hpp"));
    }
  }
  return commutes_.emplace(are_sums || machine::atomics_commute(*code, false));
}

const Root* KernelSites::shared_variable_at(Address offset) const {
  const auto found = std::ranges::find_if(origins.roots, [&](const Root& root) {
    return root.space == Space::shared && (root.is_dynamic ? offset >= code->dynamic_shared_start
                                                           : offset - root.first < root.size);
  });
  return found == origins.roots.end() ? nullptr : &*found;
}

}  // namespace samebrot::checks
