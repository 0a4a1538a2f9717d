#include "mcp/request.hpp"

#include "mcp/call.hpp"

namespace sluice::mcp {

const std::shared_ptr<const Caller>& Request::caller() const {
  return call_ ? call_->session().caller : caller_;
}

std::string_view Request::scope() const {
  return call_ ? std::string_view(call_->session().scope) : std::string_view();
}

std::string_view Request::origin() const {
  return call_ && call_->session().origin ? std::string_view(*call_->session().origin) : std::string_view();
}

std::stop_token Request::stop_token() const {
  return call_ ? call_->stop_token() : std::stop_token();
}

void Request::progress(double done, std::optional<double> total, std::string_view message) const {
  if (call_) call_->progress(done, total, message);
}

bool Request::can_ask() const {
  return call_ && call_->session().shows_forms;
}

std::optional<Answer> Request::answer(const std::string& key) const {
  return call_ ? call_->answer(key) : std::nullopt;
}

std::string Request::state() const {
  return call_ ? call_->state() : std::string();
}

}  // namespace sluice::mcp
