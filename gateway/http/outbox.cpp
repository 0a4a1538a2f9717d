#include "http/outbox.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace sluice::http {
namespace {

/// The connection holds as much again while it writes.
constexpr std::size_t max_waiting = std::size_t{512} << 10;

std::string lines_of(const Fields& headers) {
  std::string lines;
  for (const auto& [name, value] : headers) {
    std::string line = name;
    line.append(": ").append(value);
    if (std::ranges::any_of(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }))
      throw std::invalid_argument("A header of a response holds a control character");
    lines.append(line).append("\r\n");
  }
  return lines;
}

}  // namespace

class Responder::State {
 public:
  explicit State(std::shared_ptr<Outbox> shared) : outbox(std::move(shared)) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { outbox->abort(); }

  const std::shared_ptr<Outbox> outbox;
};

Responder Outbox::responder_for(std::shared_ptr<Outbox> outbox) {
  return Responder(std::make_shared<Responder::State>(std::move(outbox)));
}

void Outbox::open(Parcel::Head head, Status status, std::string headers, std::string body) {
  headers += "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n";
  Parcel parcel{head, status, std::move(headers), {}, head == Parcel::Head::whole};
  parcel.body.adopt(std::move(body));
  const std::lock_guard lock(mutex_);
  if (stage_ != Stage::unanswered) return;
  stage_ = parcel.last ? Stage::complete : Stage::streaming;
  parcel_ = std::move(parcel);
  ring_();
}

bool Outbox::write(std::string bytes, const std::stop_token& stop) {
  const std::stop_callback on_hang_up(gone_.get_token(), [this] {
    const std::lock_guard lock(mutex_);
    room_.notify_all();
  });
  const auto over = [&] {
    return stage_ != Stage::streaming || gone_.stop_requested() || stop.stop_requested();
  };
  std::unique_lock lock(mutex_);
  room_.wait(lock, stop, [&] { return over() || parcel_.body.size() < max_waiting; });
  if (over()) return false;
  if (parcel_.body.empty()) ring_();
  parcel_.body.adopt(std::move(bytes));
  return true;
}

void Outbox::end() {
  const std::lock_guard lock(mutex_);
  if (stage_ != Stage::streaming) return;
  stage_ = Stage::complete;
  parcel_.last = true;
  ring_();
}

void Outbox::abort() {
  open(Parcel::Head::whole, Status::internal_error, "Content-Type: text/plain\r\n", "The request failed\n");
  const std::lock_guard lock(mutex_);
  if (stage_ != Stage::streaming) return;
  stage_ = Stage::broken;
  room_.notify_all();
  ring_();
}

Outbox::Parcel Outbox::take() {
  const std::lock_guard lock(mutex_);
  room_.notify_all();
  return std::exchange(parcel_, {});
}

bool Outbox::broken() const {
  const std::lock_guard lock(mutex_);
  return stage_ == Stage::broken;
}

void Responder::send(Status status, const Fields& headers, std::string body) const {
  state_->outbox->open(Outbox::Parcel::Head::whole, status, lines_of(headers), std::move(body));
}

void Responder::begin(const Fields& headers) const {
  state_->outbox->open(Outbox::Parcel::Head::streamed, Status::ok, lines_of(headers), {});
}

bool Responder::write(std::string bytes, const std::stop_token& stop) const {
  return state_->outbox->write(std::move(bytes), stop);
}

void Responder::end() const {
  state_->outbox->end();
}

void Responder::abort() const {
  state_->outbox->abort();
}

std::stop_token Responder::stop_token() const {
  return state_->outbox->stop_token();
}

std::string_view RouteRequest::header(std::string_view name) const {
  const auto found = std::ranges::find_if(
      headers, [&](const auto& field) { return equal_ignoring_case(field.first, name); });
  return found == headers.end() ? std::string_view() : std::string_view(found->second);
}

}  // namespace sluice::http
