#include "checks/origins.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace samebrot::checks {
namespace {

using machine::Routine, machine::Space;
using ptx::Op, ptx::Operand;

// Both compilers put all of a function's arrays in one variable, and take each one's address as a
// sum with this register.
constexpr std::string_view array_base = "%SPL";

bool marks_array(const ptx::Instruction& instruction) {
  const std::vector<Operand>& operands = instruction.operands;
  return instruction.opcode->is(Op::add) && operands.size() == 3 &&
         operands[1].name == array_base && operands[2].kind == Operand::Kind::integer;
}

bool has_result(const ptx::Instruction& instruction) {
  const std::vector<ptx::Signature>& signatures = instruction.opcode->signatures;
  return !instruction.operands.empty() && !signatures.empty() && !signatures.front().empty() &&
         signatures.front().front().is_result;
}

// Follows registers and the parameters of calls, in whatever order their instructions run.
class Flow {
 public:
  using Node = std::size_t;

  Flow(const machine::KernelCode& code, std::vector<Root>& roots)
      : code_(code), roots_(roots), names_(code.routines.size()) {
    origins_.push_back({{}, true});
    for (const Routine& routine : code.routines) {
      routine_ = &routine;
      find_arrays();
      for (const ptx::Instruction& instruction : routine.function->instructions) add(instruction);
    }
    std::vector<bool> is_defined(origins_.size());
    for (const Rule& rule : rules_) is_defined[rule.result] = true;
    for (Node node = 0; node < origins_.size(); ++node) {
      if (!is_defined[node] && origins_[node].roots.empty()) origins_[node].may_be_rootless = true;
    }
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Rule& rule : rules_) has_changed = apply(rule) || has_changed;
    }
  }

  Origin origin_of(const Routine& routine, const Operand& address) {
    routine_ = &routine;
    return origins_[node_of(address)];
  }

 private:
  static constexpr Node number = 0;
  static constexpr std::size_t most_roots = 16;

  /// The result may be a sum of the two, or their difference.
  struct Rule {
    Node result = 0, first = number, second = number;
    bool subtracts = false;
  };

  void find_arrays() {
    array_starts_.clear();
    if (std::ranges::count(routine_->variables, Space::local,
                           [](const auto& entry) { return entry.second.space; }) != 1)
      return;
    for (const auto& [name, placed] : routine_->variables) {
      if (placed.space == Space::local) depot_ = placed;
    }
    for (const ptx::Instruction& instruction : routine_->function->instructions) {
      if (marks_array(instruction)) array_starts_.insert(instruction.operands[2].bits);
    }
  }

  Node node_of_root(Root root) {
    const auto [entry, is_new] = root_nodes_.try_emplace(
        {root.space, root.first, root.is_dynamic, root.routine}, origins_.size());
    if (is_new) {
      origins_.push_back({{static_cast<std::uint32_t>(roots_.size())}});
      roots_.push_back(std::move(root));
    } else if (Root& known = roots_[origins_[entry->second].roots.front()];
               known.name != root.name) {
      known.has_aliases = true;
    }
    return entry->second;
  }

  Node node_of_array(std::uint64_t start) {
    const auto next = array_starts_.upper_bound(start);
    const std::uint64_t end = next == array_starts_.end() ? depot_.size : *next;
    return node_of_root({{Space::local, depot_.first + start, end - start}, "", routine_});
  }

  Node node_of(const Routine& routine, const std::string& name) {
    const auto [entry, is_new] = names_[routine.index].try_emplace(name, origins_.size());
    if (is_new) origins_.emplace_back();
    return entry->second;
  }

  Node node_of(const Operand& operand) {
    if (operand.name.empty()) return number;
    const auto variable = routine_->variables.find(operand.name);
    if (variable == routine_->variables.end()) return node_of(*routine_, operand.name);
    // All of local memory, until a sum picks an array.
    if (variable->second.space == Space::local) return node_of_root({{Space::local}});
    return node_of_root({variable->second, operand.name});
  }

  // Each call declares the same names for its arguments.
  Node node_of_argument(const ptx::Instruction& instruction, const Operand& operand) {
    return node_of(*routine_, operand.name + '/' + std::to_string(instruction.scope));
  }

  void add_call(const ptx::Instruction& instruction) {
    const auto target =
        std::ranges::find(instruction.operands, Operand::Kind::name, &Operand::kind);
    if (target == instruction.operands.end() || target + 1 == instruction.operands.end()) return;
    const std::vector<Operand>& arguments = target[1].items;
    for (const Routine& callee : code_.routines) {
      const bool is_named = callee.function->name == target->name;
      if (!is_named && !target->name.starts_with('%')) continue;
      const std::vector<ptx::Variable>& parameters = callee.function->parameters;
      for (std::size_t index = 0; index < std::min(arguments.size(), parameters.size()); ++index) {
        rules_.push_back({node_of(callee, parameters[index].name),
                          is_named ? node_of_argument(instruction, arguments[index]) : number});
      }
    }
  }

  Node node_of_parameter(const Operand& address, std::uint64_t offset) {
    const std::vector<ptx::Variable>& parameters = routine_->function->parameters;
    const auto found = std::ranges::find(parameters, address.name, &ptx::Variable::name);
    if (found == parameters.end()) return number;
    if (!routine_->function->is_kernel) return offset == 0 ? node_of(address) : number;
    const auto index = static_cast<std::size_t>(found - parameters.begin());
    return node_of_root({{Space::parameter, routine_->parameters[index].offset + offset}});
  }

  void add(const ptx::Instruction& instruction) {
    const ptx::Opcode& opcode = *instruction.opcode;
    const std::vector<Operand>& operands = instruction.operands;
    const bool moves_parameter = opcode.space == ptx::Space::param && operands.size() == 2 &&
                                 width(opcode.type()) == 64 && !opcode.has_float();
    if (opcode.is(Op::call)) return add_call(instruction);
    if (opcode.is(Op::st) && moves_parameter && operands[0].bits == 0)
      rules_.push_back({node_of_argument(instruction, operands[0]), node_of(operands[1])});
    if (!has_result(instruction)) return;
    const std::span results =
        operands[0].items.empty() ? std::span(operands).first(1) : std::span(operands[0].items);
    for (std::size_t part = 0; part < results.size(); ++part) {
      const Node result = node_of(results[part]);
      if (opcode.is(Op::ld) && moves_parameter) {
        rules_.push_back({result, node_of_parameter(operands[1], operands[1].bits + 8 * part)});
      } else if (results.size() > 1 || opcode.has_float() || !add_arithmetic(instruction, result)) {
        rules_.push_back({result});
      }
    }
  }

  bool add_arithmetic(const ptx::Instruction& instruction, Node result) {
    const ptx::Opcode& opcode = *instruction.opcode;
    const std::vector<Operand>& operands = instruction.operands;
    const auto source = [&](std::size_t index) {
      return index < operands.size() ? node_of(operands[index]) : number;
    };
    constexpr std::uint64_t largest_alignment = 4096;
    const bool takes_low_bits = opcode.is(Op::bit_and) && operands.back().name.empty() &&
                                operands.back().bits < largest_alignment;
    if (marks_array(instruction) && !array_starts_.empty()) {
      rules_.push_back({result, node_of_array(operands[2].bits)});
    } else if (opcode.is(Op::mov, Op::cvt, Op::cvta, Op::mapa)) {
      rules_.push_back({result, source(1)});
    } else if (opcode.is(Op::add, Op::sub, Op::bit_or, Op::bit_xor, Op::bit_and) &&
               !takes_low_bits) {
      rules_.push_back({result, source(1), source(2), opcode.is(Op::sub)});
    } else if (opcode.is(Op::neg, Op::bit_not)) {
      rules_.push_back({result, number, source(1), true});
    } else if (opcode.is(Op::mad)) {
      rules_.push_back({result, source(3)});
    } else if (opcode.is(Op::selp, Op::min, Op::max)) {
      rules_.push_back({result, source(1)});
      rules_.push_back({result, source(2)});
    } else {
      return false;
    }
    return true;
  }

  bool apply(const Rule& rule) {
    const Origin &first = origins_[rule.first], &second = origins_[rule.second];
    Origin joined = origins_[rule.result];
    if (joined.is_wild) return false;
    // A parameter may be a mere number.
    const auto is_variable = [&](std::uint32_t root) {
      return roots_[root].space != Space::parameter;
    };
    joined.may_be_rootless |= first.may_be_rootless && second.may_be_rootless;
    for (const Origin* source : {&first, &second}) {
      for (const std::uint32_t root : source->roots) {
        const auto place = std::ranges::lower_bound(joined.roots, root);
        if (place == joined.roots.end() || *place != root) joined.roots.insert(place, root);
      }
    }
    joined.is_wild = first.is_wild || second.is_wild || joined.roots.size() > most_roots ||
                     (rule.subtracts && std::ranges::any_of(second.roots, is_variable));
    if (joined == origins_[rule.result]) return false;
    origins_[rule.result] = std::move(joined);
    return true;
  }

  const machine::KernelCode& code_;
  std::vector<Root>& roots_;
  const Routine* routine_ = nullptr;
  machine::Placed depot_;
  std::set<std::uint64_t> array_starts_;
  std::vector<std::unordered_map<std::string, Node>> names_;
  std::map<std::tuple<Space, machine::Address, bool, const Routine*>, Node> root_nodes_;
  std::vector<Origin> origins_;
  std::vector<Rule> rules_;
};

}  // namespace

Origins::Origins(const machine::KernelCode& code) {
  Flow flow(code, roots);
  for (const Routine& routine : code.routines) {
    for (const ptx::Instruction& instruction : routine.function->instructions) {
      const ptx::Opcode& opcode = *instruction.opcode;
      // Where these write is in a surface object or a tensor map.
      if (opcode.is(Op::sust, Op::sured) ||
          (opcode.is(Op::bulk_store) && opcode.has(ptx::Modifier::tensor))) {
        of_writes.emplace_back();
        continue;
      }
      if (!opcode.is(Op::ld, Op::st, Op::atom, Op::red, Op::cp_async, Op::bulk_load, Op::bulk_store,
                     Op::matrix_load, Op::matrix_store, Op::map_replace, Op::map_copy) ||
          opcode.space == ptx::Space::param)
        continue;
      // Of a copy's two, the target comes first.
      const auto address =
          std::ranges::find(instruction.operands, Operand::Kind::address, &Operand::kind);
      if (address == instruction.operands.end()) continue;
      const Origin origin = flow.origin_of(routine, *address);
      if (origin.is_sure() && opcode.space != ptx::Space::global)
        of_accesses_[&instruction] = origin;
      const bool may_be_global = opcode.space.value_or(ptx::Space::global) == ptx::Space::global;
      if (may_be_global && !opcode.is(Op::ld, Op::matrix_load) &&
          std::ranges::count(of_writes, origin) == 0)
        of_writes.push_back(origin);
    }
  }
}

const Root* Origins::variable_of(const Routine& routine, std::size_t instruction,
                                 Space space) const {
  const auto found = of_accesses_.find(routine.function->instructions.data() + instruction);
  if (found == of_accesses_.end()) return nullptr;
  const Root* only = nullptr;
  for (const std::uint32_t index : found->second.roots) {
    if (roots[index].space != space) continue;
    if (only != nullptr) return nullptr;
    only = &roots[index];
  }
  return only != nullptr && (only->size != 0 || only->is_dynamic) ? only : nullptr;
}

}  // namespace samebrot::checks
