// Builds JsonNode trees from the SAX events of the JSON library.

#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "io/read/json.hpp"
#include "io/read/json_input.hpp"
#include "io/read/lines.hpp"

namespace nqueens::io {

// The public member functions are the SAX interface of nlohmann::json.
class JsonReader::SaxHandler {
  using Type = JsonNode::Type;

 public:
  SaxHandler(JsonReader& reader, TextSource& text) : reader_(reader), text_(text) {}

  bool null() { return add_scalar(Type::null, 0); }
  bool boolean(bool value) { return add_scalar(Type::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) {
    return add_scalar(Type::number, static_cast<double>(value));
  }
  bool number_unsigned(std::uint64_t value) {
    if (value > max_huge_n || !can_pack_element<int>(nodes_.size()))
      return add_scalar(Type::number, static_cast<double>(value));
    pack_element(static_cast<int>(value));
    return true;
  }
  bool number_float(double value, const std::string& /*text*/) {
    return add_scalar(Type::number, value);
  }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool string(const std::string& value) {
    std::string text = normalise_utf8(value);
    if (value.contains('O') && text.size() == value.size())
      text = restore_capital_o(std::move(text), value);
    add_node(Type::string).content = std::move(text);
    return true;
  }
  bool key(const std::string& name) {
    key_ = normalise_utf8(name);
    reader_.original_keys_.push_back(name);
    return true;
  }
  bool start_object(std::size_t /*size*/) { return open_container(Type::object); }
  bool start_array(std::size_t /*size*/) { return open_container(Type::array); }
  bool end_object() { return close_container(); }
  bool end_array() { return close_container(); }
  static bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                          const nlohmann::json::exception& /*error*/) {
    return false;
  }

 private:
  static constexpr std::size_t max_depth = 15;

  JsonNode& add_node(Type type) {
    if (!open_containers_.empty()) ++nodes_[open_containers_.back()].element_count;
    JsonNode& node = nodes_.emplace_back(type);
    node.line = text_.line();
    if (!key_.empty()) node.key.swap(key_);
    return node;
  }

  bool add_scalar(Type type, double number) {
    JsonNode& node = add_node(type);
    node.number = number;
    // Streamed boards are checked before their enclosing object ends.
    if (type == Type::number && open_containers_.size() == 1 && node.key == "n")
      reader_.boards_.set_stated_size(get_whole_number(node), node.line);
    return true;
  }

  bool open_container(Type type) {
    if (open_containers_.size() == max_depth)
      throw_parse_error(text_.line(), "JSON is nested past the limit of {}", max_depth);
    add_node(type);
    open_containers_.push_back(nodes_.size() - 1);
    return true;
  }

  bool close_container() {
    const std::size_t index = open_containers_.back();
    open_containers_.pop_back();
    JsonNode& container = nodes_[index];
    container.subtree_size = nodes_.size() - index;
    if (container.type == Type::object) check_unique_keys(container);
    if (is_streamed(container)) {
      reader_.add_value(container, {0, Role::none, true});
      discard_container(index);
      nodes_[open_containers_.back()].has_streamed_elements = true;
    } else if (const std::optional<JsonSquare> square = convert_to_square(container);
               square && can_pack_element<JsonSquare>(index)) {
      discard_container(index);
      pack_element(*square);
    }
    return true;
  }

  // Removes the closed container at `index`, which is the last element of its parent.
  void discard_container(std::size_t index) {
    nodes_.resize(index);
    --nodes_[open_containers_.back()].element_count;
  }

  // Returns whether an `Element` can be packed instead of becoming the node at `index`: its parent
  // is an array with no earlier child, and no packed elements of another type.
  template <class Element>
  [[nodiscard]] bool can_pack_element(std::size_t index) const {
    if (open_containers_.empty() || open_containers_.back() != index - 1) return false;
    const JsonNode& parent = nodes_[index - 1];
    return parent.type == Type::array &&
           (std::holds_alternative<std::monostate>(parent.content) ||
            std::holds_alternative<std::vector<Element>>(parent.content));
  }

  template <class Element>
  void pack_element(const Element& element) {
    constexpr std::size_t initial_capacity = 32;
    JsonNode& parent = nodes_.back();
    if (std::holds_alternative<std::monostate>(parent.content))
      parent.content.emplace<std::vector<Element>>().reserve(initial_capacity);
    std::get<std::vector<Element>>(parent.content).push_back(element);
    ++parent.element_count;
  }

  // Returns the square that `container` denotes, if its coordinates are whole numbers.
  [[nodiscard]] std::optional<JsonSquare> convert_to_square(const JsonNode& container) const {
    if (container.type == Type::array) {
      const std::span<const int> pair = container.get_packed_elements<int>();
      if (pair.size() != 2 || container.element_count != 2) return std::nullopt;
      return JsonSquare{{pair[0], pair[1]}, container.line, SquareSyntax::pair};
    }
    // The conversion must not throw, because the object may lie under a key that is ignored.
    const auto members = find_square_members(container, reader_.is_problem_);
    if (!members || !is_coordinate(members->row) || !is_coordinate(members->column))
      return std::nullopt;
    return JsonSquare{{get_whole_number(members->row), get_whole_number(members->column)},
                      container.line,
                      members->syntax};
  }

  static bool is_coordinate(const JsonNode& value) {
    if (value.is_digit_string()) return true;
    return value.type == Type::number && value.number >= 0 &&
           value.number == std::floor(value.number);
  }

  // Rejects a repeated key. Keys that differ only before normalisation, such as "T" and "t", are
  // repeats if they describe the board.
  void check_unique_keys(const JsonNode& object) {
    std::vector<std::string>& original_keys = reader_.original_keys_;
    const std::size_t first_index = original_keys.size() - object.element_count;
    auto& keys = reader_.sorted_keys_;
    keys.clear();
    for (const JsonNode& member : object)
      keys.emplace_back(member.key, original_keys[first_index + keys.size()]);
    std::ranges::sort(keys);
    for (const auto& [previous, key] : keys | std::views::pairwise) {
      if (previous.first == key.first && (previous.second == key.second || is_board_key(key.first)))
        throw_parse_error(object.line, "the key {} occurs twice in one JSON object; remove one",
                          quote_excerpt(key.first));
    }
    original_keys.resize(first_index);
  }

  static bool is_board_key(std::string_view key) {
    const Role role = parse_role(key);
    return role == Role::queens || role == Role::blocks || pattern::board_key.find(key) ||
           pattern::indexed_key.find(key);
  }

  // Returns whether `container` is a board in a list of solutions. Such a board is converted and
  // discarded at once, so that memory does not grow with the length of the list.
  [[nodiscard]] bool is_streamed(const JsonNode& container) const {
    if (open_containers_.empty() || reader_.is_problem_) return false;
    const JsonNode& parent = nodes_[open_containers_.back()];
    if (parent.type != Type::array ||
        (parent.key != "solutions" && parent.key != "witnesses" && parent.key != "boards"))
      return false;
    return container.type == Type::object ? !find_square_members(container, false)
                                          : container.element_count > 2;
  }

  JsonReader& reader_;
  TextSource& text_;
  std::vector<JsonNode>& nodes_ = reader_.nodes_;
  std::vector<std::size_t>& open_containers_ = reader_.open_containers_;
  /// The key of the next value.
  std::string key_;
};

void JsonReader::read_value(TextSource& text, ScanContext context) {
  nodes_.clear();
  JsonInput input(text);
  const JsonInput::Iterator iterator{{}, &input};
  SaxHandler handler(*this, text);
  if (!nlohmann::json::sax_parse(iterator, iterator, &handler, nlohmann::json::input_format_t::json,
                                 /*strict=*/false, /*ignore_comments=*/true))
    throw_parse_error(text.line(), "the JSON is damaged{}",
                      text.peek() == TextSource::end ? ", or was cut short" : "");
  add_value(nodes_.front(), context);
}

}  // namespace nqueens::io
