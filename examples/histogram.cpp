// Computes something over all solutions: a histogram of how many queens stand a knight's move from
// the queen in the row above. The side of the board is the argument, or 18.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <functional>
#include <iostream>
#include <nqueens/nqueens.hpp>
#include <string>

using Histogram = std::array<std::uint64_t, nqueens::max_n>;

int main(int argc, char** argv) try {
  const int n = argc > 1 ? std::stoi(argv[1]) : 18;

  // Every thread has a histogram of its own, so this needs no lock.
  const auto add_block = [](Histogram& histogram, const nqueens::Solutions& block) {
    for (const nqueens::Solution columns : block) {
      int knight_moves = 0;
      for (std::size_t row = 1; row < columns.size(); ++row) {
        knight_moves += std::abs(columns[row] - columns[row - 1]) == 2 ? 1 : 0;
      }
      ++histogram[knight_moves];
    }
  };
  const auto combine = [](Histogram& total, const Histogram& part) {
    std::ranges::transform(total, part, total.begin(), std::plus<>());
  };
  const Histogram histogram = nqueens::reduce({.n = n}, Histogram{}, add_block, combine);

  for (int knight_moves = 0; knight_moves < n; ++knight_moves) {
    std::cout << knight_moves << ' ' << histogram[knight_moves] << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
