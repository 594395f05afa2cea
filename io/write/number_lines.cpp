// Each column occurs once in a solution, so all lines have the same length. Every number is first
// converted to two digits, and the leading zeros are then removed.

#include "io/write/number_lines.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/write/number_lines.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nqueens::io::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_SCALAR

Encoder make_encoder(NumberLine /*line*/) { return {}; }

#else

namespace hn = hwy::HWY_NAMESPACE;

// Numbers are converted to digits `chunk_size` at a time, and written `group_size` at a time.
// `group_bytes` is an upper bound on the size of a group's text.
constexpr std::size_t chunk_size = 512;
constexpr std::size_t group_size = 8;
constexpr std::size_t group_bytes = 32;

// Shuffle indices, by the bit mask of a group's two-digit numbers. Each entry maps a byte of the
// group's text to its index in the digit pairs. Delimiters have the index 0x80, which selects 0.
alignas(group_bytes) constexpr auto digit_shuffles = [] {
  std::array<std::array<std::uint8_t, group_bytes>, 1 << group_size> table{};
  for (std::size_t two_digit_mask = 0; two_digit_mask < table.size(); ++two_digit_mask) {
    table[two_digit_mask].fill(0x80);
    for (std::size_t number = 0, position = 0; number < group_size; ++number, ++position) {
      if ((two_digit_mask >> number & 1) != 0)
        table[two_digit_mask][position++] = static_cast<std::uint8_t>(2 * number);
      table[two_digit_mask][position++] = static_cast<std::uint8_t>(2 * number + 1);
    }
  }
  return table;
}();

using TextTag = hn::CappedTag<std::uint8_t, group_bytes>;

// A bit for each number of a chunk, set if the number has two digits.
using TwoDigitBits = std::array<std::uint8_t, chunk_size / group_size + 8>;

// Computes the two ASCII digits of each number of a chunk. compute_digits() also fills
// `two_digit_bits`, and load_digit_pairs() returns the digit pairs of one group.
class GeneralDigitConverter {
 public:
  HWY_NOINLINE void compute_digits(const std::uint8_t* columns, int base,
                                   TwoDigitBits& two_digit_bits) {
    const hn::ScalableTag<std::int8_t> byte_tag;
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < chunk_size; offset += hn::Lanes(byte_tag)) {
      const auto has_two_digits =
          hn::Gt(hn::LoadU(byte_tag, reinterpret_cast<const std::int8_t*>(columns) + offset),
                 hn::Set(byte_tag, static_cast<std::int8_t>(9 - base)));
      hn::StoreMaskBits(byte_tag, has_two_digits, &two_digit_bits[offset / group_size]);
    }
    // Each 16-bit lane gets the tens digit in its first byte and the ones digit in its second.
    const hn::ScalableTag<std::uint16_t> pair_tag;
    const hn::Rebind<std::uint8_t, decltype(pair_tag)> narrow_tag;
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < chunk_size; offset += hn::Lanes(pair_tag)) {
      const auto numbers = hn::Add(hn::PromoteTo(pair_tag, hn::LoadU(narrow_tag, columns + offset)),
                                   hn::Set(pair_tag, static_cast<std::uint16_t>(base)));
      const auto tens = hn::MulHigh(numbers, hn::Set(pair_tag, 65536 / 10 + 1));
      const auto digit_pairs =
          hn::Sub(hn::ShiftLeft<8>(numbers), hn::Mul(tens, hn::Set(pair_tag, 10 * 256 - 1)));
      hn::Store(hn::Or(digit_pairs, hn::Set(pair_tag, '0' * 0x0101)), pair_tag, &pairs_[offset]);
    }
  }

  [[nodiscard]] HWY_INLINE hn::Vec<TextTag> load_digit_pairs(std::size_t group) const {
    return hn::LoadDup128(TextTag(),
                          reinterpret_cast<const std::uint8_t*>(&pairs_[group * group_size]));
  }

 private:
  alignas(64) std::array<std::uint16_t, chunk_size> pairs_;
};

// A variant of GeneralDigitConverter for numbers below 20, which need no division.
class SmallDigitConverter {
 public:
  HWY_NOINLINE void compute_digits(const std::uint8_t* columns, int base,
                                   TwoDigitBits& two_digit_bits) {
    const hn::ScalableTag<std::int8_t> byte_tag;
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < chunk_size; offset += hn::Lanes(byte_tag)) {
      const auto ones =
          hn::Add(hn::LoadU(byte_tag, reinterpret_cast<const std::int8_t*>(columns) + offset),
                  hn::Set(byte_tag, static_cast<std::int8_t>('0' + base)));
      const auto has_two_digits = hn::Gt(ones, hn::Set(byte_tag, '9'));
      hn::StoreMaskBits(byte_tag, has_two_digits, &two_digit_bits[offset / group_size]);
      hn::Store(hn::Sub(ones, hn::IfThenElseZero(has_two_digits, hn::Set(byte_tag, 10))), byte_tag,
                reinterpret_cast<std::int8_t*>(ones_.data()) + offset);
    }
  }

  [[nodiscard]] HWY_INLINE hn::Vec<TextTag> load_digit_pairs(std::size_t group) const {
    const TextTag tag;
    const auto ones = hn::Set(hn::Repartition<std::uint64_t, TextTag>(), ones_[group]);
    return hn::InterleaveLower(tag, hn::Set(tag, '1'), hn::BitCast(tag, ones));
  }

 private:
  alignas(64) std::array<std::uint64_t, chunk_size / group_size> ones_;
};

// Writes the `chunk_size` numbers at `columns` to `text`, each followed by the delimiter. Returns
// the end of the text, and may overwrite up to `group_bytes` bytes after it.
template <class DigitConverter>
HWY_INLINE std::uint8_t* write_chunk(const std::uint8_t* columns, NumberLine line,
                                     std::uint8_t* text) {
  DigitConverter converter;
  TwoDigitBits two_digit_bits;
  converter.compute_digits(columns, line.base, two_digit_bits);
  const TextTag tag;
  const auto delimiters = hn::Set(tag, line.delimiter);
#pragma GCC unroll 8
  for (std::size_t group = 0; group < chunk_size / group_size; ++group) {
    const auto pairs = converter.load_digit_pairs(group);
    const std::size_t two_digit_mask = two_digit_bits[group];
    for (std::size_t offset = 0; offset < group_bytes; offset += hn::Lanes(tag)) {
      const auto shuffled =
          hn::TableLookupBytesOr0(pairs, hn::Load(tag, &digit_shuffles[two_digit_mask][offset]));
      hn::StoreU(hn::Max(shuffled, delimiters), tag, text + offset);
    }
    text += 2 * group_size + hwy::PopCount(two_digit_mask);
  }
  return text;
}

// Writes `batch` as one stream of numbers, regardless of n, and then replaces the last delimiter of
// each line with a newline.
template <class DigitConverter>
void write_number_sequence(NumberLine line, const Solutions& batch, std::string& bytes) {
  const std::size_t line_size = line.get_byte_count();
  bytes.resize(batch.size() * line_size + 3 * chunk_size + group_bytes);
  auto* const text = reinterpret_cast<std::uint8_t*>(bytes.data());
  std::uint8_t* output = text;
  std::size_t line_end = line_size - 1;
  std::array<std::uint8_t, chunk_size> last_chunk{};
  for (std::span columns(batch.columns()); !columns.empty();) {
    const std::size_t size = std::min(chunk_size, columns.size());
    if (size < chunk_size) std::copy_n(columns.data(), size, last_chunk.data());
    output = write_chunk<DigitConverter>(size < chunk_size ? last_chunk.data() : columns.data(),
                                         line, output);
#pragma GCC unroll 4
    for (const std::size_t end = output - text; line_end < end; line_end += line_size)
      text[line_end] = '\n';
    columns = columns.subspan(size);
  }
  bytes.resize(batch.size() * line_size);
}

#if HWY_TARGET == HWY_AVX3_DL

// Builds each line in one AVX-512 vector, with three bytes for each column. It uses intrinsics,
// because Highway 1.0.3 has no byte permutation or compression across a full vector.
class ShortLineEncoder {
 public:
  static constexpr int max_n = 64 / 3;

  explicit ShortLineEncoder(NumberLine line) : line_(line) {
    for (int index = 0; index < line.n; ++index) {
      const int number = index + line.base;
      digits_[index] = static_cast<char>(number < 10 ? 0 : '0' + number / 10);
      digits_[ones_offset + index] = static_cast<char>('0' + number % 10);
      rows_[3 * index] = rows_[3 * index + 1] = static_cast<char>(index);
      offsets_[3 * index + 1] = ones_offset;
      offsets_[3 * index + 2] = index + 1 < line.n ? line.delimiter : '\n';
      digit_byte_mask_ |= std::uint64_t{3} << 3 * index;
    }
  }

  void operator()(const Solutions& batch, std::string& bytes) const {
    const std::size_t n = line_.n;
    const std::size_t line_size = line_.get_byte_count();
    bytes.resize(batch.size() * line_size + 64);
    const __m512i rows = _mm512_loadu_si512(rows_.data());
    const __m512i offsets = _mm512_loadu_si512(offsets_.data());
    const __m512i digits = _mm512_loadu_si512(digits_.data());
    const __mmask64 is_digit = digit_byte_mask_;
    const __mmask64 is_column = (std::uint64_t{1} << n) - 1;
    char* output = bytes.data();
    const std::uint8_t* solution = batch.columns().data();
#pragma GCC unroll 4
    for (std::size_t remaining_count = batch.size(); remaining_count > 0;
         --remaining_count, solution += n, output += line_size) {
      const __m512i columns = _mm512_maskz_permutexvar_epi8(
          is_digit, rows, _mm512_maskz_loadu_epi8(is_column, solution));
      const __m512i entries = _mm512_or_si512(columns, offsets);
      const __m512i padded = _mm512_mask_permutexvar_epi8(entries, is_digit, entries, digits);
      _mm512_storeu_si512(
          output, _mm512_mask_compress_epi8(padded, _mm512_test_epi8_mask(padded, padded), padded));
    }
    bytes.resize(batch.size() * line_size);
  }

 private:
  static constexpr char ones_offset = 32;

  NumberLine line_;
  /// `digits_[column]` is the ASCII tens digit of the column's number, or 0 if it has one digit.
  /// `digits_[ones_offset + column]` is the ones digit.
  std::array<char, 64> digits_{};
  /// For each byte of the padded line, the index of the row whose column number the byte belongs
  /// to.
  std::array<char, 64> rows_{};
  /// For each byte of the padded line, either a digit's offset in `digits_` (0 or `ones_offset`),
  /// or the delimiter or newline character.
  std::array<char, 64> offsets_{};
  std::uint64_t digit_byte_mask_ = 0;
};

#endif

Encoder make_encoder(NumberLine line) {
#if HWY_TARGET == HWY_AVX3_DL
  if (line.n <= ShortLineEncoder::max_n) return ShortLineEncoder(line);
#endif
  return std::bind_front(line.n + line.base <= 20 ? write_number_sequence<SmallDigitConverter>
                                                  : write_number_sequence<GeneralDigitConverter>,
                         line);
}

#endif

}  // namespace
}  // namespace nqueens::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::io {

Encoder make_number_line_encoder(NumberLine line, Simd simd) {
  return NQUEENS_DISPATCH(make_encoder, simd)(line);
}

}  // namespace nqueens::io
#endif
