#include "app/export_links.hpp"

#include <fmt/core.h>

#include <atomic>
#include <nlohmann/json.hpp>

#include "base/crypto.hpp"
#include "base/errands.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/utc.hpp"
#include "mcp/parse_json.hpp"

namespace sluice::app {
namespace {

using WallTime = std::chrono::sys_time<std::chrono::milliseconds>;

constexpr std::string_view exports_path = "/exports/";

/// What a link holds: when it expires, a random part, and the signature of both. It is 40 characters long.
class Ticket {
 public:
  static std::string issue(std::string_view key, WallTime expires) {
    std::string claim;
    for (std::size_t byte = time_bytes; byte-- > 0;)
      claim += static_cast<char>(expires.time_since_epoch().count() >> (8 * byte));
    claim += crypto::random_bytes(claim_bytes - time_bytes);
    return crypto::base64url(claim + signature(key, claim));
  }

  /// Nothing unless it was issued with that key.
  static std::optional<WallTime> expiry(std::string_view key, std::string_view ticket) {
    const std::string bytes = crypto::from_base64url(ticket).value_or("");
    const std::string claim = bytes.substr(0, claim_bytes);
    if (!crypto::equal(ticket, crypto::base64url(claim + signature(key, claim)))) return std::nullopt;
    std::int64_t count = 0;
    for (const unsigned char byte : claim.substr(0, time_bytes)) count = count << 8 | byte;
    return WallTime(WallTime::duration(count));
  }

  /// Under which its request is kept. The ticket cannot be told from it.
  static std::string stored_name(std::string_view ticket) {
    return "export " + crypto::hex(crypto::sha256(ticket));
  }

 private:
  static constexpr std::size_t time_bytes = 6, claim_bytes = 14, signature_bytes = 16;

  static std::string signature(std::string_view key, const std::string& claim) {
    return crypto::hmac_sha256(key, "export " + claim).substr(0, signature_bytes);
  }
};

/// The call as JSON. A number keeps its own text, for a double would round it.
std::string kept_call(const Caller& caller, const tools::Export& request) {
  std::vector<std::string> values;
  for (const auto& [kind, text] : request.parameters)
    values.push_back(kind == SLUICE_NULL ? "null" : kind == SLUICE_TEXT ? Json(text).dump() : text);
  const Json who = {{"kind", caller.kind}, {"name", caller.name}, {"roles", caller.roles}};
  return fmt::format(
      R"({{"caller":{},"arguments":{{"dataSource":{},"sql":{},"params":[{}],"format":"{}"}}}})", who.dump(),
      Json(request.database.settings().name).dump(), Json(request.sql).dump(), join(values),
      request.extension());
}

/// "https://host:port" of a URL.
std::string_view web_origin(std::string_view url) {
  return url.substr(0, url.find_first_of("/?#", url.find("://") + 3));
}

class LinkOutlet final : public tools::Outlet {
 public:
  tools::Answer deliver(tools::Call& call, const tools::Export& request) override {
    tools::try_export(call, request);
    state::Store& store = call.services().store;
    const std::string key = store.signing_key();
    const WallTime expires = std::chrono::floor<WallTime::duration>(std::chrono::system_clock::now()) +
                             call.settings().exports.url_lifetime;
    const std::string ticket = Ticket::issue(key, expires);
    store.keep(Ticket::stored_name(ticket), kept_call(call.caller(), request), expires);

    const std::string& public_url = call.settings().server.public_url;
    const std::string origin(public_url.empty() ? call.request.origin() : web_origin(public_url));
    return {JsonText::of(fmt::format("{}{}{}.{}", origin, exports_path, ticket, request.extension())),
            {fmt::format(
                "Download it before {}, as with: curl --fail --output FILE URL. Whoever has the URL can.",
                utc_text(expires))}};
  }
};

void refuse_download(const http::Responder& responder, http::Status status, std::string_view text) {
  http::Fields headers{{"Content-Type", "text/plain; charset=utf-8"}};
  if (status == http::Status::too_many_requests || status == http::Status::unavailable)
    headers.emplace_back("Retry-After", "5");
  responder.send(status, headers, fmt::format("{}\n", text));
}

/// For a tool's error, which starts with its code.
http::Status status_for(std::string_view error) {
  constexpr std::pair<ErrorCode, http::Status> statuses[] = {
      {ErrorCode::busy, http::Status::too_many_requests},
      {ErrorCode::access_denied, http::Status::forbidden},
      {ErrorCode::tool_disabled, http::Status::forbidden},
      {ErrorCode::sql_blocked, http::Status::forbidden},
      {ErrorCode::datasource_not_found, http::Status::forbidden},
      {ErrorCode::datasource_unreachable, http::Status::unavailable},
  };
  for (const auto& [code, status] : statuses) {
    if (error.substr(1).starts_with(name_of(code))) return status;
  }
  return http::Status::internal_error;
}

/// One download. Its response begins with the first row, so a failure before that has a status of its own.
class Download final : public tools::Outlet,
                       public tools::Sink,
                       public std::enable_shared_from_this<Download> {
 public:
  explicit Download(http::Responder responder) : responder_(std::move(responder)) {}

  tools::Answer deliver(tools::Call& call, const tools::Export& request) override {
    headers_ = {{"Content-Type",
                 request.format == source::Format::csv ? "text/csv; charset=utf-8" : "application/x-ndjson"},
                {"Content-Disposition", fmt::format(R"(attachment; filename="{}.{}")",
                                                    request.database.settings().name, request.extension())}};
    tools::Answer answer = tools::stream_export(call, request, shared_from_this(), responder_.stop_token());
    call.entry.error = join(answer.notes, "\n");  // A file has no place for the database's notices.
    return answer;
  }

  bool write(std::string piece, const std::stop_token& stop) override {
    if (!begun_.exchange(true)) responder_.begin(headers_);
    return piece.empty() || responder_.write(std::move(piece), stop);
  }

  void conclude(const mcp::Outcome<mcp::ToolResult>& outcome) {
    const auto* result = std::get_if<mcp::ToolResult>(&outcome);
    if (result && !result->is_error) return responder_.end();
    if (begun_.exchange(true) || !result) return responder_.abort();
    const std::string error = std::get<JsonText>(result->content.front()).plain();
    refuse_download(responder_, status_for(error), error);
  }

 private:
  const http::Responder responder_;
  http::Fields headers_;
  std::atomic<bool> begun_ = false;
};

void start_download(service::Gateway& gateway, std::string_view file_name, const http::Responder& responder) {
  const std::string_view ticket = file_name.substr(0, file_name.find('.'));
  const std::optional<WallTime> expires = Ticket::expiry(gateway.store().signing_key(), ticket);
  if (!expires)
    return refuse_download(responder, http::Status::not_found,
                           "There is no such export. Check that the URL is whole.");
  const std::optional<std::string> kept = *expires > std::chrono::system_clock::now()
                                              ? gateway.store().kept(Ticket::stored_name(ticket))
                                              : std::nullopt;
  if (!kept)
    return refuse_download(responder, http::Status::gone, "This URL has expired. Call export_query again.");

  Json call = mcp::parse_json(*kept);
  const Json& who = call.at("caller");
  const mcp::Request request(Caller{who.at("kind"), who.at("name"), who.at("roles")});
  const auto download = std::make_shared<Download>(responder);
  gateway.call_tool(
      request, gateway.snapshot()->prefix + "export_query", std::move(call.at("arguments")), download,
      [download](const mcp::Outcome<mcp::ToolResult>& outcome) { download->conclude(outcome); });
}

}  // namespace

std::shared_ptr<tools::Outlet> link_outlet() {
  return std::make_shared<LinkOutlet>();
}

http::Route download_route(service::Gateway& gateway) {
  const auto lookups = std::make_shared<Errands>();  // The state database may keep them waiting.
  const auto handle = [&gateway, lookups](http::RouteRequest request, const http::Responder& responder) {
    const auto look_up = [&gateway, name = std::move(request.path), responder] {
      try {
        start_download(gateway, name, responder);
      } catch (const std::exception& error) {
        log::warning(fmt::format("a download cannot start: {}", error.what()));
        refuse_download(responder, http::Status::unavailable, "The state database cannot be read.");
      }
    };
    try {
      lookups->start(0, look_up);
    } catch (const Error& busy) {
      refuse_download(responder, http::Status::too_many_requests, busy.text());
    }
  };
  return {.method = "GET", .path = std::string(exports_path), .needs_caller = false, .handle = handle};
}

}  // namespace sluice::app
