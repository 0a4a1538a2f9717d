#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/lookups.hpp"
#include "catalog/survey.hpp"
#include "source/clock.hpp"

namespace sluice::catalog {

using source::Duration;

/// For an age: ask the database now.
inline constexpr Duration fresh{0};

/// For an age: what suits a tool that describes or advises, so that a change shows within seconds.
inline constexpr Duration recent = std::chrono::seconds(2);

/// How long `Catalog::find` remembers that a table is missing.
inline constexpr Duration missing_age = std::chrono::seconds(30);

/// All that has one name, in any schema.
template <typename Thing>
using Namesakes = std::shared_ptr<const std::vector<Thing>>;

/// Remembers a source's answers, so that a busy source is not asked the same by every call. Each caller says
/// how old an answer it will take. Safe from any thread.
class Catalog {
 public:
  /// `on_change` is called when a listing has other tables than the one before it.
  explicit Catalog(std::function<void()> on_change) : on_change_(std::move(on_change)) {}

  std::shared_ptr<const std::vector<Table>> listing(source::Lease& lease, Duration age);

  /// These two return an entry for each of `names`.
  std::vector<Namesakes<Table>> tables(source::Lease& lease, std::span<const std::string_view> names,
                                       Duration age);
  std::vector<Namesakes<Function>> functions(source::Lease& lease, std::span<const std::string_view> names,
                                             Duration age);

  /// For tools that describe a table: all that have `name` in any letter case. That there is none is
  /// remembered for 30 s whatever `age` is, or until another lookup comes across one. `tables` takes no
  /// notice of that, so it is the one to judge a statement by.
  std::vector<Table> find(source::Lease& lease, std::string_view name, Duration age);

  /// As `list_names`. With `missing_age`, after `find` found nothing, it costs no further question.
  std::shared_ptr<const std::vector<Table>> names(source::Lease& lease, Duration age);

  /// These three return an entry for each of `tables`, and remember each apart. The first two are cheap
  /// enough for every statement.
  std::vector<std::shared_ptr<const std::vector<Column>>> columns(source::Lease& lease,
                                                                  std::span<const Table> tables,
                                                                  Duration age);
  std::vector<std::shared_ptr<const Origins>> origins(source::Lease& lease, std::span<const Table> tables,
                                                      Duration age);
  std::vector<Shape> shapes(source::Lease& lease, std::span<const Table> tables, Duration age,
                            Detail detail = Detail::structure);

  /// Its tables are as recent as `age`, and what it tells of each may be older: see Surveys.
  std::shared_ptr<const Survey> survey(source::Lease& lease, Duration age) {
    return surveys_.of(lease, names(lease, age));
  }
  Surveys& surveys() { return surveys_; }

  /// Drops all that is remembered. For after a change to the schema.
  void forget();

 private:
  template <typename Thing>
  struct Answer {
    std::shared_ptr<const Thing> thing;
    source::Time asked;
  };

  /// By name; for what concerns one table, by its schema, name and kind.
  template <typename Thing>
  using Memory = std::map<std::string, Answer<Thing>, std::less<>>;

  /// An entry for each of `keys`. `ask` is given the indexes of those that are not remembered, each key once,
  /// and returns a thing for each.
  template <typename Thing>
  std::vector<std::shared_ptr<const Thing>> recall(Memory<Thing>& memory,
                                                   std::span<const std::string_view> keys, Duration age,
                                                   const auto& ask);

  template <typename Thing>
  std::vector<std::shared_ptr<const Thing>> recall_about(Memory<Thing>& memory, std::span<const Table> tables,
                                                         Duration age, const auto& ask);

  /// Takes `tables` off the list of the missing.
  void notice(std::span<const Table> tables);

  struct Miss {
    std::string name;
    source::Time asked;
  };

  const std::function<void()> on_change_;
  std::mutex mutex_;
  source::Time forgotten_;  ///< An answer to a question from before this is not kept.
  Answer<std::vector<Table>> listing_;
  Memory<std::vector<Table>> names_, tables_;
  Memory<std::vector<Function>> functions_;
  Memory<std::vector<Column>> columns_;
  Memory<Origins> origins_;
  Memory<Shape> structures_, effects_;
  Surveys surveys_;
  std::map<std::string, Miss> missing_;  ///< By the name in lower case.
};

}  // namespace sluice::catalog
