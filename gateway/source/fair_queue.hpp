#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <tuple>
#include <utility>

#include "source/asker.hpp"

namespace sluice::source {

/// A line for each party, first in and first out. The parties take turns, so a long line delays only itself.
/// A `Request` has a member `party`.
template <typename Request>
class FairQueue {
 public:
  bool empty() const { return size_ == 0; }
  std::size_t size() const { return size_; }

  void push(Request request) {
    ++size_;
    line_of(request.party, lines_.end()).push_back(std::move(request));
  }

  /// For one that has had its turn and could not use it.
  void put_back(Request request) {
    ++size_;
    line_of(request.party, lines_.begin()).push_front(std::move(request));
  }

  /// The next of the party for which `held` is least. Among equals, the one that was served longest ago.
  Request pop(const auto& held) {
    auto next = lines_.begin();
    auto least = held(party_of(*next));
    for (auto line = std::next(next); line != lines_.end() && least > 0; ++line) {
      if (const auto count = held(party_of(*line)); count < least)
        std::tie(next, least) = std::pair(line, count);
    }
    lines_.splice(lines_.end(), lines_, next);
    return take(next, next->begin());
  }

  /// Whether another's line would still be no shorter than the party's if it gave up a place to it.
  bool owes_a_place_to(Party party) const {
    const auto own = std::ranges::find(lines_, party, party_of);
    return !empty() && longest(lines_)->size() >= (own == lines_.end() ? 0 : own->size()) + 2;
  }

  Request pop_last_of_longest() {
    const auto line = longest(lines_);
    return take(line, std::prev(line->end()));
  }

  void for_each(const auto& visit) const {
    for (const Line& line : lines_) std::ranges::for_each(line, visit);
  }

  /// `leaves` may move from a request for which it returns true.
  void remove_if(const auto& leaves) {
    for (Line& line : lines_) size_ -= line.remove_if(leaves);
    lines_.remove_if([](const Line& line) { return line.empty(); });
  }

 private:
  using Line = std::list<Request>;  ///< Never empty.
  using Lines = std::list<Line>;

  static Party party_of(const Line& line) { return line.front().party; }
  static auto longest(auto& lines) { return std::ranges::max_element(lines, {}, &Line::size); }

  Line& line_of(Party party, typename Lines::iterator place_if_new) {
    const auto found = std::ranges::find(lines_, party, party_of);
    return found != lines_.end() ? *found : *lines_.emplace(place_if_new);
  }

  Request take(typename Lines::iterator line, typename Line::iterator place) {
    Request request = std::move(*place);
    line->erase(place);
    if (line->empty()) lines_.erase(line);
    --size_;
    return request;
  }

  Lines lines_;
  std::size_t size_ = 0;
};

}  // namespace sluice::source
