#include "io/journal/records.hpp"

#include <algorithm>
#include <charconv>

#include "core/format_text.hpp"
#include "core/join_text.hpp"

namespace nqueens::io {
namespace {

using core::Uint128;

std::optional<Record> parse_unit_record(const Words& words, std::uint64_t unit_count) {
  core::UnitResult result;
  Uint128 value = 0;
  if (unit_count == 0 || !parse_integer(words[1], unit_count - 1, result.unit) ||
      !parse_integer(words[2], ~Uint128{0}, value) ||
      !parse_integer(words[3], UINT64_MAX, result.microseconds)) {
    return std::nullopt;
  }
  result.value = core::convert_to_count(value);
  return words[0] == "audit" ? Record(AuditRecord{result}) : Record(result);
}

// Percent-encodes `text` as one word. "%" and two hexadecimal digits encode a byte, and "%" alone
// encodes the empty string.
std::string percent_encode_text(std::string_view text) {
  std::string word = text.empty() ? "%" : "";
  for (const unsigned char byte : text) {
    const bool is_unescaped = byte > ' ' && byte <= '~' && byte != '%';
    word += is_unescaped ? std::string(1, static_cast<char>(byte)) : format_text("%{:02x}", byte);
  }
  return word;
}

// Decodes a word that percent_encode_text() has encoded.
std::string percent_decode_word(std::string_view word) {
  std::string text;
  for (std::size_t index = 0; index < word.size(); ++index) {
    auto byte = static_cast<unsigned char>(word[index]);
    if (byte == '%' && index + 3 > word.size()) break;
    if (byte == '%')
      index = std::from_chars(&word[index + 1], word.data() + index + 3, byte, 16).ptr -
              word.data() - 1;
    text += static_cast<char>(byte);
  }
  return text;
}

std::optional<Record> parse_run_record(const Words& words) {
  const auto get_word = [&](int index) { return std::string(words[index]); };
  const auto is_visible = [](char character) { return character > ' ' && character <= '~'; };
  for (const std::string_view word : words) {
    if (!std::ranges::all_of(word, is_visible)) return std::nullopt;
  }
  RunRecord run{get_word(1), {get_word(2), get_word(3), get_word(4), get_word(5)}, 0, {}};
  if (!parse_integer(words[6], INT32_MAX, run.thread_count) ||
      !parse_integer(words[7], max_shards, run.shard.index) ||
      !parse_integer(words[8], max_shards, run.shard.count) || run.shard.index >= run.shard.count) {
    return std::nullopt;
  }
  if (words.size() == 9) return run;
  run.id = get_word(9);
  run.provenance.cpu = percent_decode_word(words[10]);
  run.provenance.label = percent_decode_word(words[11]);
  return run;
}

std::string format_record(const core::UnitResult& result) {
  return format_text("unit {} {} {}", result.unit, to_string(result.value), result.microseconds);
}

std::string format_record(const AuditRecord& audit) {
  return format_text("audit {} {} {}", audit.unit, to_string(audit.value), audit.microseconds);
}

std::string format_record(const RunRecord& run) {
  const Provenance& provenance = run.provenance;
  return format_text(
      "run {} {} {} {} {} {} {} {}{}", run.start_timestamp, provenance.version, provenance.commit,
      provenance.engine, provenance.simd, run.thread_count, run.shard.index, run.shard.count,
      run.id.empty() ? ""
                     : format_text(" {} {} {}", run.id, percent_encode_text(provenance.cpu),
                                   percent_encode_text(provenance.label)));
}

std::string format_record(const DeviceRecord& record) {
  return format_text("device {} {}", record.id, percent_encode_text(record.device));
}

std::string format_record(const ShardsRecord& record) {
  return format_text("shards {} {}", record.first, record.last);
}

std::string format_record(const ResumesRecord& record) { return format_resumes_record(record); }

std::string format_record(const RunSwitchRecord& record) { return "by " + record.id; }

std::string format_record(TimeRecord time) { return format_text("time {}", time.count()); }

std::string format_record(const UnknownRecord& record) { return record.text; }

}  // namespace

std::string format_resumes_record(const ResumesRecord& record) {
  return format_text("resumes {} {}", record.unit, percent_encode_text(record.id));
}

std::optional<ResumesRecord> parse_resumes_record(const Words& words, std::uint64_t unit_count) {
  std::uint64_t unit = 0;
  if (words.size() != 3 || words[0] != "resumes" || unit_count == 0 ||
      !parse_integer(words[1], unit_count - 1, unit))
    return std::nullopt;
  return ResumesRecord{unit, percent_decode_word(words[2])};
}

std::string JournalCodec::format_line(const Record& record) const {
  return header_.append_checksum(
      std::visit([](const auto& alternative) { return format_record(alternative); }, record));
}

std::optional<Record> JournalCodec::parse_line(std::string_view line) const {
  const Words words = header_.split_verified_line(line);
  if (words.empty()) return std::nullopt;
  const bool is_version_3 = header_.get_version() >= 3;
  const std::size_t word_count = words.size();
  if (words[0] == "unit" || (is_version_3 && words[0] == "audit"))
    return word_count == 4 ? parse_unit_record(words, unit_count_) : std::nullopt;
  if (words[0] == "run")
    return word_count == 9 || (is_version_3 && word_count == 12) ? parse_run_record(words)
                                                                 : std::nullopt;
  if (std::int64_t milliseconds = 0; words[0] == "time")
    return word_count == 2 && parse_integer(words[1], INT64_MAX, milliseconds)
               ? std::optional<Record>(TimeRecord(milliseconds))
               : std::nullopt;
  if (!is_version_3) return std::nullopt;
  if (words[0] == "by" && word_count == 2) return RunSwitchRecord{std::string(words[1])};
  if (words[0] == "device" && word_count == 3)
    return DeviceRecord{std::string(words[1]), percent_decode_word(words[2])};
  if (words[0] == "resumes") return parse_resumes_record(words, unit_count_);
  if (ShardsRecord shards; words[0] == "shards" && word_count == 3 &&
                           parse_integer(words[1], max_shards, shards.first) &&
                           parse_integer(words[2], max_shards, shards.last))
    return shards;
  return UnknownRecord{join_text(words, " ")};
}

}  // namespace nqueens::io
