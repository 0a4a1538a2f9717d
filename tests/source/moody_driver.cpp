// A driver that misbehaves on request. Each URL, moody:NAME, is a server of its own, and a statement is a
// word:
//
//   quick      takes a moment, and fails if a cancel is pending       hang    runs until it is cancelled
//   endless    gives rows until it is cancelled                       deaf    runs until it is severed
//   fib        like hang, but then returns a value                    stuck   heeds nothing but `free`
//   die        breaks the connection                                  litter  leaves state that makes `quick`
//   fail spoil      makes the next reset fail                              restart kills every connection
//   refuse N   makes the next N logins fail                           slow N  makes each cancel take N ms to
//   arrive count WORD how often that word has been run, or `open` and `running` now
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <sluice/url.hpp>
#include <thread>

namespace {

using namespace std::chrono_literals;
using sluice::sdk::Failure;

class Server {
 public:
  static Server& at(std::string_view url) {
    static std::mutex mutex;
    static auto& servers = *new std::map<std::string, Server>;  // Stuck threads outlive static destructors.
    const std::lock_guard lock(mutex);
    return servers[std::string(url)];
  }

  std::atomic<int>& operator[](std::string_view counter) {
    const std::lock_guard lock(mutex_);
    return counters_[std::string(counter)];
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::atomic<int>> counters_;
};

class Connection {
 public:
  explicit Connection(const sluice_login& login)
      : server_(Server::at(sluice::sdk::view(login.url))), epoch_(server_["restart"]) {
    if (server_["refusals"]-- > 0) throw Failure{"not now"};
    ++server_["refusals"];
    ++server_["open"];
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --server_["open"]; }

  static void describe(sluice_session& session) { session.engine = sluice::sdk::text("Moody"); }

  std::size_t execute(const sluice_request& request) {
    require_alive();
    std::string_view argument = sluice::sdk::view(request.sql);
    word_ = sluice::sdk::take_until(argument, ' ');
    ++server_[word_];
    rows_ = 0;
    value_ = word_ == "count" ? std::to_string(server_[argument]) : word_;
    if (word_ == "refuse" || word_ == "slow")
      server_[word_ == "slow" ? "delay" : "refusals"] = std::stoi(std::string(argument));
    if (word_ == "die") throw Failure{"gone", SLUICE_ERROR_BROKEN};
    if (word_ == "litter") littered_ = true;
    if (word_ == "quick") std::this_thread::sleep_for(300us);
    if (word_ == "hang" || word_ == "fib") run_until([&] { return cancelled_ || severed_; });
    if (word_ == "deaf") run_until([&] { return severed_.load(); });
    if (word_ == "stuck") run_until([&] { return server_["free"] > 0; });
    if (word_ == "quick" && littered_) throw Failure{"another caller's state"};
    if (word_ != "fib" && cancelled_) throw Failure{"cancelled"};
    return 1;
  }

  static std::size_t lookup(const sluice_lookup& /*lookup*/) { throw Failure{"no catalog"}; }
  static std::string_view column_name(std::size_t /*column*/) noexcept { return "value"; }

  void fetch(sluice_batch& batch) {
    if (rows_++ > 0 && word_ != "endless") return;
    cell_ = sluice::sdk::value(value_);
    batch.cells = &cell_;
    batch.row_count = 1;
  }

  void finish() {
    if (word_ == "endless") run_until([&] { return cancelled_ || severed_; });
  }

  void reset() {
    require_alive();
    if (word_ == "spoil") throw Failure{"cannot reset"};
    littered_ = false;
  }

  void ping() {
    require_alive();
    cancelled_ = false;
  }

  void cancel() {
    std::this_thread::sleep_for(std::chrono::milliseconds(server_["delay"]));
    cancelled_ = true;
  }

  void sever() noexcept { severed_ = true; }

 private:
  void require_alive() {
    if (severed_ || epoch_ != server_["restart"]) throw Failure{"dead", SLUICE_ERROR_BROKEN};
  }

  void run_until(const auto& ends) {
    ++server_["running"];
    while (!ends()) std::this_thread::sleep_for(200us);
    --server_["running"];
    require_alive();
  }

  Server& server_;
  const int epoch_;
  std::atomic<bool> cancelled_ = false, severed_ = false;
  bool littered_ = false;
  std::string word_, value_;
  sluice_value cell_{};
  int rows_ = 0;
};

}  // namespace

const sluice_driver* sluice_driver_entry() {
  static const sluice_driver driver =
      sluice::sdk::make_driver<Connection>({"Moody", "1", "moody", "standard", "\""});
  return &driver;
}
