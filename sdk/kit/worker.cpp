#include "worker.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>
#include <utility>

#include "connection.hpp"
#include "loader/loader.hpp"

namespace sluice::kit {
namespace {

/// The worker is a fork, so an address means the same on both sides.
struct Order {
  const Check* check;
  bool has_table;
};

constexpr std::size_t longest_answer = 8192;

Verdict judge(const auto& check) {
  try {
    return {Outcome::passed, check()};
  } catch (const Verdict& verdict) {
    return verdict;
  } catch (const Refusal& refusal) {
    if (!refusal.may_be_the_sql) return {Outcome::failed, refusal.message};
    return {Outcome::not_tried, "the engine refuses the kit's SQL: " + refusal.message};
  } catch (const std::exception& fault) {
    return {Outcome::failed, fault.what()};
  }
}

sdk::Driver driver_for(const Options& options) {
  try {
    return sdk::load_driver(options.file);
  } catch (const std::runtime_error& fault) {
    throw Verdict{Outcome::failed, fmt::format("{}: {}", options.file, fault.what())};
  }
}

void obey(int socket, const Options& options, const std::string& name) {
  std::optional<sdk::Driver> driver;
  for (Order order{}; recv(socket, &order, sizeof order, 0) > 0;) {
    const Verdict verdict = judge([&] {
      if (!driver) driver = driver_for(options);
      return order.check->run({options, driver->table, name, order.has_table});
    });
    const std::string answer = static_cast<char>(verdict.outcome) + verdict.remark;
    std::fflush(nullptr);
    send(socket, answer.data(), answer.size(), MSG_NOSIGNAL);
  }
}

}  // namespace

Worker::Worker(const Options& options, const std::string& name, std::FILE* output)
    : timeout_(options.timeout) {
  int ends[2];
  std::fflush(nullptr);
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 || (process_ = fork()) < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a process");
  }
  socket_ = ends[process_ == 0];
  close(ends[process_ != 0]);
  if (process_ != 0) return;

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const int signal : {SIGINT, SIGPIPE}) std::signal(signal, SIG_IGN);
  std::signal(SIGTERM, SIG_DFL);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(fileno(output), stream);
  // The gateway never calls a driver on its main thread either.
  std::thread(obey, socket_, std::cref(options), std::cref(name)).join();
  std::exit(0);
}

Worker::~Worker() {
  close(socket_);
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

Verdict Worker::run(const Check& check, bool has_table) {
  Order order{};
  order.check = &check;
  order.has_table = has_table;
  send(socket_, &order, sizeof order, MSG_NOSIGNAL);
  const std::optional<Verdict> verdict = receive();
  return verdict ? *verdict : cause_of_death();
}

Verdict Worker::stop() {
  shutdown(socket_, SHUT_WR);
  if (const std::optional<Verdict> hang = receive()) return *hang;
  return status_ == 0 ? Verdict{Outcome::passed, ""} : cause_of_death();
}

std::optional<Verdict> Worker::receive() {
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  std::string answer(longest_answer, '\0');
  while (std::chrono::steady_clock::now() < deadline) {
    pollfd wanted{socket_, POLLIN, 0};
    if (poll(&wanted, 1, 100) > 0) {
      if (const ssize_t size = recv(socket_, answer.data(), answer.size(), 0); size > 0) {
        return Verdict{static_cast<Outcome>(answer[0]), answer.substr(1, static_cast<std::size_t>(size) - 1)};
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(1));  // The socket closes just before the end.
    }
    if (waitpid(process_, &status_, WNOHANG) == process_) {
      process_ = 0;
      return std::nullopt;
    }
  }
  return Verdict{Outcome::failed, fmt::format("the driver hangs: no answer in {} s", timeout_.count())};
}

Verdict Worker::cause_of_death() {
  return {Outcome::failed, WIFSIGNALED(status_)
                               ? fmt::format("the driver crashed: {}", strsignal(WTERMSIG(status_)))
                               : fmt::format("the process ended with the status {}", WEXITSTATUS(status_))};
}

}  // namespace sluice::kit
