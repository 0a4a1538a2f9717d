#pragma once

#include <algorithm>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "source/clock.hpp"
#include "source/fair_queue.hpp"

namespace sluice::source {

enum class Refusal {
  full,       ///< The queue is, and no other party has more of it.
  down,       ///< No connection is open, and none could be opened.
  late,       ///< The deadline passed while every connection was busy.
  withdrawn,  ///< The waiter gave up.
};

/// Decides who gets which connection, and when to open and close them. It does no I/O, takes no lock and
/// reads no clock: each event returns the orders that follow from it.
template <typename Waiter, typename Connection>
class Pool {
 public:
  static constexpr Duration check_after = std::chrono::seconds(1);
  static constexpr Duration longest_idle = std::chrono::minutes(10);
  static constexpr Duration longest_life = std::chrono::minutes(30);
  static constexpr Duration shortest_pause{50};
  static constexpr Duration longest_pause = std::chrono::seconds(2);
  /// How long a waiter hopes for a database that was down when it came.
  static constexpr Duration patience_when_down = std::chrono::seconds(1);

  struct Request {
    Waiter waiter;
    Time deadline;
    /// It is taken only if it need not wait for another's turn, and then takes no place from a caller.
    bool is_probe = false;
    Party party = 0;
  };

  struct Grant {
    Waiter waiter;
    Connection connection;
    bool check_first;  ///< It has been idle for long enough to have died.
  };

  struct Orders {
    std::vector<Grant> grants;  ///< Each is answered with `returned`, `closed` or `lost`.
    std::size_t opens = 0;      ///< Each is answered with `opened` or `open_failed`.
    std::vector<Connection> closes;
    std::vector<std::pair<Waiter, Refusal>> refusals;
  };

  Pool(std::size_t size, std::size_t queue_size, unsigned seed)
      : size_(size), queue_size_(queue_size), jitter_(seed) {}

  Orders ask(Request request, Time now) {
    Orders orders;
    if (!request.is_probe && !has_room_for(request) && queue_.owes_a_place_to(request.party))
      orders.refusals.emplace_back(queue_.pop_last_of_longest().waiter, Refusal::full);
    if (!has_room_for(request)) {
      orders.refusals.emplace_back(std::move(request.waiter), Refusal::full);
    } else {
      if (is_down()) request.deadline = std::min(request.deadline, now + patience_when_down);
      queue_.push(std::move(request));
    }
    return advance(std::move(orders), now);
  }

  Orders opened(Connection connection, Time now) {
    --opening_;
    pause_ = {};
    next_open_ = {};
    // Connections that were opened together are not to be closed together.
    const auto life = longest_life - Duration(jitter_() % (longest_life.count() / 5));
    idle_.push_back({std::move(connection), now + life, now});
    return advance({}, now);
  }

  /// The pause before the next attempt grows only under pressure, so a lone caller soon finds a database that
  /// is back.
  Orders open_failed(Time now) {
    --opening_;
    if (now >= next_open_) {
      const bool pressed = is_backing_off() && last_open_ - next_open_ < shortest_pause * 4;
      pause_ = pressed ? std::min(pause_ * 2, longest_pause) : shortest_pause;
    }
    next_open_ = now + pause_;
    return advance({}, now);
  }

  Orders returned(const Connection& connection, Time now) {
    Orders orders;
    Slot slot = take_busy(connection);
    slot.idle_since = now;
    if (now < slot.retires) {
      idle_.push_back(std::move(slot));
    } else {
      orders.closes.push_back(std::move(slot.connection));
    }
    return advance(std::move(orders), now);
  }

  /// Its holder has closed it, for a reason that says nothing of the others.
  Orders closed(const Connection& connection, Time now) {
    take_busy(connection);
    return advance({}, now);
  }

  /// Before `lost`: the waiter keeps its turn.
  void put_back(Request request) { queue_.put_back(std::move(request)); }

  /// It is dead, so the idle ones probably are too.
  Orders lost(const Connection& connection, Time now) {
    take_busy(connection);
    Orders orders;
    close_idle(orders, [](const Slot&) { return true; });
    return advance(std::move(orders), now);
  }

  /// Call it at `next_tick`, and when a waiter has given up.
  Orders tick(Time now, const auto& has_given_up) {
    Orders orders;
    refuse(orders, Refusal::withdrawn, [&](const Request& request) { return has_given_up(request.waiter); });
    refuse(orders, busy_.empty() ? Refusal::down : Refusal::late,
           [&](const Request& request) { return now >= request.deadline; });
    close_idle(orders, [&](const Slot& slot) { return now >= slot.closes(); });
    return advance(std::move(orders), now);
  }

  Time next_tick(Time now) const {
    Time next = !queue_.empty() && next_open_ > now ? next_open_ : never;
    queue_.for_each([&](const Request& request) { next = std::min(next, request.deadline); });
    for (const Slot& slot : idle_) next = std::min(next, slot.closes());
    return next;
  }

  /// The last attempt to connect failed. Only then can `ask` bring `next_tick` before its request's deadline.
  bool is_backing_off() const { return pause_ > Duration{}; }

  bool is_down() const { return is_backing_off() && idle_.empty() && busy_.empty(); }

 private:
  struct Slot {
    Connection connection;
    Time retires;
    Time idle_since;
    bool is_probed = false;
    Party party = 0;

    Time closes() const { return std::min(retires, idle_since + longest_idle); }
  };

  bool has_room_for(const Request& request) const {
    const std::size_t all = queue_.size() + busy_.size();
    if (request.is_probe || all < size_ + queue_size_) return !request.is_probe || all < size_;
    auto probes = std::ranges::count_if(busy_, &Slot::is_probed);
    queue_.for_each([&](const Request& waiting) { probes += waiting.is_probe; });
    return all - static_cast<std::size_t>(probes) < size_ + queue_size_;
  }

  Orders advance(Orders orders, Time now) {
    // The connection used last is warm, and the ones below it get to time out.
    for (; !queue_.empty() && !idle_.empty(); idle_.pop_back()) {
      Request request =
          queue_.pop([&](Party party) { return std::ranges::count(busy_, party, &Slot::party); });
      Slot& slot = busy_.emplace_back(std::move(idle_.back()));
      slot.is_probed = request.is_probe;
      slot.party = request.party;
      orders.grants.push_back(
          {std::move(request.waiter), slot.connection, now - slot.idle_since > check_after});
    }
    if (now >= next_open_) {
      const std::size_t most = is_backing_off() ? 1 : queue_.size();
      const std::size_t wanted = std::min({queue_.size(), most, size_ - busy_.size()});
      orders.opens = wanted - std::min(wanted, opening_);
      opening_ += orders.opens;
      if (orders.opens > 0) last_open_ = now;
    } else if (is_down() && opening_ == 0) {
      refuse(orders, Refusal::down, [](const Request&) { return true; });
    }
    return orders;
  }

  void refuse(Orders& orders, Refusal refusal, const auto& is_refused) {
    queue_.remove_if([&](Request& request) {
      if (!is_refused(request)) return false;
      orders.refusals.emplace_back(std::move(request.waiter), refusal);
      return true;
    });
  }

  Slot take_busy(const Connection& connection) {
    std::iter_swap(std::ranges::find(busy_, connection, &Slot::connection), busy_.end() - 1);
    Slot slot = std::move(busy_.back());
    busy_.pop_back();
    return slot;
  }

  void close_idle(Orders& orders, const auto& is_due) {
    for (const Slot& slot : idle_) {
      if (is_due(slot)) orders.closes.push_back(slot.connection);
    }
    std::erase_if(idle_, is_due);
  }

  const std::size_t size_, queue_size_;
  std::minstd_rand jitter_;
  FairQueue<Request> queue_;
  std::vector<Slot> idle_, busy_;
  std::size_t opening_ = 0;
  Duration pause_{};  ///< Zero unless the last attempt to connect failed.
  Time last_open_{}, next_open_{};
};

}  // namespace sluice::source
