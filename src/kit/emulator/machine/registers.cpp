#include "machine/registers.hpp"

#include <algorithm>
#include <array>

namespace samebrot::machine {
namespace {

constexpr std::size_t line_bytes = 64;

class FrameLayout {
 public:
  explicit FrameLayout(std::vector<isa::Bank>& banks) : banks_(banks) {}

  std::int32_t take(isa::Bank bank) {
    std::vector<std::int32_t>& spare = spare_[static_cast<std::size_t>(bank)];
    if (spare.empty()) {
      if (bank != isa::Bank::predicate) return grow(isa::bytes_of(bank), bank);
      const std::int32_t line = grow(line_bytes, bank);
      for (std::int32_t offset = 0; offset < std::int32_t{line_bytes}; offset += sizeof(Mask)) {
        spare.push_back(line + offset);
      }
    }
    const std::int32_t place = spare.back();
    spare.pop_back();
    return place;
  }

  void give_back(isa::Bank bank, std::int32_t place) {
    spare_[static_cast<std::size_t>(bank)].push_back(place);
  }

  /// What is taken from now on lies past the size that this returns.
  std::size_t close() {
    spare_ = {};
    return size_;
  }

 private:
  std::int32_t grow(std::size_t bytes, isa::Bank bank) {
    size_ += bytes;
    banks_.resize(size_ / sizeof(Mask), bank);
    return static_cast<std::int32_t>(size_ - bytes);
  }

  std::vector<isa::Bank>& banks_;
  std::size_t size_ = 0;
  std::array<std::vector<std::int32_t>, 3> spare_;
};

struct Life {
  bool used = false;
  /// Its value passes from one run of steps to another, or past a step that may leave it as it was,
  /// or it may be read unwritten.
  bool lasting = false;
  std::size_t run = 0, last_step = 0;
  std::optional<std::int32_t> place;
};

std::vector<Life> find_lives(const Routine& routine, const std::vector<Value>& values,
                             const std::vector<std::size_t>& starts, ValueIndex always) {
  std::vector<Life> lives(values.size());
  std::size_t run = 0;
  for (std::size_t index = 0; index < routine.steps.size(); ++index) {
    while (run + 1 < starts.size() && starts[run + 1] <= index) ++run;
    const Step& step = routine.steps[index];
    const auto note = [&](ValueIndex value, bool overwritten) {
      Life& life = lives[value];
      if (life.used ? life.run != run : !overwritten && !values[value].temporary)
        life.lasting = true;
      life.used = true;
      life.run = run;
      life.last_step = index;
    };
    note(step.guard, false);
    const std::span operands = operands_of(routine, step);
    for (std::size_t operand = step.operands; operand-- > 0;) {
      Life& life = lives[operands[operand]];
      const bool is_result = operand < step.results,
                 is_certain = step.guard == always && step.flip == 0;
      if (is_result && life.used && !(is_certain && writes_all_lanes(step))) life.lasting = true;
      note(operands[operand], is_result && is_certain);
    }
  }
  return lives;
}

}  // namespace

void place_values(Routine& routine, const std::vector<Value>& values,
                  const std::vector<std::size_t>& starts, ValueIndex always) {
  std::vector<Life> lives = find_lives(routine, values, starts, always);
  FrameLayout layout(routine.banks);
  for (std::size_t value = 0; value < values.size(); ++value) {
    if (!lives[value].lasting || values[value].constant) continue;
    lives[value].place = layout.take(bank_of(values[value].type));
  }
  routine.zeroed_bytes = layout.close();
  for (std::size_t value = 0; value < values.size(); ++value) {
    if (!lives[value].used || !values[value].constant) continue;
    lives[value].place = layout.take(bank_of(values[value].type));
    routine.constants.emplace_back(*values[value].constant).at = *lives[value].place;
  }

  std::vector<ValueIndex> ending;
  for (std::size_t index = 0; index < routine.steps.size(); ++index) {
    Step& step = routine.steps[index];
    const auto place = [&](std::int32_t& operand) {
      Life& life = lives[operand];
      if (!life.place) life.place = layout.take(bank_of(values[operand].type));
      if (!life.lasting && life.last_step == index && std::ranges::count(ending, operand) == 0) {
        ending.push_back(operand);
      }
      operand = *life.place;
    };
    place(step.guard);
    std::ranges::for_each(operands_of(routine, step), place);
    for (const ValueIndex value : ending) {
      layout.give_back(bank_of(values[value].type), *lives[value].place);
    }
    ending.clear();
  }
  routine.frame_bytes = layout.close();
}

}  // namespace samebrot::machine
