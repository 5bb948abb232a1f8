// The matrices and vectors of a routine, as the program's memory holds them.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "blas/matrix.hpp"
#include "device/commands.hpp"
#include "ptx/type.hpp"

namespace samebrot::blas {

struct DataType {
  [[nodiscard]] std::size_t bytes() const {
    return std::size_t{width(part)} / 8 * (is_complex ? 2 : 1);
  }
  [[nodiscard]] DataType real() const { return {part}; }
  bool operator==(const DataType&) const = default;

  ptx::Type part = ptx::Type::f32;
  bool is_complex = false;
};

struct Operand {
  /// Nothing else of it is read or written. Such a matrix is square.
  enum class Part : std::uint8_t { lower, upper, all };

  device::Address start = 0;
  DataType type{};
  std::int64_t rows = 1, columns = 1;
  /// In elements, from a column to the next. A vector is one row, and may run backwards.
  std::int64_t step = 1;
  Part part = Part::all;
  /// Its diagonal then counts as ones.
  bool lacks_diagonal = false;
  /// The next of a batch is so many elements on, or else `start` has a list of their addresses.
  std::int64_t stride = 0;
  bool is_listed = false;
  /// A result that goes to the host's own memory.
  bool is_hosts = false;
};

/// Alpha or beta: as the call found it in the host's memory, or else where the device has it.
struct Factor {
  std::optional<Scalar> value;
  Operand place{};
};

Matrix decode(std::span<const std::byte> bytes, DataType type, std::size_t rows,
              std::size_t columns);

/// The bytes that the members of a batch have touched.
struct BatchUses {
  struct Use {
    device::Address first = 0, end = 0;
    std::int64_t member = 0;

    auto operator<=>(const Use&) const = default;
  };

  std::vector<Use> reads, writes;
};

/// One member of a batch.
class Work {
 public:
  /// `uses` is null for the only one.
  Work(device::Operands& memory, std::int64_t index, BatchUses* uses)
      : memory_(memory), index_(index), uses_(uses) {}

  device::Address start_of(const Operand& operand);

  /// These two keep every bit.
  std::vector<std::byte> read(const Operand& operand);
  void write(const Operand& operand, std::vector<std::byte> bytes);

  /// What it has no part of is zero.
  Matrix load(const Operand& operand);
  Scalar load(const Factor& factor);
  /// Each element is rounded once.
  void store(const Operand& operand, const Matrix& matrix);
  void store(const Operand& operand, Scalar value);

 private:
  /// Calls move(box, size, first byte in a copy without gaps).
  template <class Move>
  void for_each_piece(const Operand& operand, const Move& move);
  void note(std::vector<BatchUses::Use> BatchUses::* kind, const device::Box& box,
            const device::Size& size);

  device::Operands& memory_;
  std::int64_t index_;
  BatchUses* uses_;
};

/// Stops the program if a member writes bytes that another touches, since a GPU runs them at once.
void run_batch(device::Operands& memory, std::int64_t count,
               const std::function<void(Work&)>& work);

}  // namespace samebrot::blas
