#include "state/database.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <future>

#include "config/url.hpp"
#include "state/schema.hpp"

namespace sluice::state {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view state_file = "state.db";

[[noreturn]] void refuse_path(const fs::path& path) {
  throw Error(ErrorCode::query_failed,
              fmt::format("cannot create {}: {}. Set state_dir to a folder that can be written",
                          path.native(), std::generic_category().message(errno)));
}

fs::path default_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value ? value : "");
  };
  if (const fs::path base = variable("XDG_STATE_HOME"); base.is_absolute()) return base / "sluice";
  if (const fs::path home = variable("HOME"); home.is_absolute()) return home / ".local/state/sluice";
  throw Error(ErrorCode::query_failed, "neither XDG_STATE_HOME nor HOME names a folder. Set state_dir");
}

void make_private_folder(const fs::path& folder) {
  if (access(folder.c_str(), F_OK) == 0) return;
  if (folder.has_relative_path()) make_private_folder(folder.parent_path());
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) refuse_path(folder);
}

/// It opens no file that exists: closing one would release the locks of every connection to it.
void make_private_file(const fs::path& file) {
  const int descriptor = ::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0 && errno != EEXIST) refuse_path(file);
  if (descriptor >= 0) close(descriptor);
}

std::string with_numbered_placeholders(std::string_view sql) {
  std::string numbered;
  int count = 0;
  for (const char c : sql) {
    numbered += c == '?' ? '$' : c;
    if (c == '?') numbered += std::to_string(++count);
  }
  return numbered;
}

}  // namespace

Value::Value(std::int64_t number) {
  digit_count_ =
      static_cast<std::uint8_t>(std::to_chars(digits_.begin(), digits_.end(), number).ptr - digits_.begin());
}

source::Cell Value::cell() const {
  if (digit_count_ > 0) return {digits_.data(), digit_count_, SLUICE_NUMBER};
  return {text_.data(), text_.size(), text_.empty() ? SLUICE_NULL : SLUICE_TEXT};
}

std::int64_t number_in(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

Moment moment_in(std::string_view text) {
  return Moment(Moment::duration(number_in(text)));
}

std::optional<std::uint64_t> count_in(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional<std::uint64_t>(number_in(text));
}

source::Rows Queries::run(std::string_view sql, const Values& values) {
  std::vector<source::Cell> cells;
  cells.reserve(values.size());
  for (const Value& value : values) cells.push_back(value.cell());
  if (!lease_.session().has(SLUICE_NUMBERED_PARAMETERS)) return lease_.query(sql, cells);
  return lease_.query(with_numbered_placeholders(sql), cells);
}

std::vector<Row> Queries::rows(std::string_view sql, const Values& values) {
  std::vector<Row> all;
  source::Rows result = run(sql, values);
  while (result.next()) {
    Row& row = all.emplace_back();
    for (const source::Cell& cell : result.row()) row.emplace_back(std::string_view(cell.data, cell.size));
  }
  result.close();
  return all;
}

std::string Queries::text(std::string_view sql, const Values& values) {
  std::vector<Row> all = rows(sql, values);
  return all.empty() ? "" : std::move(all.front().front());
}

std::uint64_t Queries::change(std::string_view sql, const Values& values) {
  source::Rows result = run(sql, values);
  while (result.next()) continue;
  result.close();
  return result.changed().value_or(0);
}

void Queries::script(std::string_view statements) {
  for (std::size_t end = 0; (end = statements.find(';')) != std::string_view::npos;) {
    change(statements.substr(0, end));
    statements.remove_prefix(end + 1);
  }
}

Database::Database(config::StateSettings settings, std::shared_ptr<source::Drivers> drivers)
    : settings_(std::move(settings)),
      engine_(settings_.url.empty() ? sqlite_engine : postgres_engine),
      drivers_(std::move(drivers)) {}

fs::path Database::folder() const {
  fs::path folder = settings_.dir.empty() ? default_folder() : settings_.dir;
  make_private_folder(folder);
  return folder;
}

void Database::read(const Work& work) {
  run(/*writing=*/false, work);
}

void Database::write(const Work& work) {
  run(/*writing=*/true, work);
}

void Database::run(bool writing, const Work& work) {
  try {
    if (!is_open_) open();
    perform(writing, work);
  } catch (const Error& cause) {
    is_open_ = false;
    const std::string_view message = cause.what();
    std::string_view line = message.substr(0, message.find('\n'));
    if (line.ends_with('.')) line.remove_suffix(1);
    if (cause.code() == ErrorCode::query_timeout) line = "it is locked, or does not answer in time";
    throw Error(ErrorCode::query_failed, fmt::format("The state database cannot be used: {}.", line));
  }
}

void Database::open() {
  if (settings_.url.empty()) {
    const std::lock_guard lock(mutex_);
    make_private_file(folder() / state_file);
  }
  perform(/*writing=*/true, [&](Queries& queries) { migrate(queries, engine_); });
  is_open_ = true;
}

source::Source& Database::pool(bool writing) {
  const std::lock_guard lock(mutex_);
  std::optional<source::Source>& pool = writing ? writers_ : readers_;
  if (pool) return *pool;
  config::SourceSettings source;
  source.name = "(state)";
  source.url = !settings_.url.empty() ? settings_.url
                                      : config::file_url("sqlite", folder() / state_file) + "?mode=state";
  source.read_only = !writing;
  source.pool_size = writing ? engine_.writers : readers;
  source.queue_size = 4096;
  source.timeout = std::chrono::seconds(5);
  return pool.emplace(std::move(source), drivers_);
}

void Database::perform(bool writing, const Work& work) {
  struct Meeting {
    /// A worker that is stuck is answered for. `work` must not end before it has let go.
    std::mutex working;
    bool abandoned = false;
    std::promise<source::Outcome<bool>> outcome;
  };
  const auto meeting = std::make_shared<Meeting>();
  auto answer = meeting->outcome.get_future();
  pool(writing).submit(
      {},
      [this, meeting, writing, &work](source::Lease& lease) {
        const std::lock_guard lock(meeting->working);
        if (meeting->abandoned) return false;
        Queries queries(lease);
        if (writing) {
          lease.begin();
          queries.script(engine_.on_begin);
        }
        work(queries);
        if (writing) lease.commit();
        return true;
      },
      [meeting](source::Outcome<bool> outcome) { meeting->outcome.set_value(std::move(outcome)); });

  const source::Outcome<bool> outcome = answer.get();
  const std::lock_guard lock(meeting->working);
  meeting->abandoned = true;
  if (const Error* failure = std::get_if<Error>(&outcome)) throw Error(*failure);
}

}  // namespace sluice::state
