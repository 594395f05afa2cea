#pragma once

#include <map>

#include "io/read/assembler.hpp"
#include "io/read/json_node.hpp"

namespace nqueens::io {

/// Converts JSON values to rows: the output of nqueens, LeetCode, clingo, MiniZinc and the like.
/// One reader serves many values, so that its buffers are reused.
class JsonReader {
 public:
  explicit JsonReader(BoardAssembler& boards) : boards_(boards) {}

  /// Consumes the array or object at the start of `text`, and passes its rows to the assembler.
  void read_value(TextSource& text, ScanContext context);

 private:
  class SaxHandler;

  void add_value(const JsonNode& value, ScanContext context);
  void add_array(const JsonNode& array, ScanContext context);
  void add_string(const JsonNode& string, ScanContext context);
  void add_object(const JsonNode& object, ScanContext context);
  void add_member(const JsonNode& object, const JsonNode& member, ScanContext context);
  /// Returns whether `member` holds given queens or other numbers, because `solution` in the same
  /// object is the board. Records the key of an ignored list that could have been a board.
  bool try_ignore_member(const JsonNode& member, const JsonNode& solution);
  void add_square(const JsonSquare& square, ScanContext context);
  /// Clears `row_` for a new row.
  void reset_row(std::uint64_t line, ScanContext context);
  Role get_key_role(const std::string& key);

  BoardAssembler& boards_;
  const bool is_problem_ = boards_.request.is_problem;
  std::vector<JsonNode> nodes_;
  /// The indices in `nodes_` of the unclosed arrays and objects, outermost first.
  std::vector<std::size_t> open_containers_;
  /// The keys of the unclosed objects before normalisation, in document order.
  std::vector<std::string> original_keys_;
  /// Scratch space for the duplicate key check: pairs of a normalised and an original key.
  std::vector<std::pair<std::string_view, std::string_view>> sorted_keys_;
  /// Caches parse_role() for the first keys.
  std::map<std::string, Role> key_roles_;
  Row row_;
};

}  // namespace nqueens::io
