#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "http/message.hpp"

namespace sluice::http {

/// For the request line and all headers together.
inline constexpr std::size_t max_head_size = std::size_t{16} << 10;

std::string_view reason_phrase(Status status);

/// Reads one request after another from a connection's bytes. It does no I/O.
class RequestParser {
 public:
  enum class Step {
    need_more,
    need_continue,  ///< The client waits for 100 Continue before it sends the body. Given once.
    complete,
    refused,  ///< Nothing more can be read from the connection.
  };

  explicit RequestParser(std::size_t max_body);
  ~RequestParser();

  /// Consumes from the front of `bytes`, at most to the end of one request. The rest must be offered again.
  Step parse(std::string_view& bytes);

  /// Whether part of a request has been seen.
  bool begun() const;

  /// After `complete`, and until next().
  const Request& request() const;
  void next();

  /// After `refused`.
  Response refusal();

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace sluice::http
