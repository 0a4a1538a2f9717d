#pragma once

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sluice::sdk {

/// A second handle on a client library's socket, for `sever`. The library closes its own when the connection
/// fails, and that number could be another connection's by the time another thread used it.
class SocketHandle {
 public:
  explicit SocketHandle(int socket) : socket_(fcntl(socket, F_DUPFD_CLOEXEC, 0)) {
    if (socket_ < 0) throw std::system_error(errno, std::generic_category(), "cannot keep the socket");
  }
  SocketHandle(const SocketHandle&) = delete;
  SocketHandle& operator=(const SocketHandle&) = delete;
  ~SocketHandle() { close(socket_); }

  void sever() const noexcept { shutdown(socket_, SHUT_RDWR); }

 private:
  int socket_;
};

}  // namespace sluice::sdk
