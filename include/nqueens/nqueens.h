/* The C99 interface; docs/c-api.md has examples. Rows and columns are numbered from 0. Every
 * function may be called from several threads concurrently, and none lets a C++ exception escape.
 *
 * For every function that returns nqueens_status:
 *  - `options` may be null, which selects all defaults. Any other pointer must not be null, unless
 *    its comment allows that or it is an array of length 0 that is only read.
 *  - `context` is passed to the callbacks unchanged, and may be null.
 *  - Results are written only with NQUEENS_OK.
 *  - NQUEENS_INVALID_ARGUMENT, NQUEENS_OUT_OF_MEMORY and NQUEENS_FAILED are always possible, and
 *    NQUEENS_STOPPED and NQUEENS_TIMED_OUT if `options` enables them. The comment of each function
 *    lists further statuses and causes.
 *
 * A search of all solutions takes time that grows at least exponentially with n; BENCHMARKS.md has
 * measurements. */
#ifndef NQUEENS_NQUEENS_H
#define NQUEENS_NQUEENS_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* The outcome of a call; nqueens_error_message has details. Later releases may add error codes. */
typedef enum nqueens_status {
  NQUEENS_OK = 0,
  /* The problem has no solution. Only from nqueens_find and nqueens_sample. */
  NQUEENS_NO_SOLUTION = 1,
  /* An argument is invalid, which is detected before any search; or an input is malformed. */
  NQUEENS_INVALID_ARGUMENT = 2,
  /* A stop was requested, or the progress callback or a sink returned 0. */
  NQUEENS_STOPPED = 3,
  /* An allocation failed, or the result would exceed the memory limit. */
  NQUEENS_OUT_OF_MEMORY = 4,
  /* A count failed a consistency check, or journal records conflict. */
  NQUEENS_MISMATCH = 5,
  /* Any other error, such as an I/O error or a GPU failure. */
  NQUEENS_FAILED = 6,
  /* nqueens_options.timeout_seconds elapsed. */
  NQUEENS_TIMED_OUT = 7
} nqueens_status;

/* A square of the board. Rows are numbered from the top and columns from the left. */
typedef struct nqueens_square {
  int row;
  int column;
} nqueens_square;

/* A board and the requested subset of its solutions. A function returns NQUEENS_INVALID_ARGUMENT if
 * a field that it does not support is set; see "Which solutions" in docs/command-line.md.
 *
 * Later releases may append fields. Set `size` to the size of the struct, and every unused field to
 * zero, which selects its default: nqueens_problem problem = {.size = sizeof problem, .n = 8}; */
typedef struct nqueens_problem {
  /* sizeof(nqueens_problem). */
  size_t size;
  /* The board size, from 1 to 64. For nqueens_find: up to 100,000,000, or 1,000,000 with
   * constraints. To count, or to list completions: up to 1,000,000 if at most 64 rows lack a given
   * queen. */
  int n;
  /* Non-zero to select only the fundamental solutions: the lexicographically least of each class
   * under rotation and reflection. Invalid with constraints, `row_set`, or the shard of a count. */
  int unique;
  /* Constraint: `queen_count` given queens, which every solution must contain. */
  const nqueens_square* queens;
  size_t queen_count;
  /* Constraint: `blocked_count` squares on which no solution may have a queen. */
  const nqueens_square* blocked;
  size_t blocked_count;
  /* "half-turn" or "quarter-turn" to select only the solutions that are invariant under that
   * rotation; null for all solutions. */
  const char* symmetry;
  /* Selects shard `shard_index`, from 0, of `shard_count` (at most 1,000,000) disjoint shards; a
   * count is then a partial sum. Both are 0 for the whole problem. */
  int shard_index;
  int shard_count;
  /* If not null, selects only the solutions whose queens on even squares (row + column even) are in
   * exactly the rows of this mask. Bit r is row r. */
  const uint64_t* row_set;
  /* A list omits its first skip_high * 2^64 + skip solutions. */
  uint64_t skip;
  uint64_t skip_high;
  /* The number of solutions at which a list or a count stops; 0 for no limit. */
  uint64_t limit;
  /* Non-zero to allow a list to be unsorted, which is faster. */
  int any_order;
  /* If not null, the seed with which nqueens_find returns a random solution. The distribution is
   * not uniform. */
  const uint64_t* seed;
  /* For a count: `extra_shard_count` additional shard indices, below `shard_count`, that are
   * counted together with `shard_index`. */
  const int* extra_shards;
  size_t extra_shard_count;
} nqueens_problem;

/* An opaque cancellation token, with which one thread can stop calls on other threads. */
typedef struct nqueens_stop nqueens_stop;

/* How a call runs. As in nqueens_problem, set `size`; zero selects the default of every field. */
typedef struct nqueens_options {
  /* sizeof(nqueens_options). */
  size_t size;
  /* The number of threads, at most 1,024; 0 for every CPU available to the process. */
  int threads;
  /* The command-line name of the engine, such as "split"; null to choose automatically. */
  const char* engine;
  /* The command-line name of the SIMD target, such as "avx2"; null for the best on this CPU. */
  const char* simd;
  /* If not null, a stop request on this token ends the call with NQUEENS_STOPPED. */
  const nqueens_stop* stop;
  /* If not null, receives the fraction of the work that is done, from 0 to 1, about ten times a
   * second and at the end. It is called from any thread but never concurrently. It returns non-zero
   * to continue, or 0 to end the call with NQUEENS_STOPPED. */
  int (*progress)(double fraction, void* context);
  /* The `context` argument of `progress`. */
  void* progress_context;
  /* The maximum memory of a listing, in bytes, including the result of nqueens_solve; 0 for the
   * default of nqueens::Options::memory_limit in options.hpp. A listing gets at least 16 MiB. */
  uint64_t memory_limit;
  /* The wall-clock time, in seconds and at most 10^9, after which the call ends with
   * NQUEENS_TIMED_OUT; 0 for no timeout. */
  double timeout_seconds;
  /* For input: points to the number of the first row and column, 0 or 1; null to infer it. */
  const int* base;
  /* For nqueens_read_problem: "queens" or "blocks", the meaning of coordinate pairs where the input
   * does not state it; null for queens. */
  const char* pairs;
  /* For input: non-zero if a first line such as 0,1,2,3 is a header and not a board. */
  int has_header;
  /* For input: non-zero if a list gives the row of each column, and a pair is (column, row). */
  int by_column;
  /* The file in which a count or an audit records its work, and from which it resumes; or null. */
  const char* journal;
  /* The paths of `done_count` other journals, whose finished units a count skips. */
  const char* const* done;
  size_t done_count;
  /* A name for this machine or job in the journal, of at most 200 bytes; or null. */
  const char* label;
  /* Non-zero to always check a total modulo 8. With 0, the check runs only where it is cheap. */
  int check;
  /* For a count or an audit: "cpu" (also "auto" or null), "cuda" or a list such as "cuda:0,1". With
   * "all", a long call uses every GPU as well as the CPU threads. A GPU failure gives
   * NQUEENS_FAILED. */
  const char* device;
} nqueens_options;

/* An unsigned 128-bit integer, whose value is high * 2^64 + low. */
typedef struct nqueens_number {
  uint64_t high;
  uint64_t low;
  /* The value in decimal, null-terminated. */
  char decimal[40];
} nqueens_number;

/* The result of nqueens_estimate. */
typedef struct nqueens_count_estimate {
  /* The natural logarithm of the estimated count; minus infinity if no sample reached a solution.
   */
  double ln_count;
  /* The standard error of `ln_count`, which is also the relative standard error of the count. */
  double ln_error;
  /* 0 if a few samples carry nearly all the weight, or if none reached a solution; otherwise 1. */
  int is_error_reliable;
  /* The number of samples that were drawn. */
  uint64_t samples;
} nqueens_count_estimate;

/* Receives the `n` columns of one solution, which are valid only during the call. It is called from
 * any thread but never concurrently. It returns non-zero to continue, or 0 to end the list. */
typedef int (*nqueens_visitor)(const uint8_t* columns, int n, void* context);

/* The equivalent of nqueens_visitor with `int` columns, so that `n` may exceed 256. */
typedef int (*nqueens_completion_visitor)(const int* columns, int n, void* context);

/* Receives `count` contiguous solutions of `n` columns each, which are valid only during the call,
 * and the calling thread's `state`. All threads call it concurrently. It returns non-zero to
 * continue, or 0 to end the list. */
typedef int (*nqueens_block_visitor)(const uint8_t* columns, size_t count, int n, void* state,
                                     void* context);

/* Receives the final `state` of one thread. It runs on the thread that called nqueens_reduce. */
typedef void (*nqueens_combiner)(void* state, void* context);

/* Writes the number of solutions of `problem`, capped at its limit, to `count`. Returns
 * NQUEENS_MISMATCH if the total fails a check or journal records conflict, and NQUEENS_FAILED if
 * the journal cannot be written or a GPU fails. The engine "split" counts without visiting each
 * solution. */
nqueens_status nqueens_count(const nqueens_problem* problem, const nqueens_options* options,
                             nqueens_number* count);

/* Writes a Monte Carlo estimate of the number of solutions of `problem`, for n up to 2,048, to
 * `estimate`. Draws about `samples` samples, in time linear in that number; or, if `samples` is 0,
 * samples for `seconds` of wall-clock time, which must be above 0 and at most 10^9. `seed` seeds
 * the random number generator. */
nqueens_status nqueens_estimate(const nqueens_problem* problem, const nqueens_options* options,
                                double seconds, uint64_t samples, uint64_t seed,
                                nqueens_count_estimate* estimate);

/* Calls `visit` with each solution of `problem`, for n up to 256, in lexicographic order unless
 * `any_order` is set. Returns NQUEENS_OK even if `visit` ends the list early. Memory use stays
 * within `options->memory_limit`. */
nqueens_status nqueens_list(const nqueens_problem* problem, const nqueens_options* options,
                            nqueens_visitor visit, void* context);

/* Lists solutions as nqueens_list does, but with `int` columns, so that n may exceed 256. */
nqueens_status nqueens_list_completions(const nqueens_problem* problem,
                                        const nqueens_options* options,
                                        nqueens_completion_visitor visit, void* context);

/* Writes the number of solutions of `problem` with a queen on each square to `counts`, in row-major
 * order. `capacity`, the number of elements of `counts`, must be at least n * n. Returns
 * NQUEENS_MISMATCH if the counts fail a check. Searches all solutions. */
nqueens_status nqueens_heatmap(const nqueens_problem* problem, const nqueens_options* options,
                               nqueens_number* counts, size_t capacity);

/* Writes `count` independent, uniformly random solutions of `problem` to `columns`, contiguously.
 * `count` must be at least 1, and `capacity`, the number of elements of `columns`, at least
 * count * n. Within one release, the same `seed` gives the same solutions. Returns
 * NQUEENS_NO_SOLUTION if there is none, and NQUEENS_OUT_OF_MEMORY if count * n bytes exceed the
 * memory limit. It counts the solutions first, so it takes at least the time of a count. */
nqueens_status nqueens_sample(const nqueens_problem* problem, const nqueens_options* options,
                              size_t count, uint64_t seed, uint8_t* columns, size_t capacity);

/* Passes each solution of `problem` to `visit` once, in blocks, in any order and on all threads.
 * This is the fastest way to enumerate solutions. Each thread has its own state of `state_size`
 * bytes, zero-initialised and aligned for any type. Before returning NQUEENS_OK, the function calls
 * `combine`, unless it is null, once for each state. Returns NQUEENS_OK even if `visit` ends the
 * list early. */
nqueens_status nqueens_reduce(const nqueens_problem* problem, const nqueens_options* options,
                              size_t state_size, nqueens_block_visitor visit,
                              nqueens_combiner combine, void* context);

/* Writes the n columns of one solution of `problem` to `columns`. `capacity`, the number of
 * elements of `columns`, must be at least n. Returns NQUEENS_NO_SOLUTION if there is none. With
 * only n set and the default engine it takes O(n) time; other problems need a search, which is
 * exponential in the worst case. */
nqueens_status nqueens_find(const nqueens_problem* problem, const nqueens_options* options,
                            int* columns, size_t capacity);

/* The result of nqueens_solve. */
typedef struct nqueens_solutions {
  /* `count` contiguous solutions of `n` columns each, in the order of nqueens_list. */
  const uint8_t* columns;
  size_t count;
  int n;
  /* The allocation that nqueens_solutions_free releases. Do not modify it. */
  void* owner;
} nqueens_solutions;

/* Stores the solutions of `problem`, for n up to 256, in a new buffer of n bytes per solution, and
 * describes it in `solutions`. The caller releases it with nqueens_solutions_free. Returns
 * NQUEENS_OUT_OF_MEMORY if the buffer would exceed the memory limit, and NQUEENS_MISMATCH if the
 * list and the count differ. */
nqueens_status nqueens_solve(const nqueens_problem* problem, const nqueens_options* options,
                             nqueens_solutions* solutions);

/* Releases the buffer of `solutions` and zeroes the struct. Does nothing if `solutions` is null or
 * already zeroed. */
void nqueens_solutions_free(nqueens_solutions* solutions);

/* Returns 1 if `columns`, the column of the queen in each of `n` rows, is a solution. Otherwise
 * returns 0, also if `n` is 0, `columns` is null or an allocation fails. Takes O(n) time and
 * memory, and overwrites this thread's error message. */
int nqueens_is_solution(const int* columns, size_t n);

/* The output parameters. As in nqueens_problem, set `size`; zero selects the default of every
 * field. */
typedef struct nqueens_listing {
  /* sizeof(nqueens_listing). */
  size_t size;
  /* The name of a format in docs/formats.md; null for "columns". */
  const char* format;
  /* Non-zero to number columns from 0 instead of from 1. Only for "columns", "jsonl" and "csv". */
  int zero_based;
  /* Non-zero to allow nqueens_write to write the solutions unsorted, which is faster. */
  int any_order;
  /* The maximum number of solutions to write; 0 for no limit. */
  uint64_t limit;
} nqueens_listing;

/* Receives the next `size` bytes of the output, which are valid only during the call and are not
 * null-terminated. It is called from any thread but never concurrently. It returns non-zero to
 * continue, or 0 to end the call with NQUEENS_STOPPED. */
typedef int (*nqueens_sink)(const char* bytes, size_t size, void* context);

/* Writes the solutions of `problem` to `sink` as `listing` specifies; `listing` may be null.
 * Returns NQUEENS_STOPPED if `sink` returns 0, and NQUEENS_INVALID_ARGUMENT if the format cannot
 * hold the solutions. Costs a list plus its encoding; the format "npy" also counts the solutions
 * first. */
nqueens_status nqueens_write(const nqueens_problem* problem, const nqueens_options* options,
                             const nqueens_listing* listing, nqueens_sink sink, void* context);

/* Writes `count` contiguous boards of `n` columns each as nqueens_write does, in time linear in the
 * size of the output. The boards need not be solutions, but a column outside 0 to n - 1 gives
 * NQUEENS_INVALID_ARGUMENT. */
nqueens_status nqueens_write_columns(const int* columns, size_t count, int n,
                                     const nqueens_options* options, const nqueens_listing* listing,
                                     nqueens_sink sink, void* context);

/* The result of a verification. */
typedef struct nqueens_verdict {
  /* 1 if all checks passed; otherwise 0. */
  int is_valid;
  /* The board size, or 0 if the boards have several sizes. */
  int n;
  /* The number of boards that were checked, including the invalid one. */
  uint64_t boards;
  /* A description of the first failure, null-terminated and truncated to fit; empty if valid. */
  char fault[512];
} nqueens_verdict;

/* Checks, as one list, that the boards in the `path_count` files of `paths` are solutions of
 * `problem`, and writes the result to `verdict`. The files may have any format of docs/reading.md.
 * `problem` may be null, or have n = 0, to accept any board size. If `complete` is non-zero, every
 * solution must occur exactly once.
 *
 * An invalid board gives NQUEENS_OK with `is_valid` = 0. Returns NQUEENS_INVALID_ARGUMENT for input
 * that cannot be parsed, and NQUEENS_FAILED if a file cannot be opened. Reads each file once, up to
 * the first invalid board; `complete` adds a count, and for long unsorted input a list. */
nqueens_status nqueens_verify_files(const nqueens_problem* problem, const nqueens_options* options,
                                    int complete, const char* const* paths, size_t path_count,
                                    nqueens_verdict* verdict);

/* Checks the `size` bytes at `bytes` as nqueens_verify_files checks a file. It copies the input. */
nqueens_status nqueens_verify(const nqueens_problem* problem, const nqueens_options* options,
                              int complete, const char* bytes, size_t size,
                              nqueens_verdict* verdict);

/* Checks `count` contiguous boards of `problem->n` columns each as nqueens_verify_files does, in
 * O(n) time per board. `problem` must not be null, and its n must be set. If `is_valid` is not
 * null, every board is checked and its element of `is_valid` is set to 1 or 0; that array may be
 * modified even if the call fails. */
nqueens_status nqueens_verify_columns(const nqueens_problem* problem,
                                      const nqueens_options* options, int complete,
                                      const int* columns, size_t count, uint8_t* is_valid,
                                      nqueens_verdict* verdict);

/* Parses one board with given queens and blocked squares from the `size` bytes at `bytes`, at most
 * 128 MiB. `n` is the required board size, or 0 to infer it. Sets n and the two arrays of squares
 * in `problem`, and leaves its other fields unchanged. Set `problem->size` before the call, and
 * release the arrays with nqueens_problem_free. Returns NQUEENS_INVALID_ARGUMENT unless the input
 * is exactly one such board. It copies the input, and ignores the stop token and the timeout. */
nqueens_status nqueens_read_problem(const char* bytes, size_t size, int n,
                                    const nqueens_options* options, nqueens_problem* problem);

/* Releases the arrays that nqueens_read_problem allocated in `problem`, and zeroes their pointers
 * and counts. Does nothing if `problem` is null. Do not call it on arrays of your own. */
void nqueens_problem_free(nqueens_problem* problem);

/* The result of nqueens_merge. */
typedef struct nqueens_merged {
  /* The board size. */
  int n;
  /* 1 if every unit is finished; otherwise 0. */
  int is_complete;
  /* The total. Unless `is_complete` is 1, its value is 0 and its decimal string is empty. */
  nqueens_number count;
  /* The number of units of the whole count, and the number that are finished. */
  uint64_t units;
  uint64_t units_done;
  /* The estimated fraction of the work that is done, from 0 to 1. */
  double fraction;
  /* The recorded CPU time, in seconds. */
  double core_seconds;
} nqueens_merged;

/* Sums the units in the `journal_count` paths of `journals`, which belong to one count, and writes
 * the total or the status to `merged`. If `unique` is non-zero, the total is the number of
 * fundamental solutions. If `output` is not null, all journals are also written to that file, which
 * must not exist or must be one of `journals`.
 *
 * An incomplete count gives NQUEENS_OK. Returns NQUEENS_INVALID_ARGUMENT for a corrupt or
 * incompatible journal, NQUEENS_MISMATCH if records conflict or the total fails a check, and
 * NQUEENS_FAILED if `output` cannot be written. Reads every record and recounts no unit. */
nqueens_status nqueens_merge(const char* const* journals, size_t journal_count, int unique,
                             const char* output, const nqueens_options* options,
                             nqueens_merged* merged);

/* The parameters of nqueens_audit. As in nqueens_problem, set `size`; zero selects the default of
 * every field. */
typedef struct nqueens_audit_request {
  /* sizeof(nqueens_audit_request). */
  size_t size;
  /* The paths of `journal_count` journals of one count. */
  const char* const* journals;
  size_t journal_count;
  /* The target number of audited units, including those of earlier audits; 0 for the default, 16.
   */
  uint64_t sample;
  /* The random seed. The same seed selects the same units from the same records. */
  uint64_t seed;
  /* The indices of `unit_count` units to recompute in addition to the sample. */
  const uint64_t* units;
  size_t unit_count;
  /* Selects shard `shard_index`, from 0, of `shard_count`. Both are 0 for the whole audit. */
  int shard_index;
  int shard_count;
  /* `extra_shard_count` additional shard indices to run, below `shard_count`. */
  const int* extra_shards;
  size_t extra_shard_count;
} nqueens_audit_request;

/* The result of nqueens_audit, including the earlier audits in the journals. A run is one process's
 * work on the CPU or on one GPU. */
typedef struct nqueens_audited {
  /* The number of records whose value was overturned. */
  uint64_t wrong;
  /* The number of units that this call recomputed and that remain disputed. */
  uint64_t disputed;
  /* The number of units that have an audit. */
  uint64_t units_audited;
  /* The number of runs that counted units, and the number of those with an audited unit. */
  uint64_t runs;
  uint64_t runs_audited;
  /* A fault in more than `most_undetected` units would have been detected with a probability of at
   * least 95%. */
  uint64_t most_undetected;
} nqueens_audited;

/* Recomputes the disputed units, the named units and a random sample of the journals in `request`,
 * and writes the result to `audited`. Appends the findings to each journal with a wrong or disputed
 * record; see docs/long-counts.md.
 *
 * A wrong record gives NQUEENS_OK. Returns NQUEENS_INVALID_ARGUMENT for a corrupt or incompatible
 * journal, or if no unit is finished; and NQUEENS_FAILED if `options->journal` cannot be written or
 * a GPU fails. The default engine, "split-scalar", takes many times as long per unit as a count. */
nqueens_status nqueens_audit(const nqueens_audit_request* request, const nqueens_options* options,
                             nqueens_audited* audited);

/* Returns a new cancellation token, or null if the allocation fails. */
nqueens_stop* nqueens_stop_create(void);

/* Makes current and future calls that use `stop` end with NQUEENS_STOPPED, without waiting for
 * them. The request cannot be undone. Does nothing if `stop` is null. */
void nqueens_stop_request(nqueens_stop* stop);

/* Releases `stop`, which may be null. All calls that use it must have returned. */
void nqueens_stop_destroy(nqueens_stop* stop);

/* Returns the message for the last status returned on this thread; empty after NQUEENS_OK. The
 * string is never null, has at most 511 bytes, and is valid until this thread's next library call.
 */
const char* nqueens_error_message(void);

/* Returns the library's version as "major.minor.patch", in static storage. */
const char* nqueens_version(void);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
