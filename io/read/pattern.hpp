#pragma once

#include <array>
#include <atomic>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace nqueens::io {

/// The whole match, followed by the capture groups. It converts to false if there was no match.
struct Match : std::array<std::string_view, 4> {
  explicit operator bool() const { return front().data() != nullptr; }
};

/// A PCRE2 regular expression in extended syntax, where spaces count only within square brackets.
/// It is compiled on first use, so a constant costs nothing at start-up.
class Pattern {
 public:
  /// Concatenates `parts`. Each is a string literal, or another Pattern, which forms a
  /// non-capturing group.
  constexpr explicit Pattern(const auto&... parts) : parts_{make_part(parts)...} {}

  /// Returns the first match that starts at or after the offset `start`.
  [[nodiscard]] Match find(std::string_view text, std::size_t start = 0) const;
  /// Returns all non-overlapping matches. The pattern must not match an empty string.
  [[nodiscard]] std::vector<std::string_view> find_all(std::string_view text) const;

 private:
  struct Part {
    const char* literal = nullptr;
    const Pattern* pattern = nullptr;
  };

  static constexpr Part make_part(const char* literal) { return {.literal = literal}; }
  static constexpr Part make_part(const Pattern& pattern) { return {.pattern = &pattern}; }
  [[nodiscard]] std::string build_expression() const;
  [[nodiscard]] pcre2_real_code_8* compile_once() const;

  std::array<Part, 24> parts_;
  /// Never freed, because a thread may still be reading while the program exits.
  mutable std::atomic<pcre2_real_code_8*> code_ = nullptr;
};

}  // namespace nqueens::io
