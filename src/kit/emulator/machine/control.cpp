// Branches, calls, returns and exits.
#include <algorithm>
#include <cstring>

#include "machine/block.hpp"
#include "machine/families.hpp"
#include "machine/reporter.hpp"
#include "machine/stack.hpp"

namespace samebrot::machine {
namespace {

// Each call takes some local memory, so recursion ends.
constexpr std::uint32_t frame_alignment = 64;

void copy_slices(Warp& warp, const Step& step, Mask lanes, const Frame& from,
                 const std::vector<Slice>& sources, const Frame& to,
                 const std::vector<Slice>& targets) {
  for (std::size_t index = 0; index < std::min(sources.size(), targets.size()); ++index) {
    const std::uint32_t size = std::min(sources[index].size, targets[index].size);
    const std::uint32_t source = from.local_start + sources[index].offset;
    const std::uint32_t target = to.local_start + targets[index].offset;
    const auto copy = [&](auto bytes) {
      for_each_lane(lanes, [&](unsigned lane) {
        std::memcpy(warp.local.at(lane, target), warp.local.at(lane, source), bytes);
      });
    };
    if (size == 4) {
      copy(std::integral_constant<std::size_t, 4>{});
    } else if (size == 8) {
      copy(std::integral_constant<std::size_t, 8>{});
    } else if (size != 0) {
      copy(size);
    }
    if (!warp.is_traced) continue;
    tell(*warp.block, &Wants::order, [&](KernelListener& listener) {
      listener.passed(warp.block->grid.reporter->event_at(warp, from, step, lanes), source, target,
                      size);
    });
  }
}

void enter(Warp& warp, const Step& step, Mask lanes, const Routine& callee) {
  Frame& caller = *warp.frame;
  const auto start = static_cast<std::uint32_t>(round_up(caller.local_end + 1, frame_alignment));
  const auto known = std::ranges::find_if(caller.callees, [&](const Frame* frame) {
    return frame->call == &step && frame->routine == &callee && frame->local_start == start;
  });
  Frame* frame = known == caller.callees.end() ? nullptr : *known;
  if (frame == nullptr) {
    frame = caller.callees.emplace_back(&warp.block->frames.take(callee));
    frame->caller = &caller;
    frame->call = &step;
    frame->depth = caller.depth + 1;
    frame->local_start = start;
    frame->path =
        caller.path << 16U ^ (std::uint64_t{step.instruction} * 31 + caller.routine->index + 1);
  }
  grow_stack(warp, step, lanes, *frame);
  tell_of_order(warp, *frame, callee.steps.front(), lanes, &KernelListener::entered);
  copy_slices(warp, step, lanes, caller, caller.routine->calls[step.detail].arguments, *frame,
              callee.parameters);
  warp.groups.emplace_back(frame, callee.steps.data(), lanes);
}

void leave(Warp& warp, Frame& frame, Mask lanes) {
  frame.lanes &= ~lanes;
  if (frame.lanes != 0) return;
  if (frame.caller != nullptr) std::erase(frame.caller->callees, &frame);
  warp.block->frames.give_back(frame);
}

bool call_by_name(Warp& warp, const Step& step, Mask lanes) {
  enter(warp, step, lanes, *warp.frame->routine->calls[step.detail].callee);
  return false;
}

bool call_by_pointer(Warp& warp, const Step& step, Mask lanes) {
  const Address* pointers = warp.operand<Address>(step, 0);
  const auto& routines = warp.block->code.by_address;
  while (lanes != 0) {
    const auto target = routines.find(pointers[first_lane(lanes)]);
    if (target == routines.end()) {
      warp.stop(Outcome::Kind::fault, step, first_lane(lanes),
                "calls a pointer that leads to no device function of its module");
    }
    Mask same = 0;
    for_each_lane(lanes, [&](unsigned lane) {
      if (pointers[lane] == target->first) same |= lane_bit(lane);
    });
    enter(warp, step, same, *target->second);
    lanes &= ~same;
  }
  return false;
}

bool return_to_caller(Warp& warp, const Step& step, Mask lanes) {
  Frame& frame = *warp.frame;
  const Call& call = frame.caller->routine->calls[frame.call->detail];
  copy_slices(warp, step, lanes, frame, frame.routine->results, *frame.caller, call.results);
  warp.groups.emplace_back(frame.caller, frame.call + 1, lanes);
  leave(warp, frame, lanes);
  return false;
}

bool exit_thread(Warp& warp, const Step& step, Mask lanes) {
  tell_of_order(warp, *warp.frame, step, lanes, &KernelListener::leaving);
  for (Frame* frame = warp.frame; frame != nullptr; frame = frame->caller)
    leave(warp, *frame, lanes);
  warp.alive &= ~lanes;
  if (warp.alive == 0) --warp.block->warps_alive;
  if (warp.waiting_for_lanes != 0) settle_collectives(warp);
  if (warp.alive != 0 || warp.block->barriers_in_use != 0) settle_barriers(warp);
  return false;
}

bool stop_with_message(Warp& warp, const Step& step, Mask lanes) {
  warp.stop(static_cast<Outcome::Kind>(step.displacement), step, first_lane(lanes),
            warp.frame->routine->messages[step.detail]);
}

void add_stop(Builder& builder, Outcome::Kind kind, std::string problem) {
  std::vector<std::string>& messages = builder.routine.messages;
  Step& step = builder.act(stop_with_message, {}, {}, static_cast<std::uint32_t>(messages.size()));
  step.displacement = static_cast<std::int64_t>(kind);
  step.ends_flow = true;
  messages.push_back(std::move(problem));
}

bool sleep(Warp& warp, const Step&, Mask) {
  warp.note_poll(true);
  return true;
}

std::vector<Slice> slices_of(const Builder& builder, std::string_view list) {
  std::vector<Slice> slices;
  if (!builder.has(list)) return slices;
  for (const ptx::Operand& item : builder.operand(list).items) {
    const ptx::Variable* variable = builder.names.variable(builder.instruction().scope, item.name);
    if (variable == nullptr || variable->space != ptx::Space::param ||
        builder.names.is_kernel_parameter(*variable)) {
      throw Unsupported{"a call that passes registers"};
    }
    slices.push_back(builder.names.slice_of(*variable));
  }
  return slices;
}

void decode_call(Builder& builder) {
  const ptx::Operand& target = builder.operand("callee");
  Call call{nullptr, slices_of(builder, "d"), slices_of(builder, "a")};
  KernelLayout& layout = builder.layout;
  const auto index = static_cast<std::uint32_t>(builder.routine.calls.size());
  const Symbol* symbol = layout.linker.find(*builder.routine.module, target.name);
  const auto has_body = [](const Symbol& callee) {
    return !callee.function->scopes.empty() && !callee.function->is_kernel;
  };
  if (symbol == nullptr || symbol->function == nullptr) {
    if (layout.code.by_address.empty()) {
      for (const auto& [address, callee] : layout.linker.pointed_at()) {
        if (has_body(callee)) layout.code.by_address[address] = &layout.routine_for(callee);
      }
    }
    builder.routine.calls_pointers = true;
    builder.act(call_by_pointer, {}, {builder.value("callee")}, index);
  } else if (has_body(*symbol)) {
    call.callee = &layout.routine_for(*symbol);
    builder.act(call_by_name, {}, {}, index);
  } else {
    builder.act(built_in(builder, target.name, call), {}, {}, index);
  }
  builder.routine.calls.push_back(std::move(call));
}

void decode_jump_table(Builder& builder) {
  const ptx::Label* table =
      builder.names.label(builder.instruction().scope, builder.operand("targets").name);
  if (table == nullptr) builder.fail("its targets are not declared");
  for (std::size_t entry = 0; entry < table->targets.size(); ++entry) {
    const ValueIndex chosen = builder.temporary(predicate);
    builder.compute({Op::setp, {Type::u32}, {Modifier::eq}}, {chosen},
                    {builder.value("index"), builder.constant(b32, entry)});
    builder.branch(table->targets[entry], chosen);
  }
  add_stop(builder, Outcome::Kind::fault, "jumps past the end of a table");
}

}  // namespace

bool is_exit(const Step& step) { return step.kind == Step::Kind::act && step.act == exit_thread; }

void stop_as_unsupported(Builder& builder, const std::string& what) {
  add_stop(builder, Outcome::Kind::unsupported, "reaches " + what + ", which is not emulated");
}

void leave_routine(Builder& builder) {
  const bool is_kernel = builder.routine.function->is_kernel;
  builder.act(is_kernel ? exit_thread : return_to_caller, {}, {}).ends_flow = true;
}

bool decode_control(Builder& builder, const ptx::Opcode& opcode) {
  if (opcode.is(Op::bra)) {
    builder.branch(builder.operand("target").name);
  } else if (opcode.is(Op::brx)) {
    decode_jump_table(builder);
  } else if (opcode.is(Op::call)) {
    decode_call(builder);
  } else if (opcode.is(Op::ret)) {
    leave_routine(builder);
  } else if (opcode.is(Op::exit)) {
    builder.act(exit_thread, {}, {}).ends_flow = true;
  } else if (opcode.is(Op::trap, Op::brkpt)) {
    add_stop(builder, Outcome::Kind::trapped, "traps");
  } else if (opcode.is(Op::nanosleep)) {
    builder.act(sleep, {}, {});
  } else {
    // Launches never overlap here, and nothing counts events.
    return opcode.is(Op::griddepcontrol, Op::pmevent, Op::setmaxnreg);
  }
  return true;
}

}  // namespace samebrot::machine
