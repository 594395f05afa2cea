#pragma once

// The status that merge() reports for an incomplete count.

#include "io/journal/reader.hpp"
#include "nqueens/journal.hpp"

namespace nqueens::api {

/// Sets the missing units, shard statuses, rates and remaining time in `report`, whose
/// `core_seconds` and `gpu_seconds` must already be set. `shard_count` is Merge::shards: 0 selects
/// the shard count under which most of the work was done.
void fill_status_report(const io::JournalContents& contents, int shard_count,
                        const core::Poll& poll, MergeReport& report);

}  // namespace nqueens::api
