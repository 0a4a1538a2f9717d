#include "source/source.hpp"

#include <gmock/gmock.h>

#include <future>
#include <random>
#include <sluice/driver.hpp>

#include "base/log.hpp"

namespace sluice::source {
namespace {

using namespace std::chrono_literals;
using testing::AnyOf;

/// Each test has a server of its own in moody_driver.cpp.
class Workers : public testing::Test {
 protected:
  static void SetUpTestSuite() { log::only_errors(); }

  std::unique_ptr<Source> open(std::size_t pool_size, Duration timeout = 1min, std::size_t queue_size = 256) {
    config::SourceSettings settings;
    settings.url = url_;
    settings.pool_size = pool_size;
    settings.timeout = timeout;
    settings.queue_size = queue_size;
    return std::make_unique<Source>(settings, drivers_);
  }

  /// The first cell, or the error's code. The result is left open if it has more rows.
  static std::future<std::string> start(Source& source, const std::string& word,
                                        const std::stop_token& stop = {}) {
    const auto promise = std::make_shared<std::promise<std::string>>();
    auto future = promise->get_future();
    const auto work = [word](Lease& lease) {
      Rows rows = lease.query(word);
      std::string first(rows.next() ? sdk::view(rows.row()[0]) : "");
      if (!rows.next()) rows.close();
      return first;
    };
    source.submit({stop}, work, [promise](const Outcome<std::string>& outcome) {
      promise->set_value(outcome.index() == 0 ? std::get<0>(outcome)
                                              : std::string(name_of(std::get<1>(outcome).code())));
    });
    return future;
  }

  static std::string run(Source& source, const std::string& word) { return start(source, word).get(); }

  int count(const std::string& counter) { return std::stoi(run(*observer_, "count " + counter)); }

  void await(const std::string& counter, int value) {
    for (int tries = 0; count(counter) != value; ++tries) {
      ASSERT_LT(tries, 20'000) << counter << " never became " << value;
      std::this_thread::sleep_for(1ms);
    }
  }

  const std::string url_ = "moody:" + std::to_string(std::random_device()());
  const std::shared_ptr<Drivers> drivers_ =
      std::make_shared<Drivers>(std::vector<std::filesystem::path>{MOODY_DRIVER_FOLDER});
  const std::unique_ptr<Source> observer_ = open(1);
};

TEST_F(Workers, ConnectOnlyWhenNeededAndReuseOneConnection) {
  const auto source = open(8);
  EXPECT_EQ(count("open"), 1);
  for (int i = 0; i < 20; ++i) ASSERT_EQ(run(*source, "quick"), "quick");
  EXPECT_EQ(count("open"), 2);
}

TEST_F(Workers, ResetBeforeTheNextCallerOrDropTheConnection) {
  const auto source = open(1);
  for (const char* word : {"litter", "quick", "spoil", "quick"}) EXPECT_EQ(run(*source, word), word);
  await("open", 2);
}

TEST_F(Workers, HaveStoppedTheStatementWhenTheyAnswerATimeout) {
  const auto source = open(1, 300ms);
  for (const char* word : {"hang", "fib"}) {
    EXPECT_EQ(run(*source, word), "QUERY_TIMEOUT");
    EXPECT_EQ(count("running"), 0);
  }
}

TEST_F(Workers, StopAResultThatIsLeftUnread) {
  const auto source = open(1);
  EXPECT_EQ(run(*source, "endless"), "endless");
  EXPECT_EQ(count("running"), 0);
  EXPECT_EQ(run(*source, "quick"), "quick");
}

TEST_F(Workers, SeverWhatIgnoresACancelAndAnswerForWhatIgnoresThat) {
  const auto source = open(2, 300ms);
  auto deaf = start(*source, "deaf"), stuck = start(*source, "stuck");
  EXPECT_EQ(deaf.get(), "QUERY_TIMEOUT");
  EXPECT_EQ(stuck.get(), "QUERY_TIMEOUT");
  await("running", 1);
  run(*observer_, "free");
  await("open", 1);
}

TEST_F(Workers, DropACancelledCallFromTheQueueWithoutRunningIt) {
  const auto source = open(1, 1min, 1);
  std::stop_source first, second;
  auto running = start(*source, "hang", first.get_token());
  await("running", 1);
  auto waiting = start(*source, "litter", second.get_token());
  EXPECT_EQ(run(*source, "quick"), "BUSY");
  second.request_stop();
  EXPECT_EQ(waiting.get(), "CANCELLED");
  first.request_stop();
  EXPECT_EQ(running.get(), "CANCELLED");
  EXPECT_EQ(count("litter"), 0);
}

TEST_F(Workers, NeverLetALateCancelHitTheNextCaller) {
  const auto source = open(2);
  run(*observer_, "slow 2");
  std::vector<std::jthread> callers;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    callers.emplace_back([&source, seed] {
      std::minstd_rand random(seed);
      for (int round = 0; round < 100; ++round) {
        std::stop_source stop;
        auto cancelled = start(*source, round % 5 ? "quick" : "hang", stop.get_token());
        auto next = start(*source, "quick");
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 1500));
        stop.request_stop();
        EXPECT_THAT(cancelled.get(), AnyOf("quick", "CANCELLED"));
        EXPECT_EQ(next.get(), "quick");
      }
    });
  }
}

TEST_F(Workers, DropAConnectionWhoseCancelDoesNotReturn) {
  const auto source = open(1, 3s);
  run(*observer_, "slow 2500");
  EXPECT_EQ(run(*source, "endless"), "endless");
  for (const auto end = Clock::now() + 2s; Clock::now() < end;) ASSERT_EQ(run(*source, "quick"), "quick");
}

TEST_F(Workers, RunAReadAgainOnceIfItsConnectionWasDead) {
  const auto source = open(4);
  EXPECT_EQ(run(*source, "quick"), "quick");
  run(*observer_, "restart");
  EXPECT_EQ(run(*source, "quick"), "quick");
  EXPECT_EQ(run(*source, "die"), "QUERY_FAILED");
  EXPECT_EQ(count("die"), 2);
}

TEST_F(Workers, ReportWhyASourceIsDownAndRecoverUnaided) {
  const auto source = open(4);
  run(*observer_, "refuse 1");
  EXPECT_EQ(run(*source, "quick"), "DATASOURCE_UNREACHABLE");
  EXPECT_STREQ(source->health().fault.value().what(), "not now");
  for (int tries = 0; run(*source, "quick") != "quick"; ++tries) {
    ASSERT_LT(tries, 20'000);
    std::this_thread::sleep_for(1ms);
  }
  EXPECT_TRUE(source->health().is_up());
}

TEST_F(Workers, AnswerEveryCallAndLeaveNothingWhenShutDownUnderLoad) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    std::minstd_rand random(seed);
    auto source = open(4);
    std::vector<std::future<std::string>> calls(60);
    for (auto& call : calls)
      call = start(*source, std::array{"quick", "quick", "endless", "die", "spoil", "hang"}.at(random() % 6));
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
    source.reset();
    for (auto& call : calls) ASSERT_EQ(call.wait_for(20s), std::future_status::ready);
    ASSERT_EQ(count("running"), 0);
  }
  await("open", 1);
}

}  // namespace
}  // namespace sluice::source
