#include <algorithm>
#include <charconv>

#include "sql/lexer.hpp"
#include "sql/scanner.hpp"

namespace sluice::sql {

void Scanner::skip_blanks() {
  while (true) {
    skip_while(is_space);
    const char c = peek();
    if ((c == '-' || c == '#') && at_line_comment()) {
      skip_line_comment();
    } else if (c == '/' && peek(1) == '*') {
      block_comment();
    } else if (in_versioned_comment_ && looking_at("*/")) {
      in_versioned_comment_ = false;
      at_ += 2;
    } else if (c == byte_order_mark[0] && lexicon_.byte_order_mark_is_space && looking_at(byte_order_mark)) {
      at_ += byte_order_mark.size();
    } else {
      return;
    }
  }
}

bool Scanner::at_line_comment() const {
  if (peek() == '#') return lexicon_.hash_comments;
  const auto next = static_cast<unsigned char>(peek(2));
  return peek(1) == '-' && (!lexicon_.dashes_need_space || next <= ' ' || next == 0x7F);
}

void Scanner::skip_line_comment() {
  const bool stops_at_return = lexicon_.return_ends_comment || lexicon_.cautious;
  skip_while([stops_at_return](char c) { return c != '\n' && (c != '\r' || !stops_at_return); });
  if (lexicon_.cautious && peek() == '\r' && peek(1) != '\n') {
    begin_ = at_;
    fail("engines disagree on whether a lone carriage return ends a comment");
  }
}

/// Where the `*/` of the comment whose content starts here is.
std::uint32_t Scanner::comment_end(bool must_be_flat) const {
  std::size_t depth = 1;
  for (std::uint32_t i = at_; i + 1 < text_.size(); ++i) {
    if (text_[i] == '*' && text_[i + 1] == '/') {
      if (--depth == 0) return i;
      ++i;
    } else if (text_[i] == '/' && text_[i + 1] == '*') {
      if (must_be_flat) fail("servers disagree on where a comment inside this comment ends");
      if (!lexicon_.nested_comments) continue;
      ++depth;
      ++i;
    }
  }
  if (!lexicon_.end_closes_comment) fail("this comment is never closed");
  return static_cast<std::uint32_t>(text_.size());
}

void Scanner::block_comment() {
  begin_ = at_;
  if (in_versioned_comment_) fail("servers disagree on where a comment inside a versioned comment ends");
  at_ += 2;
  const bool versioned = looking_at("!") || looking_at("M!");
  if (versioned && lexicon_.cautious) fail("some engines run what this comment holds");
  const bool runs_comments = lexicon_.versioned_comments != VersionedComments::none;
  if (versioned && runs_comments) return versioned_comment(peek() == 'M');
  const std::uint32_t end = comment_end(lexicon_.cautious);
  if (runs_comments && peek() == '+') statement_.hints.push_back({at_ + 1, end});
  at_ = std::min(end + 2, static_cast<std::uint32_t>(text_.size()));
}

void Scanner::versioned_comment(bool mariadb_only) {
  const bool mariadb = lexicon_.versioned_comments == VersionedComments::mariadb;
  const std::uint32_t server = statement_.syntax.server_version;
  at_ += mariadb_only ? 2 : 1;
  std::uint32_t digits = 0;
  while (digits < 6 && is_digit(peek(digits))) ++digits;
  if (digits == 6 && !mariadb && !mariadb_only && (server < 80034 || !is_space(peek(6)))) digits = 5;

  bool runs = mariadb || !mariadb_only;
  if (digits >= 5) {
    std::uint32_t version = 0;
    std::from_chars(&text_[at_], &text_[at_] + digits, version);
    at_ += digits;
    // MariaDB skips what is meant for MySQL 5.7 and later, but a Galera cluster runs this one number.
    const bool for_mysql = mariadb && !mariadb_only && version >= 50700 && version <= 99999;
    if (runs && (server == 0 || (for_mysql && version == 99997))) {
      fail("whether the server runs this versioned comment is not known");
    }
    runs = runs && version <= server && !for_mysql;
  }
  if (runs) {
    in_versioned_comment_ = true;
    return;
  }
  const std::uint32_t end = comment_end(true);
  Scanner(statement_, {at_, end}, statement_.dormant, question_marks_).run();
  at_ = end + 2;
}

}  // namespace sluice::sql
