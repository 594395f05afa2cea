#pragma once

namespace nqueens::core {

/// The status of a resumable search after a call of its `run_search()`.
enum class SearchState { unfinished, solved, impossible };

}  // namespace nqueens::core
