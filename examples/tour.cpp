// Counts, lists and completes boards with the C++ interface.

#include <iostream>
#include <nqueens/nqueens.hpp>

namespace {

void print(const auto& columns) {
  for (const int column : columns) std::cout << column << ' ';
  std::cout << '\n';
}

}  // namespace

int main() {
  std::cout << nqueens::count(16) << '\n';

  nqueens::for_each(6, [](nqueens::Solution columns) { print(columns); });

  if (const auto found = nqueens::find({.n = 8, .queens = {{0, 0}, {1, 4}}})) print(*found);

  try {
    std::cout << nqueens::count(0) << '\n';
  } catch (const std::invalid_argument& error) {
    std::cout << error.what() << '\n';
  }
}
