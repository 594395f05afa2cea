// Reads the queens in the SVG documents that the format svg writes, and rejects other SVG.

#include <expat.h>

#include "io/read/text_source.hpp"

namespace nqueens::io {
namespace {

class SvgReader {
 public:
  explicit SvgReader(const ReadRequest& request) : request_(request) {}

  /// Consumes one document. Returns false if only white space and comments remained.
  bool read_sheet(ByteSource& bytes) {
    bytes.skip(pattern::space_before_declaration.find(bytes.peek_bytes(64))[0].size());
    parser_.reset(XML_ParserCreate(nullptr));
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_tag, [](auto... tag) { on_tag(tag..., nullptr); });
    for (XML_Index given = parsed_ = 0; given - parsed_ < 1 << 20;) {
      const std::string_view more = bytes.peek_bytes(1);
      XML_Parse(parser_.get(), more.data(), static_cast<int>(more.size()), more.empty() ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      const bool has_ended = parsed_ > 0 && depth_ == 0;
      bytes.skip(has_ended ? std::max<XML_Index>(parsed_ - given, 0) : more.size());
      if (has_ended) earlier_lines_ = line() - 1;
      const XML_Error error = XML_GetErrorCode(parser_.get());
      if (has_ended || (parsed_ == 0 && error == XML_ERROR_NO_ELEMENTS)) return has_ended;
      if (error != XML_ERROR_NONE)
        throw_parse_error(line(), "the picture is damaged, or was cut short: {}",
                          XML_ErrorString(error));
      given += std::ssize(more);
    }
    throw_parse_error(line(), "a part of the picture is past the limit of 1 MiB");
  }

 private:
  using Attributes = const XML_Char**;

  std::uint64_t line() { return earlier_lines_ + XML_GetCurrentLineNumber(parser_.get()); }

  // An end tag has no attributes. No exception may pass through Expat.
  static void on_tag(void* reader, const XML_Char* name, Attributes attributes) noexcept {
    auto& self = *static_cast<SvgReader*>(reader);
    XML_Parser parser = self.parser_.get();
    self.parsed_ = XML_GetCurrentByteIndex(parser) + XML_GetCurrentByteCount(parser);
    try {
      if (!self.failure_)
        attributes != nullptr ? self.open_element(name, attributes) : self.close_element();
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    if (self.failure_ || self.depth_ == 0) XML_StopParser(parser, XML_FALSE);
  }

  void open_element(std::string_view name, Attributes attributes) {
    const auto get_attribute = [&](std::string_view key) {
      Attributes attribute = attributes;
      while (*attribute != nullptr && key != *attribute) attribute += 2;
      return std::string_view(*attribute != nullptr ? attribute[1] : "");
    };
    const auto number = [&](std::string_view key) {
      if (get_attribute(key).empty() || !is_digits(get_attribute(key)))
        throw_parse_error(line(), "{} must be a whole number", key);
      return parse_saturated(get_attribute(key));
    };
    const std::string_view kind = get_attribute("class");
    if (++depth_ == 1 && kind != "nqueens")
      throw_parse_error(line(), "not a picture that nqueens drew");
    if (depth_ > 64) throw_parse_error(line(), "elements are nested past the limit of 64");
    if (kind == "board" && board_depth_ == 0) {
      board_depth_ = depth_;
      board_.start(check_size(number("data-n"), request_, line()), line());
    }
    if (board_depth_ == 0 || depth_ != board_depth_ + 1 || name != "use") return;
    const std::string_view shape = std::max(get_attribute("xlink:href"), get_attribute("href"));
    if (shape != "#queen" && shape != "#given") return;
    const Square queen{number("y"), number("x")};
    if (std::max(queen.row, queen.column) >= board_.n)
      board_.error_message = "has a queen off its edge";
    board_.add_queen(queen);
  }

  void close_element() {
    if (depth_-- != board_depth_) return;
    board_depth_ = 0;
    request_.on_board(board_);
  }

  const ReadRequest& request_;
  std::uint64_t earlier_lines_ = 0;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{nullptr, XML_ParserFree};
  /// The bytes up to the end of the last tag.
  XML_Index parsed_ = 0;
  std::exception_ptr failure_;
  int depth_ = 0, board_depth_ = 0;
  ParsedBoard board_;
};

}  // namespace

// Sheets may follow one another, as the shards of a list do.
void read_svg(ByteSource& bytes, const ReadRequest& request, ReadResult& result) {
  result.form = "a picture";
  for (SvgReader reader(request); reader.read_sheet(bytes);) continue;
}

}  // namespace nqueens::io
