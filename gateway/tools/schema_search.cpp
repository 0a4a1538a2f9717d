#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <queue>
#include <tuple>
#include <utility>

#include "access/tables.hpp"
#include "tools/schema_parts.hpp"
#include "tools/table_names.hpp"

namespace sluice::tools {
namespace {

struct SearchWord {
  std::string whole;
  std::string stem;  ///< Without the ending of an English plural, so that "categories" finds category.
  std::string as_column = '\n' + whole + '\n';
};

SearchWord search_word(const std::string& word) {
  std::string_view stem = word;
  for (const auto& [ending, dropped] :
       {std::pair{"ies", 3}, {"sses", 2}, {"xes", 2}, {"ches", 2}, {"ss", 0}, {"s", 1}, {"y", 1}}) {
    if (!stem.ends_with(ending) || stem.size() < 4U + dropped) continue;
    stem.remove_suffix(dropped);
    break;
  }
  return {word, std::string(stem)};
}

std::vector<SearchWord> search_words(std::string_view search) {
  std::vector<SearchWord> words;
  std::string word;
  for (const unsigned char c : catalog::searchable(search) + ' ') {
    if (std::isalnum(c) || c >= 0x80) {
      word += static_cast<char>(c);
    } else if (!word.empty()) {
      words.push_back(search_word(std::exchange(word, {})));
    }
  }
  return words;
}

/// A table that has more of the words comes first. Then a name counts for more than a column, and that for
/// more than a comment.
unsigned search_score(const catalog::Words& words, std::span<const SearchWord> wanted) {
  constexpr unsigned for_each_word = 100;
  unsigned score = 0;
  for (const SearchWord& word : wanted) {
    const auto holds = [](std::string_view text, std::string_view part) {
      return text.find(part) != text.npos;
    };
    if (holds(words.name, word.stem)) {
      score += for_each_word + (words.name == word.whole                    ? 12
                                : words.name.size() <= word.stem.size() + 1 ? 10
                                                                            : 6);
    } else if (const std::size_t at = words.columns.find(word.stem); at != std::string::npos) {
      score +=
          for_each_word + (holds(std::string_view(words.columns).substr(at - 1), word.as_column) ? 3 : 2);
    } else if (holds(words.comments, word.stem)) {
      score += for_each_word + 1;
    }
  }
  return score;
}

catalog::Words words_not_denied(const access::View& view, const catalog::Survey::Entry& entry) {
  catalog::Words words(entry.table);
  for (const auto& [name, remarks] : entry.columns) {
    if (access::sight_by_name(view, entry.table, name) != access::Sight::denied) words.add(name, remarks);
  }
  return words;
}

/// All tables are scored without the policy, which can only lower a score. So it is applied only to those
/// that come to the top.
std::vector<catalog::Table> best_in_survey(const access::View& view, std::span<const SearchWord> wanted,
                                           std::size_t most) {
  struct Candidate {
    unsigned score;
    bool is_bare;
    std::size_t length, entry;
    bool is_judged = false;

    bool operator<(const Candidate& other) const {
      return std::tie(score, is_bare, other.length, other.entry) <
             std::tie(other.score, other.is_bare, length, entry);
    }
  };
  const auto survey = view.catalog.survey(view.lease, view.age);
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < survey->entries.size(); ++i) {
    const catalog::Survey::Entry& entry = *survey->entries[i];
    if (const unsigned score = search_score(entry.words, wanted); score > 0)
      candidates.push_back({score, entry.table.reached_by_bare_name, entry.words.name.size(), i});
  }
  std::vector<catalog::Table> best;
  for (std::priority_queue queue(std::less<>{}, std::move(candidates));
       !queue.empty() && best.size() < most;) {
    Candidate top = queue.top();
    queue.pop();
    const catalog::Survey::Entry& entry = *survey->entries[top.entry];
    if (std::exchange(top.is_judged, true)) {
      if (access::is_exposed(view, entry.table)) best.push_back(entry.table);
    } else if (may_be_exposed(view, entry.table)) {
      top.score = search_score(words_not_denied(view, entry), wanted);
      if (top.score > 0) queue.push(top);
    }
  }
  return best;
}

}  // namespace

std::string fault_in_search(std::string_view search) {
  constexpr std::size_t most_bytes = 1000, most_words = 32;
  if (search.size() <= most_bytes && search_words(search).size() <= most_words) return {};
  return fmt::format("expected at most {} words and {} bytes", most_words, most_bytes);
}

std::vector<SearchHit> search_tables(const access::View& view, std::string_view search, std::size_t most) {
  const std::vector<SearchWord> wanted = search_words(search);
  const std::vector<catalog::Table> best = as_they_are(view, best_in_survey(view, wanted, most));
  // A shape is newer than the survey, and also lacks what is denied through another table.
  std::vector<SearchHit> hits;
  for (const access::VisibleShape& shape : access::visible_shapes(view, best, catalog::Detail::columns)) {
    catalog::Words words(shape.table);
    for (const catalog::Column& column : shape.columns) words.add(column.name, column.remarks);
    if (const unsigned score = search_score(words, wanted); score > 0) hits.push_back({shape.table, score});
  }
  std::ranges::stable_sort(hits, std::greater(), &SearchHit::score);
  return hits;
}

}  // namespace sluice::tools
