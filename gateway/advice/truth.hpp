#pragma once

#include <cstdint>
#include <vector>

#include "advice/analysis.hpp"

namespace sluice::advice {

/// What a condition comes to, whichever row it is asked of. `always` makes no exception for rows with NULLs:
/// `name = name` spares those, but is no filter.
enum class Truth : std::uint8_t { open, always, never, null };

/// The truth of each node in a part of a statement.
class Truths {
 public:
  Truths(const Analysis& analysis, Node part);

  Truth of(Node node) const { return at(node).truth; }
  /// A hash of how it is written, apart from letter case, spaces, parentheses and needless qualifiers.
  std::uint64_t form(Node node) const { return at(node).form; }

 private:
  struct Fact {
    Truth truth = Truth::open;
    std::uint64_t form = 0;
    /// Conditions with one `question` differ only in the outcomes that they accept.
    std::uint64_t question = 0;
    std::uint8_t accepts = equal;
  };

  const Fact& at(Node node) const { return facts_[node.index() - first_]; }
  bool same(Node a, Node b) const { return form(a) == form(b); }
  Fact fact_of(Node node) const;
  std::uint64_t form_of(Node node) const;
  Truth truth_of(Node node) const;
  Truth of_comparison(Node node) const;
  Truth of_is(Node node) const;
  Truth of_in(Node operand, Node list) const;
  Truth of_case(Node node) const;
  Truth of_exists(Node node) const;
  Truth of_disjunction(Node node) const;

  const Analysis& analysis_;
  Index first_;
  std::vector<Fact> facts_;
};

}  // namespace sluice::advice
