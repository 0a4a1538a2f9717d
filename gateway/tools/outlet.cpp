#include "tools/outlet.hpp"

#include <fmt/core.h>

#include <future>
#include <utility>

#include "access/errors.hpp"
#include "access/read.hpp"

namespace sluice::tools {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t export_piece_bytes = std::size_t{128} << 10;

/// A statement that has run this long has got past its syntax, its names and the login's rights.
constexpr source::Duration export_trial_time = 500ms;

/// One of the places that `concurrency` allows.
class ExportTurn {
 public:
  ExportTurn(std::atomic<std::size_t>& running, std::size_t most) : running_(running) {
    for (std::size_t seen = running; seen < most;) {
      if (running.compare_exchange_weak(seen, seen + 1)) return;
    }
    throw Error(
        ErrorCode::busy,
        fmt::format("As many exports as are allowed at once ({}) are running. Retry in a few seconds.",
                    most));
  }
  ExportTurn(const ExportTurn&) = delete;
  ExportTurn& operator=(const ExportTurn&) = delete;
  ~ExportTurn() { --running_; }

 private:
  std::atomic<std::size_t>& running_;
};

/// Shared with the worker, which may outlast the call if its server hangs.
struct Transfer {
  Transfer(Export what, std::shared_ptr<Sink> where) : request(std::move(what)), sink(std::move(where)) {}

  Export request;
  std::shared_ptr<Sink> sink;
  std::stop_source halt{};
  std::atomic<std::uint64_t> rows = 0, bytes = 0;

  /// Returns the database's notices.
  std::string run(source::Lease& lease) {
    const Database& database = request.database;
    const access::View view{database.settings(), database.policy(), database.catalog(), lease};
    access::Read read(request.sql, request.parameters);
    source::Rows result = read.start(view, UINT64_MAX);
    try {
      copy(result);
      result.close();
    } catch (const source::DatabaseError& error) {
      access::rethrow_for(view, read.statement(), error);
    }
    return access::notices_for(view, read.statement(), result.notices());
  }

  void copy(source::Rows& result) {
    const source::Lines lines(request.format, result.names());
    std::string piece = lines.header();
    std::uint64_t count = 0;
    const auto pass_on = [&] {
      const std::size_t size = piece.size();
      if (!sink->write(std::exchange(piece, {}), halt.get_token()))
        throw Error(ErrorCode::cancelled, "The export was stopped before its end.");
      rows = count;
      bytes += size;
      piece.reserve(export_piece_bytes + export_piece_bytes / 8);
    };
    while (result.next()) {
      lines.append(piece, result.row());
      // The first row goes at once, so that whoever waits sees that the export has begun.
      if (++count == 1 || piece.size() >= export_piece_bytes) pass_on();
    }
    pass_on();
  }
};

}  // namespace

Answer stream_export(Call& call, const Export& request, std::shared_ptr<Sink> sink,
                     const std::stop_token& stop) {
  const config::ExportSettings& limits = call.settings().exports;
  const ExportTurn turn(call.services().running_exports, limits.concurrency);
  config::SourceSettings settings = request.database.settings();
  settings.timeout = limits.timeout;
  settings.pool_size = 1;
  settings.read_only = true;

  const auto transfer = std::make_shared<Transfer>(request, std::move(sink));
  std::stop_source leave;
  const auto give_up = [&] {
    leave.request_stop();
    transfer->halt.request_stop();
  };
  const std::stop_callback on_stop(stop, give_up);
  const std::stop_callback on_cancel(call.request.stop_token(), give_up);

  const auto promise = std::make_shared<std::promise<source::Outcome<std::string>>>();
  auto future = promise->get_future();
  source::Source own(std::move(settings), call.services().drivers);
  const source::Time deadline = source::Clock::now() + limits.timeout;
  own.submit(
      {leave.get_token()}, [transfer](source::Lease& lease) { return transfer->run(lease); },
      [promise](source::Outcome<std::string> outcome) { promise->set_value(std::move(outcome)); });
  while (future.wait_for(200ms) == std::future_status::timeout) {
    transfer->sink->show_progress(transfer->rows, transfer->bytes);
    // Cancelling a statement does not wake a worker that waits for a slow reader.
    if (source::Clock::now() > deadline) transfer->halt.request_stop();
  }
  transfer->halt.request_stop();
  call.entry.rows = transfer->rows;

  source::Outcome<std::string> outcome = future.get();
  if (std::holds_alternative<Error>(outcome) && source::Clock::now() >= deadline) {
    throw Error(
        ErrorCode::query_timeout,
        fmt::format(
            "The export was stopped after {:g} s, its limit (timeout under [export]). Export it in parts.",
            std::chrono::duration<double>(limits.timeout).count()));
  }
  Answer answer{.data = {}, .rows = transfer->rows};
  if (std::string notices = source::value_of(std::move(outcome)); !notices.empty())
    answer.notes.push_back(std::move(notices));
  return answer;
}

void try_export(Call& call, const Export& request) {
  const auto read = std::make_shared<access::Read>(request.sql, request.parameters);
  request.database.run(call.asker(),
                       [read](const access::View& view) { return read->prepare(view).text.size(); });
  const auto start = [read](const access::View& view) {
    read->start(view, 1).close();
    return true;
  };
  const auto outcome = request.database.start(call.asker(), start, export_trial_time).get();
  if (const auto* error = std::get_if<Error>(&outcome); error && error->code() != ErrorCode::query_timeout)
    throw Error(*error);
}

}  // namespace sluice::tools
