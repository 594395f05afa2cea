#include "core/format_text.hpp"

namespace nqueens {

std::string vformat_text(std::string_view format_string, std::format_args values) {
  return std::vformat(format_string, values);
}

}  // namespace nqueens
