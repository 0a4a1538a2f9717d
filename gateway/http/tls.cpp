#include "http/tls.hpp"

#include <fmt/core.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <stdexcept>
#include <utility>

#include "base/log.hpp"
#include "base/pause.hpp"
#include "config/settings.hpp"
#include "config/text_file.hpp"

namespace sluice::http {
namespace {

constexpr std::chrono::milliseconds certificate_check_period{250};
constexpr std::size_t max_pem_size = std::size_t{1} << 20;
/// A large reply is encrypted only as fast as the client takes it.
constexpr std::size_t encrypted_at_once = std::size_t{64} << 10;

/// For TLS 1.2: only those with forward secrecy and authenticated encryption, as all of TLS 1.3's have.
constexpr const char* tls_1_2_ciphers = "ECDHE+AESGCM:ECDHE+CHACHA20";

std::string openssl_reason() {
  const char* reason = ERR_reason_error_string(ERR_get_error());
  ERR_clear_error();
  return reason ? reason : "unknown cause";
}

std::string read_pem(std::string_view setting, const std::filesystem::path& file) {
  try {
    return config::read_bytes(file, max_pem_size);
  } catch (const config::BadSettings& error) {
    throw std::runtime_error(fmt::format("{} {}: {}", setting, file.string(), error.what()));
  }
}

}  // namespace

Certificate::Certificate(std::filesystem::path chain_file, std::filesystem::path key_file)
    : chain_file_(std::move(chain_file)),
      key_file_(std::move(key_file)),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

std::shared_ptr<SSL_CTX> Certificate::context() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

std::shared_ptr<SSL_CTX> Certificate::load() const {
  const auto refuse = [](std::string_view setting, const std::filesystem::path& file, std::string_view why) {
    throw std::runtime_error(fmt::format("{} {}: {}", setting, file.string(), why));
  };
  if (read_pem("tls_cert", chain_file_).find("CERTIFICATE-----") == std::string::npos)
    refuse("tls_cert", chain_file_, "it holds no certificate in PEM format");
  const std::string key = read_pem("tls_key", key_file_);
  if (key.find("PRIVATE KEY-----") == std::string::npos)
    refuse("tls_key", key_file_, "it holds no private key in PEM format");
  if (key.find("BEGIN ENCRYPTED") != std::string::npos || key.find("4,ENCRYPTED") != std::string::npos)
    refuse("tls_key", key_file_, "it has a passphrase; remove that with 'openssl pkey'");

  ERR_clear_error();
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX* raw = context.get();
  if (!raw || !SSL_CTX_set_min_proto_version(raw, TLS1_2_VERSION) ||
      !SSL_CTX_set_cipher_list(raw, tls_1_2_ciphers))
    throw std::runtime_error("TLS is not available: " + openssl_reason());
  SSL_CTX_set_options(raw, SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(raw, SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_session_cache_mode(raw, SSL_SESS_CACHE_OFF);  // Tickets resume a session with nothing stored.

  // In this order, a key that does not fit is found by the last check alone, whatever its type.
  if (!SSL_CTX_use_PrivateKey_file(raw, key_file_.c_str(), SSL_FILETYPE_PEM))
    refuse("tls_key", key_file_, "the key cannot be used: " + openssl_reason());
  if (!SSL_CTX_use_certificate_chain_file(raw, chain_file_.c_str()))
    refuse("tls_cert", chain_file_, "the certificate cannot be used: " + openssl_reason());
  if (!SSL_CTX_check_private_key(raw))
    refuse("tls_key", key_file_, "it is not the key of the first certificate in tls_cert");
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(raw))) < 0)
    log::warning(fmt::format("tls_cert {}: the certificate has expired", chain_file_.string()));
  return context;
}

void Certificate::watch(const std::stop_token& stop) {
  for (Stamps before = settled_; pause(certificate_check_period, stop);) {
    // The two files are not replaced at the same instant, so they count once they have stood still.
    const Stamps now = stamps();
    if (std::exchange(before, now) != now || std::exchange(settled_, now) == now) continue;
    try {
      std::shared_ptr<SSL_CTX> loaded = load();
      const std::lock_guard lock(mutex_);
      context_.swap(loaded);
    } catch (const std::runtime_error& error) {
      log::error(fmt::format("{}; the old certificate stays", error.what()));
      continue;
    }
    log::info("the TLS certificate is reloaded");
  }
}

Tls::Tls(const Certificate& certificate) : ssl_(SSL_new(certificate.context().get()), SSL_free) {
  if (!ssl_) throw std::bad_alloc();
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_accept_state(ssl_.get());
}

bool Tls::is_greeting(std::string_view bytes) {
  return bytes.starts_with(static_cast<char>(SSL3_RT_HANDSHAKE));
}

bool Tls::greeted() const {
  return !SSL_in_before(ssl_.get());
}

Tls::Input Tls::decrypt(std::string_view bytes, std::string& plain, mcp::Rope& wire) {
  ERR_clear_error();
  BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
  std::array<char, 4096> buffer{};
  int size = 0;
  while ((size = SSL_read(ssl_.get(), buffer.data(), buffer.size())) > 0) plain.append(buffer.data(), size);
  const int cause = SSL_get_error(ssl_.get(), size);
  established_ = established_ || SSL_is_init_finished(ssl_.get());
  drain(wire);
  return cause == SSL_ERROR_WANT_READ     ? Input::open
         : cause == SSL_ERROR_ZERO_RETURN ? Input::ended
                                          : Input::broken;
}

bool Tls::encrypt(mcp::Rope& plain, mcp::Rope& wire) {
  for (std::size_t taken = 0; taken < encrypted_at_once && !plain.empty();) {
    const std::string_view piece = plain.piece(0).substr(0, encrypted_at_once);
    if (SSL_write(ssl_.get(), piece.data(), static_cast<int>(piece.size())) <= 0) return false;
    taken += piece.size();
    plain.drop(piece.size());
  }
  drain(wire);
  return true;
}

void Tls::end(mcp::Rope& wire) {
  if (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) return;
  SSL_shutdown(ssl_.get());
  drain(wire);
}

void Tls::drain(mcp::Rope& wire) {
  BIO* output = SSL_get_wbio(ssl_.get());
  std::string bytes(BIO_ctrl_pending(output), '\0');
  if (BIO_read(output, bytes.data(), static_cast<int>(bytes.size())) > 0) wire.adopt(std::move(bytes));
}

}  // namespace sluice::http
