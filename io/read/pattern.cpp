#include "io/read/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <memory>
#include <stdexcept>

namespace nqueens::io {

std::string Pattern::build_expression() const {
  std::string expression;
  for (const auto [literal, pattern] : parts_) {
    if (literal != nullptr) expression += literal;
    if (pattern != nullptr) expression += "(?:" + pattern->build_expression() + ')';
  }
  return expression;
}

pcre2_code* Pattern::compile_once() const {
  if (pcre2_code* const code = code_.load(std::memory_order_acquire)) return code;
  const std::string expression = build_expression();
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  pcre2_code* const code =
      pcre2_compile(reinterpret_cast<PCRE2_SPTR>(expression.data()), expression.size(),
                    PCRE2_EXTENDED, &error, &error_offset, nullptr);
  if (code == nullptr) throw std::runtime_error("PCRE2 cannot compile " + expression);
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  pcre2_code* published_code = nullptr;
  if (code_.compare_exchange_strong(published_code, code)) return code;
  pcre2_code_free(code);  // Another thread was faster.
  return published_code;
}

Match Pattern::find(std::string_view text, std::size_t start) const {
  Match match{};
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create(match.size(), nullptr), pcre2_match_data_free);
  const int status = pcre2_match(compile_once(), reinterpret_cast<PCRE2_SPTR>(text.data()),
                                 text.size(), start, 0, data.get(), nullptr);
  if (status == PCRE2_ERROR_NOMATCH) return match;
  if (status <= 0) throw std::invalid_argument("a line is too complex to be a board or a title");
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
  for (int group = 0; group < status; ++group, ends += 2) {
    if (ends[0] != PCRE2_UNSET) match[group] = text.substr(ends[0], ends[1] - ends[0]);
  }
  return match;
}

std::vector<std::string_view> Pattern::find_all(std::string_view text) const {
  std::vector<std::string_view> all;
  for (Match match = find(text); match; match = find(text, match[0].end() - text.begin()))
    all.push_back(match[0]);
  return all;
}

}  // namespace nqueens::io
