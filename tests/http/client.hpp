#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sluice::http {

struct Received {
  int status = 0;
  std::string head;
  std::string body;

  std::string header(const std::string& name) const {
    const std::size_t at = head.find("\r\n" + name + ": ");
    if (at == std::string::npos) return "";
    const std::size_t start = at + name.size() + 4;
    return head.substr(start, head.find('\r', start) - start);
  }
};

/// A blocking connection to a loopback port, which sends exactly the bytes it is given.
class Client {
 public:
  explicit Client(std::uint16_t port) {
    const timeval patience{20, 0};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
      throw std::runtime_error("cannot connect");
    }
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(socket_); }

  Client& send(std::string_view bytes) {
    if (::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
      throw std::runtime_error("cannot send");
    }
    return *this;
  }

  Client& finish_sending() {
    shutdown(socket_, SHUT_WR);
    return *this;
  }

  Received receive_head() {
    const std::string head = take_through("\r\n\r\n");
    return {std::stoi(head.substr(9, 3)), head, ""};
  }

  /// Empty for the last chunk.
  std::string receive_chunk() {
    const std::size_t size = std::stoul(take_through("\r\n"), nullptr, 16);
    return take(size + 2).substr(0, size);
  }

  Received receive() {
    Received response = receive_head();
    if (response.header("Transfer-Encoding") == "chunked") {
      for (std::string chunk; !(chunk = receive_chunk()).empty();) response.body += chunk;
    } else if (const std::string length = response.header("Content-Length"); !length.empty()) {
      response.body = take(std::stoul(length));
    }
    return response;
  }

  /// Waits for more from the server: true if that is the end of the connection.
  bool ended() { return input_.empty() && !fill(); }

 private:
  bool fill() {
    std::array<char, 65536> buffer;
    const ssize_t size = recv(socket_, buffer.data(), buffer.size(), 0);
    if (size < 0) throw std::runtime_error("the server was silent, or reset the connection");
    input_.append(buffer.data(), size);
    return size > 0;
  }

  void need_more() {
    if (!fill()) throw std::runtime_error("the server closed the connection");
  }

  std::string take(std::size_t size) {
    while (input_.size() < size) need_more();
    std::string taken = input_.substr(0, size);
    input_.erase(0, size);
    return taken;
  }

  std::string take_through(std::string_view end) {
    while (input_.find(end) == std::string::npos) need_more();
    return take(input_.find(end) + end.size());
  }

  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  std::string input_;
};

}  // namespace sluice::http
