#include "machine/decode.hpp"

#include <algorithm>

#include "machine/atomic_order.hpp"
#include "machine/directives.hpp"
#include "machine/families.hpp"
#include "machine/modifiers.hpp"
#include "machine/position.hpp"

namespace samebrot::machine {
namespace {

void decode_computation(Builder& builder) {
  std::vector<ptx::Operand> written, read;
  if (builder.operand_count() != 0) written = builder.parts_of(builder.operand(0));
  for (std::size_t index = 1; index < builder.operand_count(); ++index) {
    for (ptx::Operand& part : builder.parts_of(builder.operand(index)))
      read.push_back(std::move(part));
  }
  if (builder.instruction().opcode == "mov.b128" && written.size() == 2 && read.size() == 2) {
    for (std::size_t half = 0; half < 2; ++half) {
      builder.compute("mov.b64", {builder.result(written[half], b64)},
                      {builder.source(read[half], b64)});
    }
    return;
  }
  const auto operation =
      isa::find_operation(builder.instruction().opcode, static_cast<unsigned>(written.size()),
                          static_cast<unsigned>(read.size()));
  if (!operation) throw Unsupported{};
  Values results, sources;
  for (std::size_t index = 0; index < read.size(); ++index) {
    sources.push_back(builder.source(read[index], operation->sources[index]));
  }
  for (std::size_t index = 0; index < written.size(); ++index) {
    results.push_back(builder.result(written[index], operation->results[index]));
  }
  if (operation->writes_carry) results.push_back(builder.carry());
  if (operation->reads_carry) sources.push_back(builder.carry());
  builder.compute(*operation, results, sources);
}

std::string name_instruction(const std::string& text) {
  const Opcode opcode(text);
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, opcode.name()) != names.end();
  };
  if (is_one_of({"tex", "tld4", "txq", "suld", "sust", "sured", "suq"})) {
    return text + " (textures and surfaces)";
  }
  if (is_one_of({"mma", "wmma", "wgmma", "ldmatrix", "stmatrix", "movmatrix", "tcgen05"})) {
    return text + " (tensor cores)";
  }
  if (is_one_of({"mapa", "getctarank"}) || (opcode.name() == "barrier" && opcode.has("cluster"))) {
    return text + " (blocks of a cluster that work together)";
  }
  return text;
}

void decode_routine(KernelLayout& layout, Routine& routine) {
  Builder builder(layout, routine);
  const ptx::Tuning* unknown = find_unknown_directive(*routine.function);
  for (std::size_t index = 0; index < routine.function->instructions.size(); ++index) {
    builder.begin(index);
    const Opcode opcode(builder.instruction().opcode);
    try {
      if (unknown != nullptr) throw Unsupported{"a function with the directive ." + unknown->name};
      if (!knows_modifiers(builder.instruction().opcode)) throw Unsupported{};
      if (!decode_transfer(builder, opcode) && !decode_control(builder, opcode) &&
          !decode_atomic(builder, opcode) && !decode_collective(builder, opcode) &&
          !decode_barrier(builder, opcode) && !decode_memory_barrier(builder, opcode) &&
          !decode_stack(builder, opcode)) {
        decode_computation(builder);
      }
      builder.end();
    } catch (const Unsupported& unsupported) {
      builder.undo();
      const std::string& what = unsupported.what;
      stop_as_unsupported(builder,
                          what.empty() ? name_instruction(builder.instruction().opcode) : what);
    }
  }
  builder.finish();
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
  }
  code->order_matters = code->order_matters || !atomics_commute(*code, false);
  kernel.ordered_atomic = find_ordered_atomic(*code);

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
