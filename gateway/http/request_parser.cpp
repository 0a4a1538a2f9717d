#include "http/request_parser.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace sluice::http {
namespace {

namespace beast = boost::beast;

constexpr std::array<std::pair<std::string_view, std::string Request::*>, 13> kept_headers = {{
    {"Host", &Request::host},
    {"Authorization", &Request::authorization},
    {"Origin", &Request::origin},
    {"Accept", &Request::accept},
    {"Content-Type", &Request::content_type},
    {"Content-Encoding", &Request::content_encoding},
    {"Transfer-Encoding", &Request::transfer_encoding},
    {"Expect", &Request::expect},
    {"Access-Control-Request-Headers", &Request::preflight_headers},
    {"Mcp-Session-Id", &Request::mcp_session_id},
    {"MCP-Protocol-Version", &Request::mcp_protocol_version},
    {"Mcp-Method", &Request::mcp_method},
    {"Mcp-Name", &Request::mcp_name},
}};

/// A body's memory is kept for the next request only up to this size.
constexpr std::size_t kept_body_capacity = 2048;

}  // namespace

/// Beast's parser, filling strings that keep their memory from one request to the next.
class RequestFiller final : public beast::http::basic_parser<true> {
 public:
  RequestFiller(Request& request, std::size_t max_body) : request_(request) {
    header_limit(max_head_size);
    body_limit(max_body);
  }

 private:
  using Text = beast::string_view;
  using Error = beast::error_code;

  void on_request_impl(beast::http::verb, Text method, Text target, int version, Error&) override {
    request_.method.assign(method.data(), method.size());
    request_.path.assign(target.data(), std::min(target.size(), target.find('?')));
    request_.query.assign(target.substr(std::min(target.size(), request_.path.size() + 1)));
    request_.http_1_1 = version >= 11;
  }

  void on_field_impl(beast::http::field, Text name, Text value, Error&) override {
    if (is_header_done()) return;  // A trailer cannot stand in for a header.
    if (!request_.is_for_mcp()) request_.fields.emplace_back(name, value);
    for (const auto& [known, field] : kept_headers) {
      if (known.size() != name.size() || !beast::iequals(known, name)) continue;
      std::string& kept = request_.*field;
      if (!kept.empty()) kept += ',';
      kept.append(value.data(), value.size());
    }
  }

  std::size_t on_body_impl(Text body, Error&) override {
    request_.body.append(body.data(), body.size());
    return body.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t, Text body, Error& error) override {
    return on_body_impl(body, error);
  }

  void on_response_impl(int, Text, int, Error&) override {}
  void on_header_impl(Error&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Error&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, Error&) override {}
  void on_finish_impl(Error&) override {}

  Request& request_;
};

std::string_view reason_phrase(Status status) {
  return beast::http::obsolete_reason(static_cast<beast::http::status>(status));
}

class RequestParser::State {
 public:
  explicit State(std::size_t max_body) : max_body_(max_body) { next(); }

  void next() {
    for (const auto& header : kept_headers) (request.*header.second).clear();
    request.fields.clear();
    request.body.clear();
    if (request.body.capacity() > kept_body_capacity) request.body.shrink_to_fit();
    filler_.emplace(request, max_body_);
    head_size_ = 0;
    begun = false;
  }

  Step parse(std::string_view& bytes) {
    if (!begun) bytes.remove_prefix(std::min(bytes.size(), bytes.find_first_not_of("\r\n")));
    while (!bytes.empty()) {
      begun = true;
      const bool in_head = !filler_->is_header_done();
      beast::error_code error;
      const std::size_t used = filler_->put(boost::asio::buffer(bytes), error);
      bytes.remove_prefix(used);
      if (in_head) head_size_ += used;

      // Beast limits neither a head that trickles in, nor a chunk's size line, nor trailers.
      const bool starved = error == beast::http::error::need_more;
      if (head_size_ > max_head_size || (starved && bytes.size() > max_head_size)) {
        return refuse_for(beast::http::error::header_limit);
      }
      if (starved) break;
      if (error) return refuse_for(error);
      if (in_head) {
        if (const auto step = end_head(bytes.empty())) return *step;
      }
      if (filler_->is_done()) return Step::complete;
    }
    return Step::need_more;
  }

  Request request;
  Response refusal;
  bool begun = false;

 private:
  std::optional<Step> end_head(bool nothing_follows) {
    request.keep_alive = filler_->keep_alive();
    if (request.http_1_1 && (request.host.empty() || request.host.find(',') != std::string::npos)) {
      return refuse(Status::bad_request, "A request needs exactly one Host header");
    }
    if (!request.transfer_encoding.empty() && !equal_ignoring_case(request.transfer_encoding, "chunked")) {
      return refuse(Status::bad_request, "The only Transfer-Encoding served is chunked");
    }
    if (request.expect.empty() || !request.http_1_1) return std::nullopt;
    if (!equal_ignoring_case(request.expect, "100-continue")) {
      return refuse(Status::expectation_failed, "The only expectation served is 100-continue");
    }
    return nothing_follows && !filler_->is_done() ? std::optional(Step::need_continue) : std::nullopt;
  }

  Step refuse_for(const beast::error_code& error) {
    if (error == beast::http::error::header_limit) {
      return refuse(Status::headers_too_large, fmt::format("Headers are limited to {} bytes", max_head_size));
    }
    if (error == beast::http::error::body_limit) {
      return refuse(Status::content_too_large, fmt::format("A body is limited to {} bytes", max_body_));
    }
    return refuse(Status::bad_request, "Malformed HTTP: " + error.message());
  }

  Step refuse(Status status, const std::string& reason) {
    refusal = Response::refusal(status, reason);
    return Step::refused;
  }

  std::size_t max_body_;
  std::optional<RequestFiller> filler_;
  std::size_t head_size_ = 0;
};

RequestParser::RequestParser(std::size_t max_body) : state_(std::make_unique<State>(max_body)) {}

RequestParser::~RequestParser() = default;

RequestParser::Step RequestParser::parse(std::string_view& bytes) {
  return state_->parse(bytes);
}

bool RequestParser::begun() const {
  return state_->begun;
}

const Request& RequestParser::request() const {
  return state_->request;
}

void RequestParser::next() {
  state_->next();
}

Response RequestParser::refusal() {
  return std::move(state_->refusal);
}

}  // namespace sluice::http
