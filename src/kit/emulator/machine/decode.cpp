#include "machine/decode.hpp"

#include <algorithm>
#include <iterator>

#include "machine/atomic_order.hpp"
#include "machine/directives.hpp"
#include "machine/families.hpp"
#include "machine/position.hpp"
#include "machine/tiers.hpp"

namespace samebrot::machine {
namespace {

void decode_computation(Builder& builder, const ptx::Opcode& opcode) {
  Values results, sources;
  for (const ptx::Parameter& parameter : builder.signature()) {
    Values& values = parameter.is_result ? results : sources;
    std::ranges::copy(builder.values(parameter.name), std::back_inserter(values));
  }
  if (opcode.type() == Type::b128) {
    for (const unsigned half : {0, 1})
      builder.compute({Op::mov, {b64}}, {results[half]}, {sources[half]});
    return;
  }
  const auto operation = isa::find_operation(opcode, static_cast<unsigned>(results.size()),
                                             static_cast<unsigned>(sources.size()));
  if (!operation) throw Unsupported{};
  if (operation->writes_carry) results.push_back(builder.carry());
  if (operation->reads_carry) sources.push_back(builder.carry());
  builder.compute(opcode, *operation, results, sources);
}

void decode_instruction(Builder& builder, const ptx::Opcode& opcode) {
  builder.bind();
  if (isa::computes(opcode.op)) return decode_computation(builder, opcode);
  for (const auto family :
       {decode_transfer, decode_control, decode_atomic, decode_collective, decode_barrier,
        decode_memory_barrier, decode_cluster, decode_stack, decode_bulk_copy, decode_tensor_map,
        decode_matrix_product, decode_matrix_transfer, decode_warpgroup, decode_texture}) {
    if (family(builder, opcode)) return;
  }
  throw Unsupported{};
}

bool may_signal_host(const ptx::Instruction& instruction) {
  const ptx::Opcode& opcode = *instruction.opcode;
  return !opcode.is(Op::ld) && opcode.space != ptx::Space::shared &&
         (opcode.scope == ptx::ThreadScope::sys || opcode.ordering == ptx::Ordering::volatile_);
}

void decode_routine(KernelLayout& layout, Routine& routine) {
  Builder builder(layout, routine);
  const ptx::Tuning* unknown = find_unknown_directive(*routine.function);
  for (std::size_t index = 0; index < routine.function->instructions.size(); ++index) {
    builder.begin(index);
    const ptx::Opcode& opcode = *builder.instruction().opcode;
    try {
      if (unknown != nullptr) throw Unsupported{"a function with the directive ." + unknown->name};
      decode_instruction(builder, opcode);
      builder.end();
    } catch (const Unsupported& unsupported) {
      builder.undo();
      const std::string& what = unsupported.what;
      stop_as_unsupported(builder, what.empty() ? opcode.text : what);
    }
  }
  builder.finish();
  routine.careers = std::make_shared<Careers>();
}

}  // namespace

Kernel decode_kernel(const Linker& linker, const Symbol& symbol) {
  const auto code = std::make_shared<KernelCode>();
  KernelLayout layout(linker, *code);
  for (const Allocation& variable : linker.constant_variables()) {
    code->constant_variables[variable.address] = {variable.size};
  }
  const Routine& body = layout.routine_for(symbol);
  Kernel kernel;
  // NOLINTNEXTLINE(modernize-loop-convert): decoding a routine adds those that it calls.
  for (std::size_t index = 0; index < code->routines.size(); ++index) {
    Routine& routine = code->routines[index];
    decode_routine(layout, routine);
    kernel.functions.push_back(routine.function->name);
    kernel.local_bytes += routine.local_bytes;
    kernel.may_signal_host = kernel.may_signal_host ||
                             std::ranges::any_of(routine.function->instructions, may_signal_host);
  }
  code->order_matters = code->order_matters || !atomics_commute(*code, false);
  kernel.ordered_atomic = find_ordered_atomic(*code);
  kernel.schedule_place = code->schedule_place;

  kernel.symbol = symbol.function->name;
  for (const Slice parameter : body.parameters) {
    kernel.parameters.push_back({parameter.offset, parameter.size});
    kernel.parameter_bytes = parameter.offset + parameter.size;
  }
  kernel.static_shared_bytes = layout.close_shared() - reserved_shared_bytes;
  kernel.target = symbol.module->target;
  read_directives(*symbol.function, kernel);
  kernel.code = code;
  kernel.prints = code->prints;
  kernel.uses_heap = code->uses_heap;
  kernel.may_overflow =
      code->allocates || !deepest_stack(kernel, std::vector<std::uint32_t>(code->routines.size()));
  return kernel;
}

}  // namespace samebrot::machine
