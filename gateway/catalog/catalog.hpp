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
