#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <stdexcept>
#include <string_view>

// The words that the parser tells apart. Whether one is reserved is for each Dialect to say.
namespace sluice::sql {

/// Written `"select"_kw`; a word that is not in the list below does not compile.
enum class Keyword : std::uint16_t { none };

/// Calls `visit` with each word of a list that is separated by single spaces.
template <typename Visit>
constexpr void for_each_word(std::string_view list, Visit visit) {
  for (std::size_t begin = 0, end = 0; begin < list.size(); begin = ++end) {
    while (end < list.size() && list[end] != ' ') ++end;
    visit(list.substr(begin, end - begin));
  }
}

namespace keywords {

inline constexpr std::string_view list =
    "abort against all alter analyse analyze and anti any apply array as asc asof asymmetric at attach "
    "backup begin between binary binlog bit boolean both breadth bulk by cache call case cast centuries "
    "century change char character charset check checkpoint checksum clone close cluster coalesce collate "
    "collation columns comment commit conflict connection constraint content convert copy create cross cube "
    "current current_catalog current_date current_role current_schema current_time current_timestamp "
    "current_user cycle data date day day_hour day_microsecond day_minute day_second days dbcc deallocate "
    "decade decades declare default delayed delete deny depth desc describe detach discard distinct "
    "distinctrow div do document double drop dual duplicate else end escape examined except exclude exec "
    "execute exists explain export extended extract false fetch fields filter first flush following for "
    "force format from full get get_format glob global grant greatest group grouping groups handler having "
    "help high_priority hour hour_microsecond hour_minute hour_second hours if ignore ilike import in "
    "include index indexed indexes inner insert install intersect interval into is isnull join json "
    "json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar json_serialize "
    "json_table json_value key keys kill lambda last lateral leading least left like limit listen load "
    "local localtime localtimestamp lock low_priority map match matched materialized member merge "
    "merge_action microsecond microseconds millennia millennium millisecond milliseconds minus minute "
    "minute_microsecond minute_second minutes mod month months move name national natural nchar nested next "
    "nfc nfd nfkc nfkd no no_write_to_binlog normalize normalized not nothing notify notnull null nullif "
    "nulls object of offset on only operator optimize or order ordinality others outer over overlaps "
    "overlay overriding partition partitions passing path percent pivot pivot_longer pivot_wider placing "
    "plan position positional pragma preceding precision prepare previous print procedure purge qualify "
    "quarter quarters query quick raiserror range read readtext reassign reconfigure recursive ref refresh "
    "regexp reindex release rename repair repeatable replace reset resignal respect restart restore "
    "restrict returning revert revoke right rlike rollback rollup row rows sample save savepoint scalar "
    "search second second_microsecond seconds security select semi separator sequence session session_user "
    "set sets setuser share show shutdown signal similar some sounds sql_big_result sql_buffer_result "
    "sql_cache sql_calc_found_rows sql_no_cache sql_small_result start stop storage straight_join struct "
    "substr substring summarize symmetric system_time system_user table tables tablesample then ties time "
    "timestamp timestampadd timestampdiff to top trailing transaction treat trim true truncate try_cast "
    "unbounded uninstall union unique unknown unlisten unlock unpivot update updatetext use user using "
    "utc_date utc_time utc_timestamp vacuum value values variadic varying verbose view waitfor week weeks "
    "when where while window with within without writetext xa xml xmlattributes xmlconcat xmlelement "
    "xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable xor year year_month "
    "years zone";

inline constexpr std::size_t slots = 1024;
inline constexpr std::size_t longest = 19;

constexpr std::size_t slot_of(std::string_view word) {
  const auto letter = [word](std::size_t i) { return static_cast<std::size_t>(word[i] | 0x20); };
  const std::size_t size = word.size();
  return (letter(0) * 613 + letter(size / 2) * 151 + letter(size - 1) * 29 + size * 7) % slots;
}

/// An open-addressed hash table. A Keyword is its word's slot plus one.
inline constexpr auto table = [] {
  std::array<std::string_view, slots> words;
  words.fill("");
  for_each_word(list, [&words](std::string_view word) {
    std::size_t slot = slot_of(word);
    while (!words[slot].empty()) slot = (slot + 1) % slots;
    words[slot] = word;
  });
  return words;
}();

}  // namespace keywords

/// The keyword that `word` spells in any letter case.
constexpr Keyword find_keyword(std::string_view word) {
  if (word.empty() || word.size() > keywords::longest) return Keyword::none;
  const auto same = [](char lower, char c) { return lower == (c >= 'A' && c <= 'Z' ? c | 0x20 : c); };
  for (std::size_t slot = keywords::slot_of(word);; slot = (slot + 1) % keywords::slots) {
    const std::string_view entry = keywords::table[slot];
    if (entry.empty()) return Keyword::none;
    if (entry.size() == word.size() && std::equal(entry.begin(), entry.end(), word.begin(), same)) {
      return static_cast<Keyword>(slot + 1);
    }
  }
}

constexpr Keyword known_keyword(std::string_view word) {
  const Keyword keyword = find_keyword(word);
  return keyword != Keyword::none ? keyword : throw std::logic_error("not in keywords::list");
}

consteval Keyword operator""_kw(const char* word, std::size_t size) {
  return known_keyword({word, size});
}

class KeywordSet {
 public:
  constexpr KeywordSet() = default;

  /// `words` are separated by single spaces.
  constexpr explicit KeywordSet(std::string_view words) {
    for_each_word(words, [this](std::string_view word) {
      const auto bit = static_cast<std::size_t>(known_keyword(word));
      bits_[bit / 64] |= std::uint64_t{1} << (bit % 64);
    });
  }

  constexpr bool has(Keyword keyword) const {
    const auto bit = static_cast<std::size_t>(keyword);
    return ((bits_[bit / 64] >> (bit % 64)) & 1) != 0;
  }

  constexpr KeywordSet operator+(std::string_view words) const {
    KeywordSet sum(words);
    for (std::size_t i = 0; i < bits_.size(); ++i) sum.bits_[i] |= bits_[i];
    return sum;
  }

 private:
  std::array<std::uint64_t, keywords::slots / 64 + 1> bits_{};
};

}  // namespace sluice::sql
