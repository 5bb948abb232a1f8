#include "machine/reporter.hpp"

#include "machine/block.hpp"

namespace samebrot::machine {
namespace {

std::uint64_t read(const Warp& warp, const Step& step, unsigned place, Type type, unsigned lane) {
  if (width(type) == 1) return *warp.operand<Mask>(step, place) >> lane & 1;
  if (width(type) == 64) return warp.operand<std::uint64_t>(step, place)[lane];
  return warp.operand<std::uint32_t>(step, place)[lane] & ~std::uint32_t{0} >> (32 - width(type));
}

}  // namespace

Site Reporter::site_of(const Frame& frame, const Step& step) {
  const auto [entry, is_new] =
      sites_.try_emplace({&step, frame.call}, static_cast<Site>(sites_.size()));
  if (is_new) {
    const ptx::SourcePosition position = positions_.of(frame, step);
    observer_.name_site(entry->second, instruction_of(frame, step).opcode->text.c_str(),
                        position.file.c_str(), position.line);
  }
  return entry->second;
}

void Reporter::touched(const Warp& warp, const Step& step, unsigned lane, Address address,
                       std::uint32_t size, bool writes) {
  if (!observer_.touched(address, size, writes)) return;
  const unsigned thread = warp.index * warp_size + lane;
  observer_.accessed(site_of(*warp.frame, step), warp.block->number * threads_in_a_block + thread);
}

const std::optional<isa::Operation>& Reporter::operation_of(const Frame& frame, const Step& step) {
  const auto [entry, is_new] = operations_.try_emplace(&step);
  const ptx::Opcode& opcode = *instruction_of(frame, step).opcode;
  if (!is_new || opcode.is(Op::mov)) return entry->second;
  auto operation = isa::find_operation(opcode, step.results, step.operands - step.results);
  if (!operation || operation->run != step.compute || operation->detail != step.detail ||
      operation->results.size() != 1 || operation->results.front() == predicate) {
    return entry->second;
  }
  return entry->second = std::move(operation);
}

void Reporter::compute(const Warp& warp, const Step& step, Mask lanes) {
  const auto& operation = operation_of(*warp.frame, step);
  std::array<Computation, warp_size> seen;
  const std::size_t sources = operation ? std::min<std::size_t>(operation->sources.size(), 3) : 0;
  for (unsigned source = 0; source < sources; ++source) {
    for_each_lane(lanes, [&](unsigned lane) {
      seen[lane].sources[source] =
          read(warp, step, step.results + source, operation->sources[source], lane);
    });
  }
  step.compute(warp.frame->registers(), step.at, lanes, step.detail);
  if (!operation) return;
  const Type type = operation->results.front();
  const Site site = site_of(*warp.frame, step);
  for_each_lane(lanes, [&](unsigned lane) {
    Computation& computation = seen[lane];
    computation.site = site;
    computation.thread_in_block = static_cast<std::uint16_t>(warp.index * warp_size + lane);
    computation.float_bits = is_one_of(type, Type::f16, Type::f32, Type::f64) ? width(type) : 0;
    computation.result = read(warp, step, 0, type, lane);
    observer_.computed(computation);
  });
}

}  // namespace samebrot::machine
