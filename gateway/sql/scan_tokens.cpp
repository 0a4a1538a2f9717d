#include <algorithm>
#include <span>
#include <vector>

#include "base/text.hpp"
#include "sql/builtins.hpp"
#include "sql/grammar.hpp"
#include "sql/guard.hpp"
#include "sql/refusals.hpp"
#include "sql/reports.hpp"
#include "sql/statement_words.hpp"
#include "sql/write_guard.hpp"

namespace sluice::sql {
namespace {

/// Looks for runs of tokens that no read has. It knows nothing of the parser or its tree.
class TokenScan {
 public:
  TokenScan(const Statement& statement, std::span<const Token> tokens)
      : statement_(statement), grammar_(statement.syntax.dialect->grammar), tokens_(tokens) {}

  void first_statement() const {
    std::size_t start = 0;
    while (is(start, TokenKind::semicolon)) ++start;
    std::size_t end = start;
    while (end < tokens_.size() && !is(end, TokenKind::semicolon)) ++end;
    const std::size_t word = leading_word(start);
    const bool describes_table = grammar_.describes_tables && explain_words.has(keyword(start)) &&
                                 (!grammar_.reserved.has(keyword(word)) || keyword(word) == "for"_kw);
    if (query_words.has(keyword(word)) || grammar_.query_starts.has(keyword(word))) {
      nested_writes(word, end);
    } else if (!describes_table && !reports(word)) {
      const bool writes = row_write_words.has(keyword(word)) || other_write_words.has(keyword(word));
      writes ? refuse_write(statement_, at(word)) : refuse_command(statement_, at(word));
    }
    side_effects(start, end);
    while (is(end, TokenKind::semicolon)) ++end;
    if (!is(end, TokenKind::end)) refuse(statement_, at(end).span, Refusal::several_statements);
  }

  /// A write may lock rows and draw from sequences, and has an INTO of its own.
  void write() const {
    static constexpr KeywordSet before_into(
        "abort delayed high_priority ignore insert low_priority merge replace rollback");
    static constexpr KeywordSet before_table("exists into on table view");
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is(i, TokenKind::semicolon) && at(i).span.begin >= statement_.span.end &&
          !is(i + 1, TokenKind::semicolon) && !is(i + 1, TokenKind::end)) {
        refuse(statement_, at(i + 1).span, Refusal::several_writes);
      }
      if (keyword(i) == "into"_kw && !before_into.has(keyword(i - 1)) && keyword(i - 2) != "or"_kw)
        refuse(statement_, at(i).span, Refusal::into_elsewhere);
      const bool names_table =
          before_table.has(keyword(i - 1)) || equal_ignoring_case(at(i - 1).value, "references");
      if (at(i).is_name() && !names_table &&
          !draws_from_sequence({.schema = {}, .name = at(i).value, .span = {}}))
        function(i);
    }
  }

  /// For a part of a statement, where a word's place says nothing.
  void fragment() const {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      const bool acts = row_write_words.has(keyword(i)) || other_write_words.has(keyword(i));
      if (is(i, TokenKind::semicolon) ||
          (acts && grammar_.reserved.has(keyword(i)) && !is(i + 1, TokenKind::open))) {
        refuse(statement_, at(i).span, Refusal::skipped_comment);
      }
    }
    side_effects(0, tokens_.size());
  }

 private:
  /// The word that says what runs: the first after any parentheses, and after EXPLAIN and its options.
  std::size_t leading_word(std::size_t i) const {
    static constexpr KeywordSet options("analyse analyze extended partitions plan query verbose");
    if (grammar_.query_starts.has(keyword(i))) return i;
    if (explain_words.has(keyword(i)) ||
        (grammar_.analyze_explains && keyword(i) == "analyze"_kw && keyword(i + 1) != "table"_kw)) {
      ++i;
      if (is(i, TokenKind::open) && !at(i).opens_query) i = std::max<std::size_t>(i, at(i).partner) + 1;
      for (; options.has(keyword(i)) || at(i + 1).is_symbol("="); i += at(i + 1).is_symbol("=") ? 3 : 1)
        continue;
    }
    while (is(i, TokenKind::open)) ++i;
    return i;
  }

  bool reports(std::size_t i) const {
    if (keyword(i) == "show"_kw) return !shows_credentials(grammar_, tokens_.subspan(i + 1));
    if (keyword(i) != "pragma"_kw || !grammar_.pragmas) return false;
    const std::size_t name = is(i + 2, TokenKind::dot) ? i + 3 : i + 1;
    const PragmaKind kind = pragma_kind(at(name).value);
    const bool bare = is(name + 1, TokenKind::end) || is(name + 1, TokenKind::semicolon);
    return kind != PragmaKind::unlisted && (kind != PragmaKind::setting || bare);
  }

  /// A write inside a query is the body of a CTE, or follows the last CTE.
  void nested_writes(std::size_t start, std::size_t end) const {
    for (std::size_t i = start; i < end; ++i) {
      const Keyword before = keyword(i - 1);
      if (is(i, TokenKind::open) && (before == "as"_kw || before == "materialized"_kw)) {
        if (starts_write(i + 1)) refuse_write(statement_, at(i + 1));
        const std::size_t after = at(i).partner + std::size_t{1};
        if (row_write_words.has(keyword(after))) refuse_write(statement_, at(after));
      }
      const bool only_a_verb = row_write_words.has(keyword(i)) && grammar_.reserved.has(keyword(i));
      if (only_a_verb && before != "for"_kw && before != "as"_kw && !is(i + 1, TokenKind::open)) {
        refuse_write(statement_, at(i));
      }
    }
  }

  /// These words can also name columns, as in `f() AS (update int)`.
  bool starts_write(std::size_t i) const {
    if (keyword(i) != "update"_kw) {
      return row_write_words.has(keyword(i)) && (keyword(i + 1) == "into"_kw || keyword(i + 1) == "from"_kw);
    }
    constexpr std::size_t longest_target = 12;
    for (std::size_t j = i + 2; j <= i + longest_target; ++j) {
      if (keyword(j) == "set"_kw) return true;
    }
    return false;
  }

  void side_effects(std::size_t start, std::size_t end) const {
    static constexpr KeywordSet cutting_words("overlay substr substring");
    // For each open parenthesis, whether FOR gives a length there.
    std::vector<bool> for_is_length;
    for (std::size_t i = start; i < end; ++i) {
      if (is(i, TokenKind::open)) {
        const bool cuts = cutting_words.has(keyword(i - 1));
        if (cuts || !for_is_length.empty()) for_is_length.push_back(cuts && !at(i).opens_query);
      } else if (is(i, TokenKind::close)) {
        if (!for_is_length.empty()) for_is_length.pop_back();
      } else if (at(i).is_name()) {
        const bool is_alias = keyword(i - 1) == "as"_kw && keyword(i - 2) != "as"_kw;
        if (keyword(i) != Keyword::none && !is_alias) {
          clause(i, !for_is_length.empty() && for_is_length.back());
        }
        if (grammar_.lexicon.cautious && is(i - 1, TokenKind::dot) &&
            equal_ignoring_case(at(i).value, "nextval")) {
          refuse(statement_, at(i).span, Refusal::next_value);
        }
        function(i);
      } else if (grammar_.lexicon.variables && at(i).is_symbol(":=")) {
        refuse(statement_, at(i).span, Refusal::assignment);
      }
    }
  }

  void clause(std::size_t i, bool for_is_length) const {
    static constexpr KeywordSet strengths("share update");
    const Keyword word = keyword(i);
    const Keyword next = keyword(i + 1);
    if (word == "into"_kw) refuse(statement_, at(i).span, Refusal::into);
    if (word == "next"_kw && next == "value"_kw && keyword(i + 2) == "for"_kw) {
      refuse(statement_, at(i).span, Refusal::next_value);
    }
    const bool locks_rows = strengths.has(next) || (next == "key"_kw && keyword(i + 2) == "share"_kw) ||
                            (next == "no"_kw && keyword(i + 2) == "key"_kw);
    if ((word == "for"_kw && locks_rows && !for_is_length) ||
        (word == "lock"_kw && next == "in"_kw && keyword(i + 2) == "share"_kw)) {
      refuse(statement_, at(i).span, Refusal::lock);
    }
  }

  void function(std::size_t i) const {
    static constexpr KeywordSet before_definition("as recursive with");
    Call call{.schema = {}, .name = at(i).value, .span = at(i).span, .arguments = 1};
    if (is(i + 1, TokenKind::open)) {
      // An alias or a CTE with a column list is no call.
      if (before_definition.has(keyword(i - 1))) return;
      call.arguments = arguments(i + 1);
    } else if (!grammar_.field_calls || !is(i - 1, TokenKind::dot) || at(i - 2).is_name()) {
      return;
    }
    refuse_if_harmful(statement_, call);
  }

  std::uint32_t arguments(std::size_t open) const {
    std::uint32_t count = is(open + 1, TokenKind::close) ? 0 : 1;
    for (std::size_t i = open + 1; i < at(open).partner; ++i) {
      if (is(i, TokenKind::comma)) ++count;
      if (is(i, TokenKind::open)) i = at(i).partner;
    }
    return count;
  }

  /// Beyond either end there are tokens of kind `end`.
  const Token& at(std::size_t i) const { return i < tokens_.size() ? tokens_[i] : statement_.tokens.back(); }
  Keyword keyword(std::size_t i) const { return at(i).keyword; }
  bool is(std::size_t i, TokenKind kind) const { return at(i).kind == kind; }

  const Statement& statement_;
  const Grammar& grammar_;
  std::span<const Token> tokens_;
};

void scan_hints(const Statement& statement) {
  for (const Span hint : statement.hints) {
    const std::string text = to_lower(statement.text(hint));
    for (const std::string_view name : {"set_var", "max_execution_time", "resource_group"}) {
      if (text.find(name) != std::string::npos) refuse(statement, hint, Refusal::hint);
    }
  }
}

/// Whoever approves a write would take one for a comment.
void refuse_versioned_comments(const Statement& statement) {
  if (statement.syntax.dialect->grammar.lexicon.versioned_comments == VersionedComments::none) return;
  std::uint32_t after_token = 0;
  for (const Token& token : statement.tokens) {
    const Span gap{after_token, token.span.begin};
    const std::string_view text = statement.text(gap);
    if (text.find("/*!") != text.npos || text.find("/*M!") != text.npos)
      refuse(statement, gap, Refusal::versioned_comment);
    after_token = token.span.end;
  }
}

}  // namespace

void scan_tokens(const Statement& statement) {
  TokenScan(statement, statement.tokens).first_statement();
  TokenScan(statement, statement.dormant).fragment();
  scan_hints(statement);
}

void scan_write_tokens(const Statement& statement) {
  refuse_versioned_comments(statement);
  TokenScan(statement, statement.tokens).write();
  scan_hints(statement);
}

}  // namespace sluice::sql
