#include "source/pool.hpp"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace sluice::source {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class PoolRules : public testing::Test {
 protected:
  using Numbers = Pool<int, char>;

  Numbers::Orders ask(int waiter, Duration timeout = 30s) {
    return pool_.ask({waiter, now_ + timeout}, now_);
  }

  Numbers::Orders tick(int given_up = 0) {
    return pool_.tick(now_, [=](int waiter) { return waiter == given_up; });
  }

  /// Waiters 1 and 2 hold connections a and b.
  void fill() {
    ask(1);
    ask(2);
    pool_.opened('a', now_);
    pool_.opened('b', now_);
  }

  static std::string grants(const Numbers::Orders& orders) {
    std::string text;
    for (const auto& grant : orders.grants)
      text += std::to_string(grant.waiter) + grant.connection + (grant.check_first ? "?" : "");
    return text;
  }

  Time now_ = Time{} + 1h;
  Numbers pool_{2, 2, 1};
};

TEST_F(PoolRules, OpensOneConnectionForEachWaiterUpToItsSize) {
  EXPECT_EQ(ask(1).opens, 1);
  EXPECT_EQ(ask(2).opens, 1);
  EXPECT_EQ(ask(3).opens, 0);
  EXPECT_EQ(grants(pool_.opened('a', now_)), "1a");
}

TEST_F(PoolRules, PrefersThePartyThatHoldsLeastAndThenTakesTurns) {
  Numbers pool(2, 10, 1);
  for (const int waiter : {11, 12, 13, 14, 15, 21, 22, 31}) {
    pool.ask({waiter, now_ + 30s, false, static_cast<Party>(waiter / 10)}, now_);
    if (waiter <= 12) pool.opened(waiter == 11 ? 'a' : 'b', now_);
  }
  std::string order;
  for (const char connection : {'b', 'b', 'b', 'a', 'a', 'b'})
    order += grants(pool.returned(connection, now_)) + ' ';
  EXPECT_EQ(order, "21b 31b 22b 13a 14a 15b ");
}

TEST_F(PoolRules, TakesAPlaceFromTheLongestLineOnlyWhileItIsLonger) {
  fill();
  ask(3);
  ask(4);
  EXPECT_THAT(pool_.ask({5, now_ + 30s, false, 1}, now_).refusals, ElementsAre(Pair(4, Refusal::full)));
  EXPECT_THAT(pool_.ask({6, now_ + 30s, false, 1}, now_).refusals, ElementsAre(Pair(6, Refusal::full)));
  EXPECT_THAT(ask(7).refusals, ElementsAre(Pair(7, Refusal::full)));
}

TEST_F(PoolRules, ServesWaitersInOrderAndRefusesPastTheQueue) {
  fill();
  ask(3);
  ask(4);
  EXPECT_THAT(ask(5).refusals, ElementsAre(Pair(5, Refusal::full)));
  EXPECT_EQ(grants(pool_.returned('b', now_)), "3b");
  EXPECT_EQ(grants(pool_.returned('a', now_)), "4a");
}

TEST_F(PoolRules, LetsNoProbeWaitOrTakeACallersPlace) {
  const auto probe = [&](int waiter) { return pool_.ask({waiter, now_ + 1s, true}, now_); };
  probe(8);
  probe(9);
  pool_.opened('a', now_);
  EXPECT_THAT(probe(7).refusals, ElementsAre(Pair(7, Refusal::full)));
  for (const int waiter : {1, 2, 3, 4}) EXPECT_THAT(ask(waiter).refusals, IsEmpty());
  EXPECT_THAT(ask(5).refusals, ElementsAre(Pair(5, Refusal::full)));
}

TEST_F(PoolRules, GivesOutTheConnectionUsedLastAndChecksOneThatSatIdle) {
  fill();
  pool_.returned('a', now_);
  now_ += 2s;
  pool_.returned('b', now_);
  EXPECT_EQ(grants(ask(3)), "3b");
  EXPECT_EQ(grants(ask(4)), "4a?");
}

TEST_F(PoolRules, RefusesWaitersThatAreLateOrHaveGivenUp) {
  fill();
  ask(3, 9s);
  ask(4, 5s);
  EXPECT_EQ(pool_.next_tick(now_), now_ + 5s);
  now_ += 5s;
  EXPECT_THAT(tick().refusals, ElementsAre(Pair(4, Refusal::late)));
  EXPECT_THAT(tick(3).refusals, ElementsAre(Pair(3, Refusal::withdrawn)));
}

TEST_F(PoolRules, ClosesIdleConnectionsWhenOneIsLostAndKeepsTheWaitersTurn) {
  fill();
  pool_.returned('b', now_);
  pool_.put_back({1, now_ + 30s});
  const auto orders = pool_.lost('a', now_);
  EXPECT_THAT(orders.closes, ElementsAre('b'));
  EXPECT_EQ(orders.opens, 1);
  ask(3);
  EXPECT_EQ(grants(pool_.opened('c', now_)), "1c");
}

TEST_F(PoolRules, FailsFastWhileDownAndPausesLongerOnlyUnderPressure) {
  ask(1);
  std::vector<Duration::rep> pauses;
  for (int attempt = 0; attempt < 8; ++attempt) {
    EXPECT_THAT(pool_.open_failed(now_).refusals, ElementsAre(Pair(1, Refusal::down)));
    const Time failed = now_;
    while (!ask(1).refusals.empty()) now_ += 10ms;
    pauses.push_back((now_ - failed) / 1ms);
  }
  EXPECT_THAT(pauses, ElementsAre(50, 100, 200, 400, 800, 1600, 2000, 2000));

  pool_.open_failed(now_);
  now_ += 1min;
  ask(1);
  pool_.open_failed(now_);
  now_ += 50ms;
  EXPECT_EQ(ask(1).opens, 1);
  EXPECT_EQ(ask(2).opens, 0);
  EXPECT_EQ(pool_.next_tick(now_), now_ + Numbers::patience_when_down);
}

TEST_F(PoolRules, MakesDoWithTheConnectionsThatAFullServerAllows) {
  ask(1);
  ask(2);
  EXPECT_THAT(pool_.open_failed(now_).refusals, IsEmpty());
  pool_.opened('a', now_);
  EXPECT_THAT(pool_.open_failed(now_).refusals, IsEmpty());
  EXPECT_FALSE(pool_.is_down());
  EXPECT_EQ(grants(pool_.returned('a', now_)), "2a");
}

TEST_F(PoolRules, RetiresIdleConnectionsAndOldOnesAtDifferentTimes) {
  fill();
  const Time born = now_;
  std::map<char, Duration> lives;
  while (lives.size() < 2 && now_ < born + 1h) {
    now_ += 100ms;
    for (const char connection : {'a', 'b'}) {
      if (lives.contains(connection)) continue;
      if (pool_.returned(connection, now_).closes.empty()) {
        ask(1);
      } else {
        lives[connection] = std::chrono::duration_cast<Duration>(now_ - born);
      }
    }
  }
  EXPECT_NE(lives['a'], lives['b']);
  for (const auto& [connection, life] : lives) EXPECT_TRUE(life >= 24min && life <= 30min + 100ms);

  ask(1);
  pool_.opened('c', now_);
  pool_.returned('c', now_);
  now_ = pool_.next_tick(now_);
  EXPECT_THAT(tick().closes, ElementsAre('c'));
}

TEST(PoolProperties, NeverExceedsItsSizeSharesAConnectionOrForgetsAWaiter) {
  for (unsigned seed = 1; seed <= 50; ++seed) {
    std::minstd_rand random(seed);
    const std::size_t size = 1 + random() % 4;
    Pool<int, int> pool(size, random() % 5, seed);
    Time now = Time{} + 1h;
    std::set<int> waiting, open, busy;
    std::size_t opening = 0;
    const auto obey = [&](const Pool<int, int>::Orders& orders) {
      for (const auto& grant : orders.grants) {
        ASSERT_EQ(waiting.erase(grant.waiter), 1);
        ASSERT_TRUE(open.contains(grant.connection) && busy.insert(grant.connection).second);
      }
      for (const auto& [waiter, refusal] : orders.refusals) ASSERT_EQ(waiting.erase(waiter), 1);
      for (const int connection : orders.closes)
        ASSERT_TRUE(open.erase(connection) == 1 && !busy.contains(connection));
      opening += orders.opens;
      ASSERT_LE(open.size() + opening, size);
      ASSERT_TRUE(waiting.empty() || busy.size() == open.size());
    };
    for (int step = 1; step <= 1000; ++step) {
      now += Duration(random() % 8 == 0 ? random() % 200'000 : random() % 30);
      const auto event = random() % 8;
      if (event < 3) {
        waiting.insert(step);
        obey(pool.ask({step, now + 5s}, now));
      } else if (event < 5 && opening > 0) {
        --opening;
        obey(event == 3 ? (open.insert(step), pool.opened(step, now)) : pool.open_failed(now));
      } else if (event < 7 && !busy.empty()) {
        const int connection = busy.extract(busy.begin()).value();
        obey(random() % 4 ? pool.returned(connection, now)
                          : (open.erase(connection), pool.lost(connection, now)));
      } else {
        obey(pool.tick(now, [](int) { return false; }));
        ASSERT_GT(pool.next_tick(now), now);
      }
    }
    obey(pool.tick(now + 5s, [](int) { return false; }));
    ASSERT_THAT(waiting, IsEmpty());
  }
}

}  // namespace
}  // namespace sluice::source
