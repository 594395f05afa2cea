#pragma once

#include <memory>

#include "io/read/layout.hpp"

namespace nqueens::io {

struct ShapeContext {
  const Layout& layout;
  const ReadRequest& request;
  /// Receives the description of the form, which follows the words "read as".
  std::string& form;
  /// Receives each finished board.
  std::function<void(ParsedBoard&)> emit_board;
};

/// Builds boards of one shape from rows.
class ShapeReader : protected ShapeContext {
 public:
  explicit ShapeReader(const ShapeContext& context) : ShapeContext(context) {}
  virtual ~ShapeReader() = default;

  virtual void add_row(const Row& row) = 0;
  /// Finishes the current board, if any. `problem_n` is the size of a problem, or 0 if unknown.
  virtual void end_board(int problem_n) = 0;

 protected:
  [[noreturn]] static void throw_mixed_shapes(std::string_view shape, const Row& row) {
    throw_parse_error(
        row.line, "the file starts with {}, but this line has another shape; use one shape", shape);
  }
};

std::unique_ptr<ShapeReader> make_list_reader(const ShapeContext& context);
std::unique_ptr<ShapeReader> make_square_reader(const ShapeContext& context);
std::unique_ptr<ShapeReader> make_grid_reader(const ShapeContext& context);

}  // namespace nqueens::io
