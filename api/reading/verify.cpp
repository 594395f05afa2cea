#include <fstream>
#include <map>

#include "api/reading/completeness.hpp"
#include "api/reading/watching.hpp"
#include "api/request.hpp"
#include "api/time_limit.hpp"
#include "core/board/constraints.hpp"
#include "core/dfs/orbits.hpp"
#include "core/format_text.hpp"
#include "core/invalid_argument.hpp"
#include "parallel/runtime/job.hpp"

namespace nqueens {

class Verifier::State {
 public:
  State(const Problem& problem, bool should_be_complete, const Options& options)
      : time_limit(options),
        problem_(api::validate_request(api::Operation::verify, problem, options).problem),
        should_be_complete_(should_be_complete) {
    if (problem_.n != 0) select_board_size(problem_.n);
  }

  ReadReport verify_input(std::istream& input, Reading reading) {
    if (has_failed()) return {};
    reading.n = problem_.n;
    const std::uint64_t initial_board_count = verdict_.boards;
    const auto check_board_or_stop = [this](const io::ParsedBoard& board) {
      if (!accept_small_solution(board) && !check_board(board)) throw io::StopReading();
    };
    io::ReadRequest request{reading, false, check_board_or_stop};
    if (accepts_any_solution())
      request.accept_batch = std::bind_front(&State::accept_leading_solutions, this);
    is_by_column_ = reading.by_column;
    io::ReadResult result = api::read_with_progress(input, request, time_limit.options);
    if (verdict_.boards == initial_board_count) check_empty_file(result);
    return result;
  }

  void verify_input(const Boards& boards, std::span<bool> is_valid) {
    if (!is_valid.empty() && is_valid.size() != boards.size())
      throw_invalid_argument("is_valid.size() is {}, but boards.size() is {}", is_valid.size(),
                             boards.size());
    const int n = boards.n();
    if (problem_.n == 0) select_board_size(n);
    const bool is_plain =
        n <= core::max_small_n && size_state_->problem.n == n && accepts_any_solution();
    std::array<std::uint8_t, core::max_small_n> bytes{};
    io::ParsedBoard board{.base = 0};
    for (std::size_t index = 0; index < boards.size() && !(has_failed() && is_valid.empty());
         ++index) {
      if (options_.stop.stop_requested()) throw Stopped();
      for (int row = 0; is_plain && row < n; ++row)
        bytes[row] = static_cast<std::uint8_t>(std::min<unsigned>(boards.column(index, row), n));
      bool is_board_valid = is_plain && accept_leading_solutions(std::span(bytes).first(n)) == 1;
      if (!is_board_valid) {
        board.start(n, 0);
        for (int row = 0; row < n; ++row) {
          board.queens.push_back({row, boards.column(index, row)});
          if (board.queens[row].column < 0 || board.queens[row].column >= n)
            board.error_message = "has a queen off its edge";
        }
        is_board_valid = check_board(board);
      }
      if (!is_valid.empty()) is_valid[index] = is_board_valid;
    }
  }

  [[nodiscard]] bool has_failed() const { return !verdict_.fault.empty(); }

  [[nodiscard]] Verdict get_verdict() const {
    if (has_failed()) return verdict_;
    if (size_state_ == nullptr) throw std::invalid_argument(no_board_message);
    for (const auto& [n, size_state] : size_states_) {
      if (!should_be_complete_ && size_state.completeness_check &&
          !size_state.completeness_check->detects_all_duplicates())
        throw_invalid_argument(
            "the uniqueness check of more than {} boards requires sorted input or the option "
            "complete",
            api::CompletenessCheck::max_cached_boards);
    }
    Verdict verdict = verdict_;
    if (should_be_complete_)
      verdict.fault =
          size_state_->completeness_check->get_error_message(base_, is_by_column_, options_);
    if (!should_be_complete_ && verdict.boards == 0) verdict.fault = diagnose_empty_input();
    verdict.is_valid = verdict.fault.empty();
    return verdict;
  }

  const api::TimeLimit time_limit;

 private:
  static constexpr const char* no_board_message =
      "the input contains no board; if the problem has no solution, specify n";

  /// The state for all boards of one size.
  struct SizeState {
    Problem problem;
    std::optional<api::CompletenessCheck> completeness_check{};
  };

  // Points `size_state_` to the state for board size `n`, and creates that state on first use.
  void select_board_size(int n) {
    if (size_state_ != nullptr && size_state_->problem.n == n) return;
    const auto [iter, is_new] = size_states_.try_emplace(n, SizeState{problem_});
    size_state_ = &iter->second;
    verdict_.n = size_states_.size() == 1 ? n : 0;
    if (!is_new) return;
    if (should_be_complete_) problem_.n = n;
    size_state_->problem.n = n;
    core::check_squares(size_state_->problem);
    if (should_be_complete_ || problem_.unique)
      size_state_->completeness_check.emplace(size_state_->problem);
  }

  [[nodiscard]] bool accepts_any_solution() const {
    return !core::is_constrained(problem_) && !problem_.symmetry;
  }

  // Checks `board` and returns whether it is valid. `verdict_` keeps only the first error.
  bool check_board(const io::ParsedBoard& board) {
    if (++verdict_.boards == 1) base_ = board.base;
    const std::string error_message = diagnose_board(board);
    if (!error_message.empty() && !has_failed()) {
      verdict_.line = board.line;
      verdict_.fault = api::format_board_error(board, verdict_.boards, error_message);
    }
    return error_message.empty();
  }

  // Checks a file without boards, which is invalid if the problem has a solution: a crashed solver
  // produces such a file. With `should_be_complete_`, an empty file may be an empty shard, so only
  // the combined list is checked.
  void check_empty_file(const io::ReadResult& result) {
    if (problem_.n != 0 && result.stated_n != 0 && result.stated_n != problem_.n) {
      verdict_.fault = format_text("it is for n = {}, not {}", result.stated_n, problem_.n);
      return;
    }
    const int n = std::max(problem_.n, result.stated_n);
    if (n == 0 && (!should_be_complete_ || result.lines_left_out > 0))
      throw std::invalid_argument(no_board_message);
    if (n != 0) select_board_size(n);
    if (should_be_complete_ && result.lines_left_out == 0) return;
    const std::string error_message = diagnose_empty_input();
    // The lines counted in `result.lines_left_out` may be boards in an unrecognised format.
    if (!error_message.empty() && result.lines_left_out > 0)
      throw std::invalid_argument(error_message);
    verdict_.fault = error_message;
  }

  [[nodiscard]] std::string diagnose_empty_input() const {
    Problem problem = size_state_->problem;
    problem.unique = false;
    if (!find(problem, options_)) return "";
    return format_text("the input contains no board, but the problem has a solution for n = {}",
                       problem.n);
  }

  // Fast path: accepts consecutive boards in `columns` up to the first invalid or duplicate one,
  // and returns their number. diagnose_board() then diagnoses the rejected board.
  std::size_t accept_leading_solutions(std::span<const std::uint8_t> columns) {
    const std::size_t n = size_state_->problem.n;
    std::optional<api::CompletenessCheck>& completeness_check = size_state_->completeness_check;
    std::size_t accepted_count = 0;
    for (; !columns.empty(); columns = columns.subspan(n), ++accepted_count) {
      if (!core::is_small_solution(columns.first(n)) ||
          (completeness_check && completeness_check->add_solution(columns.first(n))))
        break;
    }
    verdict_.boards += accepted_count;
    return accepted_count;
  }

  // Fast path: accepts `board` if it is a solution of the previous board's size, with its queens in
  // row order.
  bool accept_small_solution(const io::ParsedBoard& board) {
    if (board.n > core::max_small_n || verdict_.boards == 0 || size_state_ == nullptr ||
        size_state_->problem.n != board.n || std::ssize(board.queens) != board.n ||
        !board.error_message.empty() || !accepts_any_solution())
      return false;
    std::array<std::uint8_t, core::max_small_n> columns{};
    for (int row = 0; const Square queen : board.queens) {
      if (queen.row != row) return false;
      columns[row++] = static_cast<std::uint8_t>(queen.column);
    }
    return accept_leading_solutions(std::span(columns).first(board.n)) == 1;
  }

  std::string diagnose_board(const io::ParsedBoard& board) {
    if (problem_.n != 0 && board.n != problem_.n && board.n != 0)
      return format_text("has n = {}, not {}", board.n, problem_.n);
    if (board.n != 0) select_board_size(board.n);
    if (!board.error_message.empty()) return board.error_message;
    if (const std::vector<Square> attackers = attack_finder_.find_attack(board.n, board.queens);
        !attackers.empty()) {
      if (!has_failed()) verdict_.attackers = attackers;
      return format_text(
          "has queens that attack each other: row {}, column {} and row {}, column {}",
          attackers[0].row + 1, attackers[0].column + 1, attackers[1].row + 1,
          attackers[1].column + 1);
    }
    if (std::ssize(board.queens) < board.n) return api::describe_empty_row(board);
    std::optional<api::CompletenessCheck>& completeness_check = size_state_->completeness_check;
    if (!completeness_check && accepts_any_solution()) return "";

    columns_.resize(board.n);
    for (const auto [row, column] : board.queens) columns_[row] = column;
    for (const auto [row, column] : problem_.queens) {
      if (columns_[row] != column)
        return format_text("lacks the given queen in row {}, column {}", row + 1, column + 1);
    }
    for (const auto [row, column] : problem_.blocked) {
      if (columns_[row] == column)
        return format_text("has a queen on the blocked square in row {}, column {}", row + 1,
                           column + 1);
    }
    if (problem_.symmetry && !core::is_symmetric(*problem_.symmetry, columns_))
      return format_text("is changed by a {}", name(*problem_.symmetry));
    const std::optional<std::uint64_t> duplicate_number =
        completeness_check ? completeness_check->add_solution(columns_) : std::nullopt;
    if (!duplicate_number) return "";
    return format_text("repeats board {}{}", *duplicate_number,
                       problem_.unique ? ", up to rotation and reflection" : "");
  }

  /// `problem_.n` is 0 while boards of any size are accepted.
  Problem problem_;
  bool should_be_complete_;
  /// Supplies `options_` for the searches that compute the expected solutions and their count.
  parallel::Job reference_job_{time_limit.options, 1};
  const Options options_ = reference_job_.make_stage_options();
  Verdict verdict_;
  /// The index base (0 or 1) of the first file that contains a board.
  int base_ = 1;
  bool is_by_column_ = false;
  core::AttackFinder attack_finder_;
  std::vector<int> columns_;
  std::map<int, SizeState> size_states_;
  /// The entry of `size_states_` for the most recent board.
  SizeState* size_state_ = nullptr;
};

Verifier::Verifier(const Problem& problem, bool complete, const Options& options)
    : state_(std::make_unique<State>(problem, complete, options)) {}
Verifier::Verifier(Verifier&& other) noexcept = default;
Verifier& Verifier::operator=(Verifier&& other) noexcept = default;
Verifier::~Verifier() = default;

ReadReport Verifier::add(std::istream& input, const Reading& reading) {
  return state_->time_limit.run_with_timeout([&] { return state_->verify_input(input, reading); });
}
ReadReport Verifier::add(const std::filesystem::path& file, const Reading& reading) {
  std::ifstream input(file, std::ios::binary);
  if (!input) throw std::system_error(errno, std::generic_category(), file.string());
  return add(input, reading);
}
void Verifier::add(const Boards& boards, std::span<bool> is_valid) {
  state_->time_limit.run_with_timeout([&] { state_->verify_input(boards, is_valid); });
}
bool Verifier::has_failed() const { return state_->has_failed(); }
Verdict Verifier::verdict() const {
  return state_->time_limit.run_with_timeout([&] { return state_->get_verdict(); });
}

Verdict verify(std::istream& input, const Verification& verification, const Options& options) {
  Verifier verifier({.n = verification.n != 0 ? verification.n : verification.reading.n},
                    verification.complete, options);
  verifier.add(input, verification.reading);
  return verifier.verdict();
}

Verdict verify(const Boards& boards, const Verification& verification, const Options& options) {
  Verifier verifier({.n = verification.n}, verification.complete, options);
  verifier.add(boards);
  return verifier.verdict();
}

}  // namespace nqueens
