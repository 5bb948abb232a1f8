// Loads and stores within the window that the interpreter last found for each.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <vector>

#include "compiler/registers.hpp"

namespace samebrot::compiler {

class Transfers {
 public:
  Transfers(Ir& ir, const Plan& plan, Registers& registers, machine::NativeCode& code)
      : ir_(ir), plan_(plan), registers_(registers), code_(code) {}

  /// Whether all of the `lanes` are inside and aligned. Nothing if an earlier step has seen to
  /// that.
  std::optional<Term> check(std::size_t step, const Term& lanes);
  /// These two come once that is known to hold. The first returns each result's bases.
  std::vector<Term> load(std::size_t step, const Term& lanes);
  void store(std::size_t step, const Term& lanes);
  /// Tells listeners of the loads since the last call, or of the store that has been checked.
  /// Gives whether they have taken that, and the steps. Nothing if there is nothing to tell.
  std::optional<std::pair<Term, std::vector<const Step*>>> tell(bool of_store);

 private:
  enum class Manner : std::uint8_t { one_for_a_row, adjacent, scattered };

  /// The host's addresses for a displacement of `from`: each row's first lane's, or one vector.
  struct Located {
    std::vector<Term> addresses;
    std::int64_t from = 0;
    /// For scattered words: those that are wanted, by their displacements, and gathered by now.
    std::map<std::int64_t, std::optional<Term>> words{};
  };

  [[nodiscard]] Manner manner_of(std::size_t step) const;
  /// In the order of their displacements.
  [[nodiscard]] std::vector<std::size_t> neighbours_of(std::size_t step) const;
  [[nodiscard]] Term field(std::size_t step, Element element, std::size_t offset) const;
  void note_for_listeners(const std::vector<std::size_t>& group, const Term& lanes,
                          const Term& shift);
  void prefetch(std::size_t step, const Term& address, unsigned bytes);
  void prefetch_next_warp(std::size_t step, const Term& last);
  std::vector<Term> addresses_of(std::size_t step);
  Term scattered_addresses(const Located& located, std::int64_t displacement);
  void scatter(std::size_t step, const std::vector<Term>& parts, const Term& lanes);
  void store_rows(std::size_t step, const std::vector<Term>& parts, const Term& lanes);
  Term gather(Located& located, std::int64_t displacement, Element element, const Term& lanes);

  Ir& ir_;
  const Plan& plan_;
  Registers& registers_;
  machine::NativeCode& code_;
  std::map<std::size_t, std::shared_ptr<Located>> located_;
  /// What has yet to be told, and the words that it takes.
  std::vector<machine::NativeCode::Heard> loads_, store_;
  std::uint32_t heard_words_ = 0;
};

/// Of the warp's NativeLink.
inline Term link_field(Ir& ir, std::size_t offset) { return ir.offset(ir.named("%link"), offset); }

}  // namespace samebrot::compiler
