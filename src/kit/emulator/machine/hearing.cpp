#include "machine/hearing.hpp"

#include <new>

#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

// False if no lane has taken it.
bool describe(const Warp& warp, const NativeCode::Heard& heard, AccessEvent& event) {
  const Block& block = *warp.block;
  const Address* const words = warp.link.heard + heard.first_word;
  const Step& step = *heard.steps.front();
  const OpenWindow& window = warp.link.windows[transfer_of(step).number];
  event.block = block.number;
  event.warp = warp.index;
  event.lanes = static_cast<Mask>(words[0]);
  event.inspector = block.grid.reporter;
  event.frame = warp.frame;
  event.step = &step;
  event.state = &warp;
  event.space = static_cast<Space>(first_lane(window.space_bit));
  event.size = heard.size;
  event.addresses.bases = words + 1;
  event.addresses.offset = window.told;
  event.addresses.stride = heard.stride;
  event.addresses.row_bits = heard.row_bits;
  event.owner = window.owner;
  return event.lanes != 0;
}

}  // namespace

bool hear_loads(NativeLink* link, const std::vector<NativeCode::Heard>* loads) noexcept try {
  Block& block = *link->warp->block;
  LoadsEvent* event = block.loads.data();
  for (const NativeCode::Heard& heard : *loads) {
    event->steps = heard.steps.data();
    event->count = static_cast<std::uint32_t>(heard.steps.size());
    event->reach = heard.reach;
    event->is_gapless = heard.is_gapless;
    event += describe(*link->warp, heard, *event) ? 1 : 0;
  }
  return block.reader->loaded(block.loads.data(),
                              static_cast<std::size_t>(event - block.loads.data()));
} catch (const std::bad_alloc&) {
  return false;
}

bool hear_store(NativeLink* link, const std::vector<NativeCode::Heard>* store) noexcept try {
  AccessEvent event;
  event.kind = AccessEvent::Kind::store;
  if (!describe(*link->warp, store->front(), event)) return true;
  tell(*link->warp->block, &Wants::writes, [&](KernelListener& listener) {
    if (event.space == Space::global || !listener.wants.only_global) listener.accessed(event);
  });
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace samebrot::machine
