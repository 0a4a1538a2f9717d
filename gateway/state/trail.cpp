// Two threads stand between a call and its row. The first gathers entries, cleans them and logs their lines;
// the second stores them. So a database that is slow delays no line, and neither delays a call.
#include "state/trail.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "base/scheduling.hpp"
#include "base/utc.hpp"
#include "state/audit_line.hpp"
#include "state/audit_rows.hpp"
#include "state/stored_text.hpp"

namespace sluice::state {
namespace {

using namespace std::chrono_literals;

constexpr auto gathering_time = 30ms;
constexpr std::size_t lines_in_one_go = 128;
constexpr auto retry_pause = 500ms;
constexpr auto prune_interval = 1min;

/// Each of the two threads may be this far behind. A trail that is to be smaller has a shorter backlog.
constexpr std::size_t most_waiting_bytes = std::size_t{64} << 20;
constexpr std::size_t most_transaction_bytes = std::size_t{4} << 20;

std::size_t bytes_of(const Entry& entry) {
  return sizeof entry + entry.sql.size() + entry.error.size() + entry.parameters.size() +
         entry.rollback_plan.size() + entry.source.size() + entry.tool.size() + entry.file.size() +
         entry.statement_id.size() + entry.approval_id.size();
}

}  // namespace

class Trail::Writer {
 public:
  Writer(Database& database, const config::AuditSettings& settings)
      : database_(database), settings_(settings) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  ~Writer() {
    if (!logger_.joinable()) return;
    advance_to(Phase::last_lines);
    logger_.join();
    advance_to(Phase::last_rows);
    storer_.join();
    log::flush(500ms);
  }

  Database& database() { return database_; }

  void update(const config::AuditSettings& settings) {
    const Lock lock(mutex_);
    settings_ = settings;
    next_prune_ = {};
  }

  void add(Entry&& entry) {
    const std::size_t bytes = bytes_of(entry);
    const Lock lock(mutex_);
    if (!logger_.joinable()) {
      logger_ = std::thread(&Writer::log_entries, this);
      storer_ = std::thread(&Writer::store_batches, this);
    }
    if (arrived_.bytes > most_waiting_bytes) return loss_.add(entry.time);
    if (arrived_.entries.empty()) wake_logger_.notify_one();
    arrived_.bytes += bytes;
    arrived_.entries.push_back(std::move(entry));
    ++added_;
  }

  bool flush() {
    Lock lock(mutex_);
    const std::uint64_t wanted = added_, failures_before = failures_;
    if (settled_ >= wanted) return true;
    hurried_ = !arrived_.entries.empty();
    wake_logger_.notify_one();
    progress_.wait(lock, [&] { return settled_ >= wanted || failures_ > failures_before; });
    return settled_ >= wanted;
  }

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = std::chrono::steady_clock;

  enum class Phase { running, last_lines, last_rows };

  struct Batch {
    std::vector<Entry> entries;
    std::size_t bytes = 0;
  };

  /// Entries that there was no room for.
  struct Loss {
    std::uint64_t count = 0;
    Moment first{}, last{};

    void add(Moment time) {
      if (count++ == 0) first = time;
      last = time;
    }

    Entry entry() const {
      return {
          .time = last,
          .tool = "audit",
          .outcome = "LOST",
          .error = fmt::format("{} entries from {} to {} were lost, because they could not be stored in time",
                               count, utc_text(first), utc_text(last)),
          .rows = count};
    }
  };

  void advance_to(Phase phase) {
    const Lock lock(mutex_);
    phase_ = phase;
    wake_logger_.notify_one();
    wake_storer_.notify_one();
  }

  void log_entries() {
    prefer_throughput();
    std::string lines;
    for (bool is_last = false, is_logged = true; !is_last;) {
      Lock lock(mutex_);
      const auto is_urgent = [&] { return hurried_ || phase_ != Phase::running; };
      if (is_logged) wake_logger_.wait(lock, [&] { return is_urgent() || !arrived_.entries.empty(); });
      wake_logger_.wait_for(lock, gathering_time, is_urgent);
      std::vector<Entry> entries = std::exchange(arrived_, {}).entries;
      arrived_.entries.reserve(entries.size() + entries.size() / 4);
      hurried_ = false;
      is_last = phase_ != Phase::running;
      const config::AuditSettings::Format format = settings_.log_format;
      lock.unlock();

      lines.clear();
      const Courtesy courtesy(gathering_time / 2);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        clean(entries[i], most_sql_bytes);
        append_audit_line(lines, entries[i], format);
        if ((i + 1) % lines_in_one_go == 0) courtesy.give_way();
      }
      hand_over(std::move(entries));
      log::lines(lines);
      is_logged = log::flush(20ms);
    }
  }

  void hand_over(std::vector<Entry> entries) {
    if (entries.empty()) return;
    Batch batch{std::move(entries)};
    for (const Entry& entry : batch.entries) batch.bytes += bytes_of(entry);
    const Lock lock(mutex_);
    if (backlog_bytes_ > std::clamp(settings_.max_size, most_transaction_bytes, most_waiting_bytes)) {
      if (loss_.count == 0)
        log::error("audit: the backlog is full, so further entries get a line but no row");
      for (const Entry& entry : batch.entries) loss_.add(entry.time);
      settled_ += batch.entries.size();
      return;
    }
    backlog_bytes_ += batch.bytes;
    backlog_.push_back(std::move(batch));
    wake_storer_.notify_one();
  }

  void store_batches() {
    prefer_throughput();
    for (bool is_last = false, has_worked = false; !is_last;) {
      Lock lock(mutex_);
      const auto is_ending = [&] { return phase_ == Phase::last_rows; };
      if (!fault_.empty()) wake_storer_.wait_for(lock, retry_pause, is_ending);
      if (!must_prune_)
        wake_storer_.wait_for(lock, prune_interval,
                              [&] { return is_ending() || !backlog_.empty() || loss_.count > 0; });
      is_last = is_ending();
      const config::AuditSettings settings = settings_;
      if (Clock::now() >= next_prune_ || unpruned_bytes_ > settings.max_size / 16) {
        must_prune_ = true;
        next_prune_ = Clock::now() + prune_interval;
        unpruned_bytes_ = 0;
      }
      lock.unlock();

      try {
        while (store_some() && is_last) continue;
        if (must_prune_)
          database_.write(
              [&](Queries& queries) { must_prune_ = prune(queries, database_.engine(), settings); });
        if (!std::exchange(fault_, {}).empty()) log::warning("audit: entries are being stored again");
        has_worked = true;
      } catch (const std::exception& cause) {
        note_failure(cause);
        // Only the connection may have been lost, which a new one mends.
        if (is_last && std::exchange(has_worked, false)) {
          is_last = false;
          std::this_thread::sleep_for(retry_pause);
        }
      }
    }
    const Lock lock(mutex_);
    if (const std::uint64_t left = added_ - settled_ + loss_.count; left > 0) {
      log::error(fmt::format("audit: {} {} not stored", left, left == 1 ? "entry was" : "entries were"));
    }
  }

  /// One transaction. Returns whether there was anything to store.
  bool store_some() {
    Lock lock(mutex_);
    std::vector<const Batch*> batches;  // They stay in place while others are added.
    std::size_t bytes = 0;
    for (auto next = backlog_.begin(); next != backlog_.end() && bytes < most_transaction_bytes; ++next) {
      batches.push_back(&*next);
      bytes += next->bytes;
    }
    const Loss loss = loss_;
    lock.unlock();
    if (batches.empty() && loss.count == 0) return false;

    const Courtesy courtesy(gathering_time);
    database_.write([&](Queries& queries) {
      for (const Batch* batch : batches) store_entries(queries, database_.engine(), batch->entries, courtesy);
      if (loss.count > 0) store_entries(queries, database_.engine(), std::array{loss.entry()}, courtesy);
    });
    if (loss.count > 0) log::error("audit: " + loss.entry().error);

    std::vector<Batch> stored;  // Freed after the lock is released.
    const Lock again(mutex_);
    while (stored.size() < batches.size()) {
      settled_ += stored.emplace_back(std::move(backlog_.front())).entries.size();
      backlog_.pop_front();
    }
    backlog_bytes_ -= bytes;
    unpruned_bytes_ += bytes;
    if (loss.count > 0) loss_ = {loss_.count - loss.count, loss.last, loss_.last};
    progress_.notify_all();
    return true;
  }

  void note_failure(const std::exception& cause) {
    if (std::exchange(fault_, cause.what()) != cause.what()) {
      log::error(fmt::format("audit: entries wait in memory, and writes are refused. {}", fault_));
    }
    const Lock lock(mutex_);
    ++failures_;
    progress_.notify_all();
  }

  Database& database_;

  std::mutex mutex_;
  std::condition_variable wake_logger_, wake_storer_, progress_;
  config::AuditSettings settings_;
  Phase phase_ = Phase::running;
  Batch arrived_;
  bool hurried_ = false;
  std::deque<Batch> backlog_;
  std::size_t backlog_bytes_ = 0;
  Loss loss_;
  std::uint64_t added_ = 0, settled_ = 0, failures_ = 0;
  Clock::time_point next_prune_;

  /// These three are the storer's own.
  std::string fault_;
  std::size_t unpruned_bytes_ = 0;
  bool must_prune_ = false;

  std::thread logger_, storer_;
};

Trail::Trail(Database& database, const config::AuditSettings& settings)
    : writer_(std::make_unique<Writer>(database, settings)) {}

Trail::~Trail() = default;

void Trail::update(const config::AuditSettings& settings) {
  writer_->update(settings);
}

void Trail::record(Entry&& entry) {
  writer_->add(std::move(entry));
}

void Trail::record_durably(Entry& entry) {
  Entry row = entry;
  row.outcome = "committing";
  clean(row, most_write_bytes);
  try {
    std::int64_t id = 0;
    writer_->database().write([&](Queries& queries) { id = store_write(queries, row); });
    entry.row_id = id;
  } catch (const Error& cause) {
    throw Error(cause.code(),
                fmt::format("Nothing was written, because the write could not be recorded in the "
                            "audit trail. {} Tell whoever runs the gateway.",
                            cause.what()));
  }
}

bool Trail::flush() {
  return writer_->flush();
}

}  // namespace sluice::state
