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

  /// Drops all that is remembered. For after a change to the schema.
  void forget();

 private:
  template <typename Thing>
  struct Answer {
    Namesakes<Thing> things;
    source::Time asked;
  };

  template <typename Thing>
  using Memory = std::map<std::string, Answer<Thing>, std::less<>>;

  template <typename Thing>
  std::vector<Namesakes<Thing>> recall(Memory<Thing>& memory, source::Lease& lease,
                                       std::span<const std::string_view> names, Duration age, auto ask);

  const std::function<void()> on_change_;
  std::mutex mutex_;
  Answer<Table> listing_;
  Memory<Table> tables_;
  Memory<Function> functions_;
};

}  // namespace sluice::catalog
