#include "compiler/ir.hpp"

#include <fmt/ranges.h>

#include <numeric>

namespace samebrot::compiler {
namespace {

Term arithmetic(const std::string& how, const Term& a, const Term& b) {
  return a.with(a.element.kind == Element::Kind::real ? 'f' + how : how, b);
}

std::string literal(Element element, std::uint64_t bits) {
  return std::to_string(bits & UINT64_MAX >> (64 - element.bits));
}

}  // namespace

std::string Element::name() const {
  if (kind == Kind::integer) return fmt::format("i{}", bits);
  return kind == Kind::pointer ? "ptr" : bits == 32 ? "float" : "double";
}

std::string Term::type() const {
  return count == 1 ? element.name() : fmt::format("<{} x {}>", count, element.name());
}

Term Term::like(std::uint64_t bits) const {
  return ir->constant({element.bits}, bits, count).as(element);
}

Term Term::converted(std::string_view how, Element to) const {
  return ir->value(to, count, "{} {} to {}", how, typed(), Term{ir, "", to, count}.type());
}

Term Term::resized(unsigned bits, bool is_signed) const {
  if (bits == element.bits) return *this;
  return converted(bits < element.bits ? "trunc" : is_signed ? "sext" : "zext", {bits});
}

Term Term::as(Element other) const {
  if (other == element) return *this;
  const Term result{ir, "", other, count * element.bits / other.bits};
  return ir->value(other, result.count, "bitcast {} to {}", typed(), result.type());
}

Term Term::spread(unsigned total) const {
  if (total == count) return *this;
  std::vector<unsigned> places(total);
  for (unsigned place = 0; place < total; ++place) places[place] = place / (total / count);
  if (count != 1) return shuffled(places);
  return ir
      ->value(element, total, "insertelement {} poison, {}, i32 0",
              Term{ir, "", element, total}.type(), typed())
      .shuffled(places);
}

Term Term::at(unsigned index) const {
  return count == 1 ? *this : ir->value(element, 1, "extractelement {}, i32 {}", typed(), index);
}

Term Term::shuffled(const std::vector<unsigned>& places, const Term* second) const {
  const auto total = static_cast<unsigned>(places.size());
  return ir->value(element, total, "shufflevector {}, {} {}, <{} x i32> <i32 {}>", typed(), type(),
                   second != nullptr ? second->text : "poison", total, fmt::join(places, ", i32 "));
}

Term Term::is(std::string_view how, const Term& other) const {
  return ir->value(i1, count, "{}cmp {} {}, {}", element.kind == Element::Kind::real ? 'f' : 'i',
                   how, typed(), other.text);
}

Term Term::with(std::string_view how, const Term& other) const {
  return ir->value(element, count, "{} {}, {}", how, typed(), other.text);
}

Term Term::through(std::string_view function, std::initializer_list<Term> more) const {
  std::vector<Term> arguments{*this};
  arguments.insert(arguments.end(), more);
  return ir->call(function, {*this}, *this, arguments);
}

Term operator+(const Term& a, const Term& b) { return arithmetic("add", a, b); }
Term operator-(const Term& a, const Term& b) { return arithmetic("sub", a, b); }
Term operator*(const Term& a, const Term& b) { return arithmetic("mul", a, b); }

Term choose(const Term& condition, const Term& if_true, const Term& if_false) {
  return if_true.ir->value(if_true.element, if_true.count, "select {}, {}, {}", condition.typed(),
                           if_true.typed(), if_false.typed());
}

Term joined(std::vector<Term> parts) {
  if (const Term& first = parts.front(); first.count == 1 && parts.size() > 1) {
    Term all{first.ir, "poison", first.element, static_cast<unsigned>(parts.size())};
    for (unsigned index = 0; index < all.count; ++index) {
      all = first.ir->value(all.element, all.count, "insertelement {}, {}, i32 {}", all.typed(),
                            parts[index].typed(), index);
    }
    return all;
  }
  for (; parts.size() > 1; parts.resize(parts.size() / 2)) {
    std::vector<unsigned> places(std::size_t{2} * parts.front().count);
    std::iota(places.begin(), places.end(), 0);
    for (std::size_t pair = 0; pair < parts.size() / 2; ++pair)
      parts[pair] = parts[2 * pair].shuffled(places, &parts[2 * pair + 1]);
  }
  return parts.front();
}

Term any(const Term& truths) {
  return truths.count == 1 ? truths : truths.as({truths.count}).is("ne", 0);
}

Term Ir::constant(Element element, std::uint64_t bits, unsigned count) {
  const std::string one = literal(element, bits);
  return {this, count == 1 ? one : fmt::format("splat ({} {})", element.name(), one), element,
          count};
}

Term Ir::constants(Element element, const std::vector<std::uint64_t>& each) {
  std::vector<std::string> texts;
  texts.reserve(each.size());
  for (const std::uint64_t bits : each) texts.push_back(constant(element, bits).typed());
  return {this, fmt::format("<{}>", fmt::join(texts, ", ")), element,
          static_cast<unsigned>(each.size())};
}

Term Ir::offset(const Term& base, const Term& bytes) {
  return value(pointer, bytes.count, "getelementptr i8, {}, {}", base.typed(), bytes.typed());
}

Term Ir::load(Element element, unsigned count, const Term& address) {
  return value(element, count, "load {}, {}, align 1", Term{this, "", element, count}.type(),
               address.typed());
}

void Ir::store(const Term& term, const Term& address) {
  line("store {}, {}, align 1", term.typed(), address.typed());
}

Term Ir::call(std::string_view function, const std::vector<Term>& overloads,
              const std::optional<Term>& result, const std::vector<Term>& arguments) {
  std::string callee = fmt::format("{} @llvm.{}", result ? result->type() : "void", function);
  for (const Term& term : overloads) {
    const auto [bits, kind] = term.element;
    callee += term.count == 1 ? "." : fmt::format(".v{}", term.count);
    callee += kind == Element::Kind::pointer
                  ? "p0"
                  : fmt::format("{}{}", kind == Element::Kind::real ? 'f' : 'i', bits);
  }
  std::vector<std::string> types, values;
  for (const Term& argument : arguments) {
    types.push_back(argument.type());
    values.push_back(argument.typed());
  }
  declarations_.insert(fmt::format("declare {}({})\n", callee, fmt::join(types, ", ")));
  if (result)
    return value(result->element, result->count, "call {}({})", callee, fmt::join(values, ", "));
  line("call {}({})", callee, fmt::join(values, ", "));
  return {};
}

std::string Ir::declarations() const {
  return fmt::format("{}!0 = !{{!\"branch_weights\", i32 1, i32 2000}}\n",
                     fmt::join(declarations_, ""));
}

void Ir::rarely(const Term& condition, std::string_view label) {
  line("br {0}, label %{1}, label %{2}, !prof !0\n{2}:", condition.typed(), label, new_name());
}

}  // namespace samebrot::compiler
