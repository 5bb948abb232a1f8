// Writes LLVM's intermediate language, as text. One expression serves a scalar and a vector.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::compiler {

class Ir;

struct Element {
  bool operator==(const Element&) const = default;
  [[nodiscard]] std::string name() const;

  enum class Kind : std::uint8_t { integer, real, pointer };

  unsigned bits = 32;
  Kind kind = Kind::integer;
};

inline constexpr Element i1{1}, i32{32}, i64{64}, pointer{64, Element::Kind::pointer};

constexpr Element real_of(unsigned bits) { return {bits, Element::Kind::real}; }

/// A value, which is a vector unless `count` is 1. Each function adds the instruction that it
/// needs.
struct Term {
  [[nodiscard]] std::string type() const;
  [[nodiscard]] std::string typed() const { return type() + ' ' + text; }

  /// A constant of the same type, with these bits.
  [[nodiscard]] Term like(std::uint64_t bits) const;
  /// By an instruction such as sitofp.
  [[nodiscard]] Term converted(std::string_view how, Element to) const;
  /// An integer, cut short or extended.
  [[nodiscard]] Term resized(unsigned bits, bool is_signed = false) const;
  /// The same bits, as however many of these they make.
  [[nodiscard]] Term as(Element other) const;
  [[nodiscard]] Term as_bits() const { return as({element.bits}); }
  [[nodiscard]] Term as_real() const { return as(real_of(element.bits)); }
  /// Each element in turn, as often as it takes to make so many.
  [[nodiscard]] Term spread(unsigned total) const;
  [[nodiscard]] Term at(unsigned index) const;
  /// The elements at these places, where those of `second` follow its own.
  [[nodiscard]] Term shuffled(const std::vector<unsigned>& places,
                              const Term* second = nullptr) const;
  /// `how` is as in "ult", or for floats "olt".
  [[nodiscard]] Term is(std::string_view how, const Term& other) const;
  [[nodiscard]] Term is(std::string_view how, std::uint64_t bits) const {
    return is(how, like(bits));
  }
  /// By an instruction such as ashr.
  [[nodiscard]] Term with(std::string_view how, const Term& other) const;
  /// An intrinsic function, as "fma", that takes and gives this type.
  [[nodiscard]] Term through(std::string_view function,
                             std::initializer_list<Term> more = {}) const;

  Ir* ir = nullptr;
  std::string text;
  Element element;
  unsigned count = 1;
};

Term operator+(const Term& a, const Term& b);
Term operator-(const Term& a, const Term& b);
Term operator*(const Term& a, const Term& b);
inline Term operator&(const Term& a, const Term& b) { return a.with("and", b); }
inline Term operator|(const Term& a, const Term& b) { return a.with("or", b); }
inline Term operator^(const Term& a, const Term& b) { return a.with("xor", b); }
inline Term operator~(const Term& a) { return a ^ a.like(UINT64_MAX); }
inline Term operator+(const Term& a, std::uint64_t b) { return b == 0 ? a : a + a.like(b); }
inline Term operator&(const Term& a, std::uint64_t b) { return a & a.like(b); }
inline Term operator<<(const Term& a, std::uint64_t b) { return a.with("shl", a.like(b)); }
inline Term operator>>(const Term& a, std::uint64_t b) { return a.with("lshr", a.like(b)); }

Term choose(const Term& condition, const Term& if_true, const Term& if_false);
/// One of all their elements. They have one type, and their number is a power of two.
Term joined(std::vector<Term> parts);
/// Whether any of these truths holds.
Term any(const Term& truths);

/// The body of a function.
class Ir {
 public:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Arguments>(arguments)...);
    text_ += '\n';
  }

  template <class... Arguments>
  Term value(Element element, unsigned count, fmt::format_string<Arguments...> format,
             Arguments&&... arguments) {
    Term term{this, "%" + new_name(), element, count};
    text_ += term.text + " = ";
    line(format, std::forward<Arguments>(arguments)...);
    return term;
  }

  Term constant(Element element, std::uint64_t bits, unsigned count = 1);
  Term constants(Element element, const std::vector<std::uint64_t>& each);
  Term named(std::string name) { return {this, std::move(name), pointer}; }

  /// So many bytes further. A vector of them gives a vector of addresses.
  Term offset(const Term& base, const Term& bytes);
  Term offset(const Term& base, std::uint64_t bytes) { return offset(base, constant(i64, bytes)); }
  Term load(Element element, unsigned count, const Term& address);
  void store(const Term& term, const Term& address);

  /// Of an intrinsic function, whose name ends with the types of the `overloads`. It gives the type
  /// of `result`, if there is one.
  Term call(std::string_view function, const std::vector<Term>& overloads,
            const std::optional<Term>& result, const std::vector<Term>& arguments);

  std::string new_name() { return fmt::format("n{}", names_++); }
  /// The code that follows is for when this does not hold, which is by far the likelier.
  void rarely(const Term& condition, std::string_view label);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// What the text refers to, for the end of its module.
  [[nodiscard]] std::string declarations() const;

 private:
  std::string text_;
  std::set<std::string> declarations_;
  std::size_t names_ = 0;
};

}  // namespace samebrot::compiler
