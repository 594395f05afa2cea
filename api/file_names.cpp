// Selects a format from a file name's extension, as docs/formats.md specifies.

#include <locale>
#include <map>

#include "core/invalid_argument.hpp"
#include "nqueens/formats.hpp"
#include "nqueens/heatmap.hpp"

namespace nqueens {
namespace {

// The extensions that imply a specific format. Any other extension, such as the ".3" of "part.3",
// selects the default text format.
constexpr std::string_view known_extensions =
    " 7z arrow avro bin binary bmp board br bz2 csv db doc docx eps feather fen gif gz h5 hdf5 htm"
    " html jpeg jpg json jsonl leetcode lz4 mat md msgpack nc ndjson npy npz nqs ods orc parquet"
    " pb pdf pgn pickle pkl png pretty ps pt rds sqlite svg svgz tab tar tex tgz tif tiff toml tsv"
    " webp xls xlsx xml xz yaml yml zip zst ";

template <class AnyFormat>
AnyFormat choose_format_by_extension(const std::filesystem::path& path,
                                     AnyFormat (*parse_name)(std::string_view),
                                     const std::map<std::string, AnyFormat>& aliases = {}) {
  std::string extension = path.extension().string().erase(0, 1);
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  if (!known_extensions.contains(' ' + extension + ' ')) return {};
  try {
    return aliases.contains(extension) ? aliases.at(extension) : parse_name(extension);
  } catch (const std::invalid_argument&) {
    throw_invalid_argument(
        "'{}': this command does not support the extension .{}; use another extension, or specify "
        "the format with --format",
        path.string(), extension);
  }
}

}  // namespace

Format choose_format(const std::filesystem::path& path) {
  using enum Format;
  return choose_format_by_extension(
      path, parse_format,
      {{"json", leetcode}, {"ndjson", jsonl}, {"nqs", binary}, {"bin", binary}});
}

HeatmapFormat choose_heatmap_format(const std::filesystem::path& path) {
  return choose_format_by_extension(path, parse_heatmap_format);
}

}  // namespace nqueens
