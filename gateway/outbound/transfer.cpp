#include "outbound/transfer.hpp"

#include <curl/curl.h>

#include <memory>

namespace sluice::outbound {
namespace {

template <auto release>
struct Releasing {
  void operator()(auto* handle) const { release(handle); }
};

/// One request on libcurl's multi interface, whose wait can be interrupted.
class Transfer {
 public:
  Transfer(const Request& request, bool direct) : max_bytes_(request.max_bytes) {
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "sluice");
    set(CURLOPT_TIMEOUT_MS, std::max<long>(request.timeout.count(), 1));
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // A stop does not wait for a slow name server.
    set(CURLOPT_SSLVERSION, static_cast<long>(CURL_SSLVERSION_TLSv1_2));
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    if (direct) set(CURLOPT_PROXY, "");
    if (!request.ca_file.empty()) {
      set(CURLOPT_CAINFO, request.ca_file.c_str());
      set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
    if (request.body) {
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
      set(CURLOPT_POSTFIELDS, request.body->data());
    }
    for (const std::string& header : request.headers)
      headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
    set(CURLOPT_HTTPHEADER, headers_.get());
    require(curl_multi_add_handle(multi_.get(), easy_.get()));
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi_.get(), easy_.get()); }

  Response run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { curl_multi_wakeup(multi_.get()); });
    for (int running = 1; running > 0;) {
      if (stop.stop_requested()) throw std::runtime_error("Cancelled");
      require(curl_multi_perform(multi_.get(), &running));
      if (running > 0) require(curl_multi_poll(multi_.get(), nullptr, 0, 1000, nullptr));
    }
    int queued = 0;
    const CURLcode result = curl_multi_info_read(multi_.get(), &queued)->data.result;
    if (result == CURLE_WRITE_ERROR)
      throw std::runtime_error("The response is over " + std::to_string(max_bytes_) + " bytes");
    require(result);
    long status = 0;
    require(curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status));
    return {static_cast<int>(status), std::move(body_)};
  }

 private:
  // libcurl's detailed messages can quote a URL; these fixed ones cannot.
  static void require(CURLcode code) {
    if (code != CURLE_OK) throw std::runtime_error(curl_easy_strerror(code));
  }
  static void require(CURLMcode code) {
    if (code != CURLM_OK) throw std::runtime_error(curl_multi_strerror(code));
  }

  template <typename Value>
  void set(CURLoption option, Value value) {
    require(curl_easy_setopt(easy_.get(), option, value));
  }

  static std::size_t receive(char* bytes, std::size_t /*one*/, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    if (size > transfer.max_bytes_ - transfer.body_.size()) return CURL_WRITEFUNC_ERROR;
    transfer.body_.append(bytes, size);
    return size;
  }

  std::size_t max_bytes_;
  std::string body_;
  std::unique_ptr<curl_slist, Releasing<curl_slist_free_all>> headers_;
  std::unique_ptr<CURLM, Releasing<curl_multi_cleanup>> multi_{curl_multi_init()};
  std::unique_ptr<CURL, Releasing<curl_easy_cleanup>> easy_{curl_easy_init()};
};

}  // namespace
}  // namespace sluice::outbound

void sluice_transfer(const sluice::outbound::Request& request, bool direct, const std::stop_token& stop,
                     sluice::outbound::Response& response, std::string& fault) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  try {
    if (started != CURLE_OK) throw std::runtime_error(curl_easy_strerror(started));
    response = sluice::outbound::Transfer(request, direct).run(stop);
  } catch (const std::exception& error) {
    fault = error.what();
  }
}
