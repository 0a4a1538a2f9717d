#include "mybatis/xml.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <memory>
#include <optional>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/settings.hpp"
#include "config/text_file.hpp"
#include "mybatis/names.hpp"
#include "mybatis/notes.hpp"

namespace sluice::mybatis {
namespace {

constexpr unsigned max_xml_depth = 100;
constexpr std::size_t max_entity_bytes = std::size_t{4} << 20;

std::string declared_encoding(std::string_view bytes) {
  if (!bytes.starts_with("<?xml")) return {};
  const std::string_view prolog = bytes.substr(0, std::min<std::size_t>(bytes.find("?>"), 200));
  const std::size_t open = prolog.find_first_of("\"'", prolog.find("encoding"));
  if (open == std::string_view::npos) return {};
  return std::string(prolog.substr(open + 1, prolog.find_first_of("\"'/", open + 1) - open - 1));
}

class XmlReader {
 public:
  XmlReader(std::string_view text, std::string_view origin) : text_(text), origin_(origin) {
    for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) {
      line_ends_.push_back(at);
    }
  }

  Element read() {
    // White space is kept so that the node after an element tells where that ends.
    constexpr unsigned options = pugi::parse_cdata | pugi::parse_doctype | pugi::parse_comments |
                                 pugi::parse_ws_pcdata | pugi::parse_wconv_attribute | pugi::parse_eol |
                                 pugi::parse_fragment;
    pugi::xml_document document;
    const auto outcome = document.load_buffer(text_.data(), text_.size(), options, pugi::encoding_utf8);
    if (!outcome) {
      refuse(line_at(static_cast<std::size_t>(outcome.offset)),
             to_lower(outcome.description()) + ". In SQL, write < as &lt; or put it in CDATA");
    }
    Element all{.line = 1, .last_line = line_at(text_.size())};
    add_children(all, document.root(), text_.size(), 0);
    return all;
  }

 private:
  std::size_t line_at(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1;
  }

  [[noreturn]] void refuse(std::size_t line, std::string_view cause) const {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("The XML of {} cannot be read at line {}: {}.", origin_, line, cause));
  }

  static std::size_t offset_of(pugi::xml_node node) { return static_cast<std::size_t>(node.offset_debug()); }

  /// `end` is where the children end.
  void add_children(Element& parent, pugi::xml_node from, std::size_t end, unsigned depth) {
    if (depth > max_xml_depth) refuse(parent.line, "elements nest more than 100 deep");
    for (const pugi::xml_node node : from.children()) {
      const std::size_t line = line_at(offset_of(node));
      if (node.type() == pugi::node_doctype) declare_entities(node.value());
      if (node.type() == pugi::node_cdata) parent.children.push_back({.text = node.value(), .line = line});
      if (node.type() == pugi::node_pcdata)
        parent.children.push_back({.text = expanded(node.value(), line), .line = line});
      if (node.type() != pugi::node_element) continue;

      const std::size_t after = node.next_sibling().empty() ? end : offset_of(node.next_sibling());
      Element child{.name = node.name(), .line = line, .last_line = line_at(after)};
      for (const pugi::xml_attribute attribute : node.attributes()) {
        child.attributes.emplace_back(attribute.name(), expanded(attribute.value(), line));
      }
      add_children(child, node, after, depth + 1);
      parent.children.push_back(std::move(child));
    }
  }

  void declare_entities(std::string_view doctype) {
    constexpr std::string_view opening = "<!ENTITY";
    for (std::size_t at = doctype.find(opening); at != std::string_view::npos; at = doctype.find(opening)) {
      doctype = trim(doctype.substr(at + opening.size()));
      const std::string_view name = doctype.substr(0, doctype.find_first_of(" \t\r\n<"));
      doctype = trim(doctype.substr(name.size()));
      std::optional<std::string_view> text;
      if (doctype.starts_with('"') || doctype.starts_with('\'')) {
        text = doctype.substr(1, doctype.find(doctype[0], 1) - 1);
        doctype.remove_prefix(text->size() + 1);
      }
      entities_.emplace(name, text);
    }
  }

  std::string expanded(std::string_view text, std::size_t line) {
    std::string out;
    expand(out, text, line, 0);
    return out;
  }

  /// An `&` that starts no known reference stands for itself, as in a pasted `a && b`.
  void expand(std::string& out, std::string_view text, std::size_t line, unsigned depth) {
    for (std::size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
      out += text.substr(0, at);
      text.remove_prefix(at + 1);
      const std::size_t end = text.substr(0, 80).find(';');
      if (end != std::string_view::npos && expand_reference(out, text.substr(0, end), line, depth)) {
        text.remove_prefix(end + 1);
      } else {
        out += '&';
      }
    }
    out += text;
  }

  bool expand_reference(std::string& out, std::string_view name, std::size_t line, unsigned depth) {
    constexpr std::array<std::string_view, 5> predefined{"<lt", ">gt", "&amp", "\"quot", "'apos"};
    for (const std::string_view entity : predefined) {
      if (entity.substr(1) != name) continue;
      out += entity.front();
      return true;
    }
    if (name.starts_with('#')) {
      const bool hex = name.starts_with("#x");
      unsigned code = 0;
      std::from_chars(name.data() + (hex ? 2 : 1), name.data() + name.size(), code, hex ? 16 : 10);
      if (code != 0) append_code_point(out, code);
      return code != 0;
    }
    const auto found = entities_.find(name);
    if (found == entities_.end()) return false;
    if (!found->second) refuse(line, "it uses an external entity, and those are never read");
    if (found->second->find('<') != std::string_view::npos)
      refuse(line, "an entity holds markup; use <sql> and <include>");
    entity_bytes_ += found->second->size() + 1;
    if (depth > 16 || entity_bytes_ > max_entity_bytes) refuse(line, "its entities expand too far");
    expand(out, *found->second, line, depth + 1);
    return true;
  }

  std::string_view text_, origin_;
  std::vector<std::size_t> line_ends_;
  /// An external one has no text.
  std::map<std::string_view, std::optional<std::string_view>> entities_;
  std::size_t entity_bytes_ = 0;
};

}  // namespace

const std::string& Element::operator[](std::string_view attribute) const {
  static const std::string missing;
  for (const auto& entry : attributes) {
    if (entry.first == attribute) return entry.second;
  }
  return missing;
}

std::string decode_file(std::string bytes, std::string_view path) {
  const auto refusal = [&](std::string_view cause) {
    return Error(ErrorCode::source_not_found, fmt::format("{} cannot be read: {}.", path, cause));
  };
  // A prolog that could be read as ASCII is not in UTF-16, whatever it says.
  if (const std::string encoding = declared_encoding(bytes);
      !encoding.empty() && !to_lower(encoding).starts_with("utf")) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
      throw refusal("its encoding is unknown; save it as UTF-8");
    const std::unique_ptr<void, int (*)(iconv_t)> owner(converter, iconv_close);
    std::string text(bytes.size() * 4, '\0');
    char *in = bytes.data(), *out = text.data();
    std::size_t unread = bytes.size(), room = text.size();
    iconv(converter, &in, &unread, &out, &room);
    if (unread > 0) throw refusal("it is not in " + excerpt(encoding, 20) + ", as its first line says");
    text.resize(text.size() - room);
    bytes = std::move(text);
  }
  try {
    return config::decode_text(bytes);
  } catch (const config::BadSettings& fault) {
    throw refusal(fault.what());
  }
}

Element parse_xml(std::string_view text, std::string_view origin) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error(ErrorCode::invalid_argument, fmt::format("The XML of {} holds a NUL character.", origin));
  }
  return XmlReader(text, origin).read();
}

}  // namespace sluice::mybatis
