#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "base/file_stamp.hpp"
#include "mcp/rope.hpp"

struct ssl_st;
struct ssl_ctx_st;

namespace sluice::http {

/// The server's certificate and key, which it reads again within a second of a change. A pair that is broken
/// is reported, and the last good one stays. Safe from any thread.
class Certificate {
 public:
  /// Throws std::runtime_error, naming the file and what is wrong with it.
  Certificate(std::filesystem::path chain_file, std::filesystem::path key_file);

  std::shared_ptr<ssl_ctx_st> context() const;

 private:
  using Stamps = std::pair<FileStamp, FileStamp>;

  Stamps stamps() const { return {stamp_of(chain_file_), stamp_of(key_file_)}; }
  std::shared_ptr<ssl_ctx_st> load() const;
  void watch(const std::stop_token& stop);

  const std::filesystem::path chain_file_, key_file_;
  Stamps settled_ = stamps();  ///< Of the files as they were last loaded, or reported as broken.
  mutable std::mutex mutex_;
  std::shared_ptr<ssl_ctx_st> context_ = load();
  std::jthread watcher_;
};

/// The server's end of one TLS connection. It does no I/O: what has to be sent is appended to `wire`.
class Tls {
 public:
  explicit Tls(const Certificate& certificate);

  /// Whether the first bytes from a client can be the start of a handshake.
  static bool is_greeting(std::string_view bytes);

  enum class Input { open, ended, broken };

  /// Takes bytes from the client, and appends what they say to `plain`.
  Input decrypt(std::string_view bytes, std::string& plain, mcp::Rope& wire);

  /// Takes some from the front of `plain`. False if the connection is broken.
  bool encrypt(mcp::Rope& plain, mcp::Rope& wire);

  /// Tells the client that nothing more will come.
  void end(mcp::Rope& wire);

  bool greeted() const;
  bool established() const { return established_; }

 private:
  void drain(mcp::Rope& wire);

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
  bool established_ = false;
};

}  // namespace sluice::http
