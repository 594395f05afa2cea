// Counts, lists and completes boards with the C interface.
//   cc tour.c $(pkg-config --cflags --libs nqueens)

#include <nqueens/nqueens.h>
#include <stdio.h>

static int print(const uint8_t* columns, int n, void* stream) {
  for (int row = 0; row < n; ++row) fprintf(stream, "%d ", columns[row]);
  fputc('\n', stream);
  return 1;
}

static int fail(void) {
  fprintf(stderr, "%s\n", nqueens_error_message());
  return 1;
}

int main(void) {
  nqueens_problem problem = {.size = sizeof problem, .n = 16};
  nqueens_number count;
  if (nqueens_count(&problem, NULL, &count) != NQUEENS_OK) return fail();
  puts(count.decimal);

  problem.n = 6;
  if (nqueens_list(&problem, NULL, print, stdout) != NQUEENS_OK) return fail();

  const nqueens_square given[] = {{0, 0}, {1, 4}};
  const nqueens_problem puzzle = {.size = sizeof puzzle, .n = 8, .queens = given, .queen_count = 2};
  int columns[8];
  if (nqueens_find(&puzzle, NULL, columns, 8) != NQUEENS_OK) return fail();
  for (int row = 0; row < 8; ++row) printf("%d ", columns[row]);
  putchar('\n');

  problem.n = 0;
  if (nqueens_count(&problem, NULL, &count) != NQUEENS_OK) puts(nqueens_error_message());
  return 0;
}
